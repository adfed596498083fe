oclab_add_program(task1a SOURCES main.c KERNEL task1a)
