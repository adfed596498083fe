oclab_add_program(task1b SOURCES main.c KERNEL task1b)
