# Put this at .github/workflows/grade.yml in the assignment's template repository. Set TASK, and
# the Actions variable OCLAB_REPOSITORY to the owner/name of your copy of oclab.
name: Grade
on: [push, workflow_dispatch]
permissions:
  contents: read
env:
  TASK: task2b

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          path: submission
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.OCLAB_REPOSITORY }}
          path: oclab
      - name: Build the grader
        run: |
          sudo apt-get update
          sudo apt-get install --yes cmake libjansson-dev ocl-icd-opencl-dev pocl-opencl-icd \
            oclgrind libfaketime
          cmake -S oclab -B build -DBUILD_TESTING=OFF
          cmake --build build --parallel
      - name: Grade
        shell: bash
        run: |
          status=0
          build/bin/oclab-grade "$TASK" submission | tee report || status=$?
          sed 's/^/    /' report >>"$GITHUB_STEP_SUMMARY"
          exit "$status"
