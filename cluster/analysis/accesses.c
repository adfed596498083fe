// The instructions that touch a buffer: loads, stores, and calls that are given a pointer to one.
#include "analysis.h"

#include "system/list.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { GLOBAL_SPACE = 1, CONSTANT_SPACE = 2 };

static LLVMValueRef current_kernel;

// 0, the private space, for a value that is no pointer.
static unsigned space_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) : 0;
}

static bool may_point_into_buffer(LLVMValueRef value)
{
    return space_of(value) == GLOBAL_SPACE || space_of(value) == CONSTANT_SPACE;
}

// Adds the access once for each parameter that the pointer may come from.
// NOLINTNEXTLINE(misc-no-recursion): it follows the pointer back
static void add_for_sources(LLVMValueRef pointer, memory_access made, size_t visit)
{
    if (record_of(pointer)->last_visit == visit || LLVMIsAConstant(pointer))
        return;
    record_of(pointer)->last_visit = visit;
    if (LLVMIsAArgument(pointer)) {
        made.parameter = parameter_index(pointer);
        add_access(made);
    } else if (LLVMIsAGetElementPtrInst(pointer) || LLVMIsABitCastInst(pointer) ||
               LLVMIsASelectInst(pointer) || LLVMIsAPHINode(pointer)) {
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(pointer); i++)
            if (may_point_into_buffer(LLVMGetOperand(pointer, i)))
                add_for_sources(LLVMGetOperand(pointer, i), made, visit);
    } else { // it comes from memory or from a number, and may point anywhere
        made.offset = 0;
        for (unsigned i = 0; i < LLVMCountParams(current_kernel); i++)
            if (space_of(LLVMGetParam(current_kernel, i)) == space_of(pointer))
                add_for_sources(LLVMGetParam(current_kernel, i), made, visit);
    }
}

// `made` says how the pointer is used, and its offset is on top of the pointer's own.
static void note(LLVMValueRef instruction, LLVMValueRef pointer, memory_access made)
{
    static size_t visit;
    if (!may_point_into_buffer(pointer))
        return;
    made.offset = made.offset ? operation_term(TERM_ADD, 64, term_of(pointer), made.offset)
                              : term_of(pointer);
    made.condition = condition_in(LLVMGetInstructionParent(instruction));
    made.line = LLVMGetDebugLocLine(instruction);
    add_for_sources(pointer, made, ++visit);
}

static memory_access plain(access_use use, size_t size, unsigned unit)
{
    return (memory_access){use, {MERGE_STORES, use == USE_WRITE ? unit : 1}, .size = size};
}

static unsigned component_size(LLVMTypeRef type)
{
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    return (unsigned)LLVMStoreSizeOfType(data_layout, is_vector ? LLVMGetElementType(type) : type);
}

// A device stores each component whole, unless it is misaligned, as in a packed structure.
static void note_store(LLVMValueRef store)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(store, 0));
    unsigned unit = LARGEST_MERGE_UNIT;
    while (component_size(type) % unit != 0 || LLVMGetAlignment(store) % unit != 0)
        unit /= 2;
    note(store, LLVMGetOperand(store, 1),
         plain(USE_WRITE, LLVMStoreSizeOfType(data_layout, type), unit));
}

// `name` is such as "add" or "cmpxchg".
static void note_atomic(LLVMValueRef call, const char *name, const char *types)
{
    bool is_signed = is_signed_type(types[strlen(types) - 1]);
    const struct {
        const char *names;
        merge_kind kind;
    } merges[] = {
        {"add sub inc dec", MERGE_SUMS},
        {"min", is_signed ? MERGE_SIGNED_MINIMA : MERGE_MINIMA},
        {"max", is_signed ? MERGE_SIGNED_MAXIMA : MERGE_MAXIMA},
        {"and", MERGE_ANDS},
        {"or", MERGE_ORS},
        {"xor", MERGE_XORS},
        {"xchg", MERGE_STORES},
    };
    unsigned size = component_size(LLVMTypeOf(call));
    memory_access made = {USE_EXCHANGE, {MERGE_STORES, size}, .size = size};
    for (size_t i = 0; i < sizeof merges / sizeof *merges; i++) {
        if (!LLVMGetFirstUse(call) && has_item(split_text(merges[i].names, " "), name)) {
            made.use = USE_WRITE;
            made.merge.kind = merges[i].kind;
        }
    }
    note(call, LLVMGetOperand(call, 0), made);
}

