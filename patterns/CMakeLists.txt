oclab_add_program(throot SOURCES throot/main.c throot/expression.c throot/search.c KERNEL throot)
oclab_add_program(
  tripack
  SOURCES tripack/main.c tripack/matrix.c tripack/table.c tripack/cells.c tripack/value.c
  KERNEL tripack)
oclab_add_program(balance SOURCES balance/main.c balance/run.c OPENMP)
oclab_add_program(fgh SOURCES fgh/main.c fgh/on_host.c fgh/on_device.c KERNEL fgh OPENMP)
