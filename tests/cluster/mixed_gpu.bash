#!/usr/bin/env bash
# Runs the distributed examples on a GPU node and two CPU nodes at once, and compares what they give
# with one CPU device. Then it shares launches between three nodes on the one GPU, and compares with
# that GPU alone. If cmocka was there to build them, the tests of the API run on those nodes too.
# Exits 77 without both kinds of device.
set -euo pipefail
build=$(realpath "${1:?Usage: mixed_gpu.bash BUILD-FOLDER}")
PATH=$build/bin:$PATH
devices=$(task1a --list-devices)
[[ $devices == *"(GPU, "* && $devices == *"(CPU, "* ]] || exit 77

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Node 0 gets every driver but PoCL, and the others get PoCL alone.
mkdir gpu cpu
cp "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*.icd gpu
mv gpu/*pocl*.icd cpu
cat >by_node <<END
#!/bin/sh
[ "\$OCLAB_NODE" = 0 ] && export OCL_ICD_VENDORS=$work/gpu || export OCL_ICD_VENDORS=$work/cpu
exec "\$@"
END
chmod +x by_node

seq 2000000 | tr 0-9 a-eV-Z >text
for command in 'dist-cipher 3 text' 'dist-scatter 7 text' 'dist-factors 735134400'; do
    read -ra words <<<"$command"
    OCLAB_DEVICE=cpu "${words[@]}" >expected
    for schedule in static adaptive; do
        oclab-cluster run -n 3 --threads 2 --wrap ./by_node --schedule "$schedule" --report -- \
            "${words[@]}" 2>report >actual || { cat report && false; }
        cmp expected actual
        echo "same: $command, $schedule; work-groups by device: $(awk '$1 ~ /^[0-9]$/ { print $4 }' report | xargs)"
    done
done

export OCL_ICD_VENDORS=$work/gpu
for command in 'dist-heat --width 2048 --height 1024' 'task2b --encrypt 3' 'clhistogram --no-timing' \
    'clmatmul --no-timing' 'clscan --no-timing' 'cltranspose --no-timing'; do
    read -ra words <<<"$command"
    options=(-n 3)
    [[ $command == dist-* ]] || options+=(--spread)
    "${words[@]}" <text >expected
    oclab-cluster run "${options[@]}" -- "${words[@]}" <text | cmp - expected
    echo "same: $command, on the GPU"
done

if [ ! -e "$build/tests/bin/cluster_spread" ]; then
    echo "skipped: the tests of the API, which need cmocka"
    exit
fi
for suite in buffers events programs errors relay checking litmus spread stores; do
    options=(-n 4)
    [[ $suite != @(spread|stores) ]] || options+=(--spread --schedule static)
    [ "$suite" != stores ] || options[1]=2
    oclab-cluster run "${options[@]}" -- "$build/tests/bin/cluster_$suite" &>shown || { cat shown && false; }
    echo "passed: cluster_$suite, on the GPU"
done
