oclab_add_program(pamt2 SOURCES main.c function1.c omp_function1.c options.c report.c OPENMP)
