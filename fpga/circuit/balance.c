// a + b + c + d can be added in any order. Joining the earliest terms first leaves only one adder
// after the latest, which halves SHA-1's pipeline.
#include "design.h"

bool *find_live_nodes(const design *circuit)
{
    bool *is_live = oclab_allocate(node_count, sizeof *is_live);
    for (size_t i = 0; i < circuit->outputs.count; i++)
        is_live[circuit->outputs.at[i].value] = is_live[circuit->outputs.at[i].is_written] = true;
    for (node_id id = node_count - 1; id > 0; id--)
        for (int i = 0; i < 3 && is_live[id]; i++)
            is_live[nodes[id].in[i]] = true;
    is_live[0] = false;
    return is_live;
}

typedef struct {
    unsigned uses;
    bool is_inside_chain; // its one user is the same operation
    node_id rebuilt;
} node_state;

static bool is_associative(operator_kind kind)
{
    return kind == ADD || kind == XOR || kind == AND || kind == OR;
}

// Constants come first, so that they fold into one, and then what is fixed for the launch.
static uint64_t lateness(node_id term)
{
    return is_constant(term) ? 0 : nodes[term].is_fixed ? 1 : 2 + (uint64_t)nodes[term].ready;
}

static int latest_first(const void *left, const void *right)
{
    node_id a = *(const node_id *)left, b = *(const node_id *)right;
    return lateness(a) != lateness(b) ? (lateness(a) < lateness(b)) * 2 - 1 : (a < b) - (a > b);
}

static node_id rebuild_chain(node_id root, const node_state *states)
{
    size_t count = 1, capacity = 0;
    node_id *terms = oclab_reserve(NULL, &capacity, 2, sizeof *terms);
    terms[0] = root;
    for (size_t i = 0; i < count; i++) {
        while (terms[i] == root || states[terms[i]].is_inside_chain) {
            terms = oclab_reserve(terms, &capacity, count + 1, sizeof *terms);
            terms[count++] = nodes[terms[i]].in[1];
            terms[i] = nodes[terms[i]].in[0];
        }
        terms[i] = states[terms[i]].rebuilt;
    }

    qsort(terms, count, sizeof *terms, latest_first);
    for (; count > 1; count--) {
        node_id joined = binary(nodes[root].kind, terms[count - 1], terms[count - 2]);
        size_t place = count - 2;
        for (; place > 0 && latest_first(&joined, &terms[place - 1]) < 0; place--)
            terms[place] = terms[place - 1];
        terms[place] = joined;
    }
    node_id whole = terms[0];
    free(terms);
    return whole;
}

static node_id rebuild(node_id id, const node_state *states)
{
    node old = nodes[id];
    current_line = old.line;
    node_id in[3];
    for (int i = 0; i < 3; i++)
        in[i] = states[old.in[i]].rebuilt;
    if (is_associative(old.kind))
        return rebuild_chain(id, states);
    if (old.kind >= ADD && old.kind <= LESS_SIGNED)
        return binary(old.kind, in[0], in[1]);
    if (old.kind == CHOOSE || old.kind == JOIN)
        return old.kind == CHOOSE ? choose(in[0], in[1], in[2]) : join(in[0], in[1]);
    if (old.kind == SLICE)
        return slice(in[0], (unsigned)old.number, old.width);
    return old.kind > JOIN ? resize(in[0], old.width, old.kind == EXTEND_SIGNED) : id;
}

void balance_chains(design *circuit)
{
    node_id count = node_count;
    bool *is_live = find_live_nodes(circuit);
    node_state *states = oclab_allocate(count, sizeof *states);
    for (size_t i = 0; i < circuit->outputs.count; i++) {
        states[circuit->outputs.at[i].value].uses++;
        states[circuit->outputs.at[i].is_written].uses++;
    }
    for (node_id id = 1; id < count; id++) {
        for (int i = 0; i < 3 && is_live[id] && nodes[id].in[i]; i++) {
            node_id operand = nodes[id].in[i];
            states[operand].is_inside_chain = ++states[operand].uses == 1 &&
                                              is_associative(nodes[id].kind) &&
                                              nodes[operand].kind == nodes[id].kind;
        }
    }

    for (node_id id = 1; id < count; id++) {
        if (is_live[id] && !states[id].is_inside_chain) {
            node_id rebuilt = states[id].rebuilt = rebuild(id, states);
            nodes[rebuilt].label = nodes[rebuilt].label ? nodes[rebuilt].label : nodes[id].label;
        }
    }
    for (byte_slot *slot = circuit->outputs.at; slot < circuit->outputs.at + circuit->outputs.count;
         slot++) {
        slot->value = states[slot->value].rebuilt;
        slot->is_written = states[slot->is_written].rebuilt;
    }
    free(states);
    free(is_live);
}
