// Accesses to a buffer in a design with a bus, and the faults that a simulation looks out for.
#include "front.h"

#include <string.h>

static unsigned memory_for(translator *t, object *buffer)
{
    const parameter *declared = &t->circuit->parameters[buffer->start];
    bool is_apart =
        declared->passing == IN_CONSTANT_MEMORY || strstr(declared->qualifiers, "restrict");
    if (!buffer->first_memory)
        buffer->first_memory =
            1 + add_memory(t->circuit, (memory){BEHIND_BUS, buffer->name, .is_apart = is_apart,
                                                .fence = GLOBAL_FENCE});
    return buffer->first_memory - 1;
}

node *transfer_on_bus(translator *t, transfer asked)
{
    object *buffer = object_at(t, asked.target);
    node *base = slice(setting(t, (unsigned)buffer->start, 0, POINTER_WIDTH), 0, ADDRESS_WIDTH);
    node *aligned_base = with_number(AND, base, ~(uint64_t)(BUS_BYTES - 1));
    node *address =
        binary(ADD, aligned_base, resize(slice(asked.offset, 0, 32), ADDRESS_WIDTH, false));
    if (!address->label)
        address->label = format("%s_address", buffer->name);

    node wanted = {asked.data ? STORE : LOAD,
                   asked.data ? 1 : 8 * asked.size,
                   memory_for(t, buffer),
                   {address, guarded(t, asked.is_taken), asked.data},
                   .label = buffer->name};
    return add_access(t->circuit, t->logic, wanted,
                      (access_details){asked.offset, asked.size, .port = 0});
}

// OpenCL leaves it undefined what these do. Hardware would go on with wrong data.
void add_fault(translator *t, node *happens, const char *message)
{
    happens = guarded(t, happens);
    if (equals(happens, 0))
        return;
    unsigned faults = add_memory(t->circuit, (memory){FAULTS, .name = message});
    node *nothing = constant(t->logic, 1, 0);
    add_access(t->circuit, t->logic,
               (node){STORE, 1, faults, {nothing, happens, nothing}, .label = NULL},
               (access_details){nothing, .size = 1});
}
