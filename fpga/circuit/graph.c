// Storing nodes, and how long each takes.
#include "graph.h"

#include <string.h>

enum { TABLE_SIZE = 1 << 21 };

node *nodes;
node_id node_count = 1;
unsigned current_line;

bool is_wiring(const node *operation)
{
    bool is_shift = operation->kind >= SHIFT_LEFT && operation->kind <= ROTATE;
    return operation->kind >= SLICE || (is_shift && is_constant(operation->in[1]));
}

unsigned delay_of(const node *operation)
{
    if (operation->kind <= POINTER || is_wiring(operation))
        return 0;
    switch (operation->kind) {
    case AND:
    case OR:
    case XOR:
        return 1;
    case CHOOSE:
        return 2;
    case MULTIPLY:
        return STAGE_DELAY;
    default: // a carry chain, or a tree of multiplexers
        return 3 + width_of(operation->in[0]) / 16;
    }
}

static void derive_timing(node *made)
{
    made->is_fixed = made->kind != INPUT && made->kind != ITEM_ID;
    for (int i = 0; i < 3 && made->in[i]; i++) {
        const node *operand = &nodes[made->in[i]];
        made->is_fixed &= operand->is_fixed;
        made->ready = operand->ready > made->ready ? operand->ready : made->ready;
    }
    unsigned delay = made->is_fixed ? 0 : delay_of(made);
    if (made->ready % STAGE_DELAY + delay > STAGE_DELAY)
        made->ready = (unsigned)oclab_round_up(made->ready, STAGE_DELAY);
    made->ready += delay;
}

static bool is_same(const node *a, const node *b)
{
    return a->kind == b->kind && a->width == b->width && a->source == b->source &&
           a->number == b->number && memcmp(a->in, b->in, sizeof a->in) == 0;
}

node_id intern(node wanted)
{
    static node_id table[TABLE_SIZE];
    static size_t capacity;
    uint64_t hash = wanted.number;
    const unsigned parts[] = {wanted.kind,  wanted.width, wanted.source,
                              wanted.in[0], wanted.in[1], wanted.in[2]};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        hash = oclab_random_next(&(oclab_random){hash + parts[i]});

    node_id *slot = &table[hash % TABLE_SIZE];
    while (*slot && !is_same(&nodes[*slot], &wanted))
        slot = &table[(size_t)(slot - table + 1) % TABLE_SIZE];
    if (*slot)
        return *slot;
    if (node_count == TABLE_SIZE / 2) // the front end stops at MAX_NODES, between instructions
        oclab_fail("line %u: the circuit is too large", current_line);

    nodes = oclab_reserve(nodes, &capacity, node_count + 1, sizeof *nodes);
    nodes[0] = (node){.kind = POINTER};
    wanted.line = current_line;
    wanted.ready = 0;
    derive_timing(&wanted);
    nodes[node_count] = wanted;
    return *slot = node_count++;
}
