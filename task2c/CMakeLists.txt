oclab_add_program(task2c SOURCES main.c KERNEL task2c)
