// A command line under construction.
#ifndef WIRE_WORDS_H
#define WIRE_WORDS_H

#include <oclab/base.h>

// Start it as {0}. `words` ends with NULL; free it, but not the words, which stay the caller's.
typedef struct {
    char **words;
    size_t count, capacity;
} word_list;

// Takes words up to a NULL.
__attribute__((sentinel)) void append(word_list *list, ...);

#endif