// vload4(index, pointer) and vstore4(value, index, pointer), and their forms for halves.
static void note_vector_call(LLVMValueRef call, const char *name)
{
    bool stores = starts_with(name, "vstore");
    LLVMTypeRef type = LLVMTypeOf(stores ? LLVMGetOperand(call, 0) : call);
    unsigned unit = strstr(name, "_half") ? 2 : component_size(type);
    unsigned count = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
    unsigned step = count == 3 && strstr(name, "a_half") ? 4 : count;

    memory_access made = plain(stores ? USE_WRITE : USE_READ, (size_t)count * unit, unit);
    made.offset = operation_term(TERM_MULTIPLY, 64, term_of(LLVMGetOperand(call, stores ? 1 : 0)),
                                 constant_term((int64_t)step * unit, 64));
    note(call, LLVMGetOperand(call, stores ? 2 : 1), made);
}

// Such a call writes through its first argument and reads through its second, as far as
// `size_argument` says, or to anywhere if that is no constant.
static void note_copy(LLVMValueRef call, LLVMValueRef size_argument)
{
    for (unsigned i = 0; i < 2; i++) {
        memory_access made = plain(i == 0 ? USE_WRITE : USE_READ, 1, 1);
        if (size_argument && LLVMIsAConstantInt(size_argument))
            made.size = LLVMConstIntGetZExtValue(size_argument);
        else
            made.offset = unique_term((term){.kind = TERM_UNKNOWN, .width = 64});
        note(call, LLVMGetOperand(call, i), made);
    }
}

// Such as frexp(x, &exponent), which gives a second result with as many components as the first.
static void note_second_result(LLVMValueRef call, const char *name)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    size_t count = LLVMABISizeOfType(data_layout, type) / component_size(type);
    unsigned unit =
        has_item(LIST("frexp", "remquo", "lgamma_r"), name) ? sizeof(cl_int) : component_size(type);
    note(call, LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1),
         plain(USE_WRITE, count * unit, unit));
}

static bool takes_buffer(LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (may_point_into_buffer(LLVMGetOperand(call, i)))
            return true;
    return false;
}

static bool note_call(LLVMValueRef call)
{
    const char *types, *name = called_name(call, &types);
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (!callee || !LLVMIsDeclaration(callee)) // it could not be inlined
        return false;
    summary.prints |= strcmp(name, "printf") == 0;
    summary.asks_about_launch |= has_item(
        LIST("get_group_id", "get_num_groups", "get_global_size", "get_global_offset"), name);
    if (!takes_buffer(call) || has_item(LIST("printf", "prefetch"), name))
        return true;

    if (*types && (starts_with(name, "atomic_") || starts_with(name, "atom_")))
        note_atomic(call, strchr(name, '_') + 1, types);
    else if (starts_with(name, "vload") || starts_with(name, "vstore"))
        note_vector_call(call, name);
    else if (starts_with(name, "llvm.mem"))
        note_copy(call, LLVMGetOperand(call, 2));
    else if (starts_with(name, "async_work_group_"))
        note_copy(call, NULL);
    else if (has_item(LIST("fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"), name))
        note_second_result(call, name);
    else
        return false;
    return true;
}

static bool note_instruction(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        note(instruction, LLVMGetOperand(instruction, 0),
             plain(LLVMGetVolatile(instruction) ? USE_WATCH : USE_READ,
                   LLVMStoreSizeOfType(data_layout, LLVMTypeOf(instruction)), 1));
        return true;
    case LLVMStore:
        note_store(instruction);
        return true;
    case LLVMCall:
        return note_call(instruction);
    case LLVMAtomicRMW: // these come only from a compiler's own built-ins
    case LLVMAtomicCmpXchg:
    case LLVMAddrSpaceCast:
        return !may_point_into_buffer(LLVMGetOperand(instruction, 0));
    default:
        return true;
    }
}

bool find_accesses(LLVMValueRef kernel)
{
    current_kernel = kernel;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(kernel); block;
         block = LLVMGetNextBasicBlock(block)) {
        if (block_record(block)->order == 0)
            continue;
        for (LLVMValueRef each = LLVMGetFirstInstruction(block); each;
             each = LLVMGetNextInstruction(each))
            if (!note_instruction(each))
                return false;
    }
    return true;
}
