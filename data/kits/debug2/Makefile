CFLAGS = -O0 -g -Wall
CPPFLAGS = -D_GNU_SOURCE -Ioclab/include
LDLIBS = -pthread -lm

# The assembly is for 32-bit ARM. Other processors use its C twin.
CHECK_MOVE = $(if $(filter arm-% armv%,$(shell $(CC) -dumpmachine)),checkMove.s,checkMove.c)
SOURCES = debug2.c parsePlay.c checkWin.c printBoard.c $(CHECK_MOVE)

debug2: $(SOURCES) $(wildcard *.h)
	$(CC) $(CFLAGS) $(CPPFLAGS) $(SOURCES) $(wildcard oclab/base/*.c) $(LDLIBS) -o $@

.PHONY: clean
clean:
	rm -f debug2
