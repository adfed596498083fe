CFLAGS = -O2 -g -Wall -fopenmp
CPPFLAGS = -D_GNU_SOURCE -Ioclab/include
LDLIBS = -pthread -lm
SOURCES = $(wildcard *.c)

pamt2: $(SOURCES) $(wildcard *.h)
	$(CC) $(CFLAGS) $(CPPFLAGS) $(SOURCES) $(wildcard oclab/base/*.c) $(LDLIBS) -o $@

.PHONY: clean
clean:
	rm -f pamt2
