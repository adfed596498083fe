oclab_add_program(task2a SOURCES main.c)
