// Calls to functions that have no body: OpenCL's built-ins, and LLVM's own. Each becomes the nodes
// that do its work. Those that treat every lane alike are in lanewise.c.
#include "front.h"

#include "system/list.h"
#include <string.h>

typedef struct {
    char name[64];
    bool is_signed; // its first parameter
    value in[3];
    unsigned count, width; // of its result
} built_in;

// Built-ins are overloaded, so their symbols are C++'s: _Z3minDv4_jS_ is min(uint4, uint4).
static void demangle(built_in *called, const char *symbol)
{
    if (!starts_with(symbol, "_Z")) {
        snprintf(called->name, sizeof called->name, "%s", symbol);
        return;
    }
    char *name;
    size_t length = strtoul(symbol + strlen("_Z"), &name, 10);
    snprintf(called->name, sizeof called->name, "%.*s", (int)length, name);

    const char *type = name + strnlen(name, length);
    if (starts_with(type, "Dv") && strchr(type, '_')) // a vector, whose element type follows
        type = strchr(type, '_') + 1;
    // These letters stand for char, signed char, short, int and long.
    called->is_signed = *type != '\0' && strchr("casil", *type);
}

static value work_item_function(const built_in *called)
{
    node_id dimension = called->in[0].lanes[0];
    node_id answers[2] = {0}; // for dimension 0, and for any other
    if (strcmp(called->name, "get_work_dim") == 0)
        return scalar(constant(32, 1));
    if (strcmp(called->name, "get_global_offset") == 0)
        return scalar(constant(64, 0));
    if (strcmp(called->name, "get_global_id") == 0) {
        answers[0] = intern((node){ITEM_ID, 32, .label = "id"});
        answers[1] = constant(32, 0);
    } else if (strcmp(called->name, "get_global_size") == 0) {
        answers[0] = intern((node){SETTING, 32, circuit->parameter_count, .label = "global_size"});
        answers[1] = constant(32, 1);
    } else {
        refuse("'%s' is not supported: the hardware has no work-groups", called->name);
    }
    return scalar(
        resize(choose(with_number(EQUAL, dimension, 0), answers[0], answers[1]), 64, false));
}

static node_id vector_address(node_id pointer, node_id index, unsigned count, unsigned width)
{
    return advance(pointer, with_number(MULTIPLY, index, count * width / 8));
}

static value any_or_all(value tested, operator_kind joining)
{
    node_id answer = top_bit(tested.lanes[0]);
    for (unsigned i = 1; i < tested.count; i++)
        answer = binary(joining, answer, top_bit(tested.lanes[i]));
    return scalar(resize(answer, 32, false));
}

static value shuffle_lanes(const built_in *called, unsigned table_count)
{
    value result = {called->count, {0}};
    unsigned size = called->in[0].count;
    for (unsigned i = 0; i < result.count; i++) {
        node_id table[2 * MAX_LANES];
        for (unsigned j = 0; j < table_count * size; j++)
            table[j] = called->in[j / size].lanes[j % size];
        result.lanes[i] = look_up(table, table_count * size, called->in[table_count].lanes[i]);
    }
    return result;
}

static void call_memory_function(const built_in *called, path *here)
{
    node_id target = called->in[0].lanes[0], size = called->in[2].lanes[0];
    if (!is_constant(size))
        refuse("a data-dependent loop is not supported: this copy has no fixed size");
    if (!starts_with(called->name, "llvm.memset"))
        copy_bytes(here, target, called->in[1].lanes[0], nodes[size].number);
    else
        for (uint64_t i = 0; i < nodes[size].number; i++)
            store(here, advance(target, constant(POINTER_WIDTH, i)), called->in[1]);
}

static value call_on_each_lane(const built_in *called)
{
    value result = {called->count, {0}};
    for (unsigned i = 0; i < result.count; i++) {
        node_id in[3];
        for (int j = 0; j < 3; j++)
            in[j] = lane_of(&called->in[j], i);
        if (in[0])
            result.lanes[i] =
                lanewise(called->name, in, called->width, called->is_signed, result.count > 1);
    }
    if (!result.lanes[0])
        refuse("'%s' is not supported", called->name);
    return result;
}

value call_built_in(LLVMValueRef call, const char *symbol, path *here)
{
    built_in called = {0};
    demangle(&called, symbol);
    const char *name = called.name;
    if (starts_with(name, "llvm.dbg") || starts_with(name, "llvm.lifetime"))
        return (value){0};
    if (LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind) {
        called.count = lane_count(LLVMTypeOf(call));
        called.width = lane_width(LLVMTypeOf(call));
    }
    for (unsigned i = 0; i < 3 && i < LLVMGetNumArgOperands(call); i++)
        called.in[i] = operand_of(call, i);
    const value *in = called.in;

    if (starts_with(name, "get_"))
        return work_item_function(&called);
    if (strcmp(name, "any") == 0)
        return any_or_all(in[0], OR);
    if (strcmp(name, "all") == 0)
        return any_or_all(in[0], AND);
    if (strcmp(name, "shuffle") == 0)
        return shuffle_lanes(&called, 1);
    if (strcmp(name, "shuffle2") == 0)
        return shuffle_lanes(&called, 2);
    if (starts_with(name, "vload"))
        return load(here,
                    vector_address(in[1].lanes[0], in[0].lanes[0], called.count, called.width),
                    called.count, called.width);
    if (starts_with(name, "vstore"))
        store(here,
              vector_address(in[2].lanes[0], in[1].lanes[0], in[0].count, width_of(in[0].lanes[0])),
              in[0]);
    else if (starts_with(name, "llvm.mem"))
        call_memory_function(&called, here);
    else
        return call_on_each_lane(&called);
    return (value){0};
}
