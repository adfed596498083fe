set(assignment main.c function1.c omp_function1.c report.c)
set(extras options.c sweep.c fast/fast.c fast/factorise.c fast/curves.c)

if(OpenCL_FOUND)
  oclab_add_program(pamt2 SOURCES ${assignment} ${extras} opencl.c KERNEL pamt2 OPENMP)
else()
  oclab_add_program(pamt2 SOURCES ${assignment} ${extras} no_opencl.c OPENMP)
endif()
