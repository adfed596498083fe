factors: main.c
	gcc -fopenmp main.c -o factors
