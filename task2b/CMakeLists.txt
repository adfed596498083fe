oclab_add_program(task2b SOURCES main.c KERNEL task2b)
