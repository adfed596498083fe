#include "words.h"

#include <stdarg.h>

void append(word_list *list, ...)
{
    va_list words;
    va_start(words, list);
    for (char *word; (word = va_arg(words, char *));) {
        list->words = oclab_reserve(list->words, &list->capacity, list->count + 2, sizeof word);
        list->words[list->count++] = word;
        list->words[list->count] = NULL;
    }
    va_end(words);
}
