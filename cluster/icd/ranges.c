#include "ranges.h"

#include <oclab/memory.h>
#include <string.h>

static size_t first_ending_after(const range_set *set, size_t position)
{
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (set->parts[middle].end > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// Puts `count` new parts in the place of those from `first` up to `last`.
static void splice(range_set *set, size_t first, size_t last, const range *parts, size_t count)
{
    size_t after = set->count - last;
    set->count = first + count + after;
    set->parts = oclab_reserve(set->parts, &set->capacity, set->count + 1, sizeof(range));
    memmove(set->parts + first + count, set->parts + last, after * sizeof(range));
    memcpy(set->parts + first, parts, count * sizeof(range));
}

void ranges_add(range_set *set, range added)
{
    if (range_size(added) == 0)
        return;
    size_t first = added.begin > 0 ? first_ending_after(set, added.begin - 1) : 0, last = first;
    for (; last < set->count && set->parts[last].begin <= added.end; last++) {
        if (set->parts[last].begin < added.begin)
            added.begin = set->parts[last].begin;
        if (set->parts[last].end > added.end)
            added.end = set->parts[last].end;
    }
    splice(set, first, last, &added, 1);
}

void ranges_remove(range_set *set, range removed)
{
    size_t first = first_ending_after(set, removed.begin), last = first;
    while (last < set->count && overlap(set->parts[last], removed))
        last++;
    if (first == last)
        return;

    range left[2];
    size_t count = 0;
    if (set->parts[first].begin < removed.begin)
        left[count++] = (range){set->parts[first].begin, removed.begin};
    if (set->parts[last - 1].end > removed.end)
        left[count++] = (range){removed.end, set->parts[last - 1].end};
    splice(set, first, last, left, count);
}

range ranges_first_present(const range_set *set, range within)
{
    size_t i = first_ending_after(set, within.begin);
    return i < set->count ? intersect(set->parts[i], within) : (range){0};
}

range ranges_first_missing(const range_set *set, range within)
{
    size_t i = first_ending_after(set, within.begin);
    if (i < set->count && set->parts[i].begin <= within.begin)
        within.begin = set->parts[i++].end;
    if (i < set->count && set->parts[i].begin < within.end)
        within.end = set->parts[i].begin;
    return within;
}
