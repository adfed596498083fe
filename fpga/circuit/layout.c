// Which byte of which buffer lies where in a beat.
#include "design.h"

#include <ctype.h>
#include <string.h>

static size_t place_for(const slot_list *list, unsigned index, long long offset)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        const byte_slot *middle = &list->at[(low + high) / 2];
        if (middle->parameter < index || (middle->parameter == index && middle->offset < offset))
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return low;
}

byte_slot *find_slot(const slot_list *list, unsigned index, long long offset)
{
    size_t i = place_for(list, index, offset);
    return i < list->count && list->at[i].parameter == index && list->at[i].offset == offset
               ? &list->at[i]
               : NULL;
}

byte_slot *add_slot(slot_list *list, unsigned index, long long offset)
{
    size_t i = place_for(list, index, offset);
    if (!find_slot(list, index, offset)) {
        list->at = oclab_reserve(list->at, &list->capacity, list->count + 1, sizeof *list->at);
        memmove(list->at + i + 1, list->at + i, (list->count++ - i) * sizeof *list->at);
        list->at[i] = (byte_slot){index, offset, 0, 0};
    }
    return &list->at[i];
}

void lay_out_inputs(design *circuit)
{
    for (node_id id = 1; id < circuit->scheduled_count; id++) {
        node read = nodes[id];
        bool is_read = circuit->is_live[id] && (read.kind == INPUT || read.kind == SETTING);
        for (unsigned byte = 0; is_read && byte < read.width / 8; byte++)
            add_slot(read.kind == INPUT ? &circuit->inputs : &circuit->settings, read.source,
                     (long long)read.number + byte);
    }
}

const char *parameter_name(const design *circuit, unsigned index)
{
    return index < circuit->parameter_count ? circuit->parameters[index].name : "global_size";
}

char *identifier_from(const char *name)
{
    char *made = oclab_allocate(strlen(name) + 2, 1), *end = made;
    if (!isalpha((unsigned char)*name))
        *end++ = 'x';
    for (; *name && *name != '.'; name++) // LLVM's own suffixes follow a dot
        if (isalnum((unsigned char)*name) || end[-1] != '_')
            *end++ = isalnum((unsigned char)*name) ? *name : '_';
    return made;
}

void describe_slots(FILE *out, const design *circuit, const slot_list *list, const char *prefix)
{
    for (size_t first = 0, last; first < list->count; first = last + 1) {
        byte_slot start = list->at[first];
        for (last = first; last + 1 < list->count &&
                           list->at[last + 1].parameter == start.parameter &&
                           list->at[last + 1].offset == list->at[last].offset + 1;)
            last++;
        fprintf(out, "%s[%zu:%zu] = %zu bytes of %s, from byte ", prefix, 8 * last + 7, 8 * first,
                last - first + 1, parameter_name(circuit, start.parameter));
        if (list != &circuit->settings)
            fprintf(out, "%zu * id %c ", circuit->parameters[start.parameter].stride,
                    start.offset < 0 ? '-' : '+');
        fprintf(out, "%lld\n", llabs(start.offset));
    }
}
