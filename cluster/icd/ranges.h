// Sets of byte ranges.
#ifndef ICD_RANGES_H
#define ICD_RANGES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t begin, end;
} range;

// Sorted, and with a gap between any two. Start it as {0}, and free `parts`.
typedef struct {
    range *parts;
    size_t count, capacity;
} range_set;

static inline size_t range_size(range bytes)
{
    return bytes.end > bytes.begin ? bytes.end - bytes.begin : 0;
}

static inline range intersect(range a, range b)
{
    return (range){a.begin > b.begin ? a.begin : b.begin, a.end < b.end ? a.end : b.end};
}

static inline bool overlap(range a, range b)
{
    return range_size(intersect(a, b)) > 0;
}

void ranges_add(range_set *set, range added);
void ranges_remove(range_set *set, range removed);

// Each finds the first stretch of `within` that is in the set, or missing from it. It is empty if
// there is none.
range ranges_first_present(const range_set *set, range within);
range ranges_first_missing(const range_set *set, range within);

#endif
