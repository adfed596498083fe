// Following a function's branches. clang lists its blocks in source order, so running the first
// block that has a path waiting means that all the ways into a block are joined before it runs.
#include "front.h"

enum { MAX_PASSES = 4096, MAX_CALL_DEPTH = 64, MAX_STEPS = 20000000 };

typedef struct {
    LLVMBasicBlockRef code;
    path entering, looping; // waiting here; `is_taken` is 0 if none is
    size_t loop_end;        // the last block that jumps back here
    LLVMValueRef loop_branch;
    unsigned passes;
    node_id entered_if;
    node_id phi_variable;
} block;

typedef struct {
    block *blocks;
    size_t count;
    value result;
    path returned;
} frame;

static LLVMValueRef suspect_loop; // the latest whose exit depended on data

static size_t index_of(const frame *in, LLVMBasicBlockRef code)
{
    size_t index = 0;
    while (in->blocks[index].code != code)
        index++;
    return index;
}

static void join_into(path *waiting, path *arriving)
{
    if (waiting->is_taken)
        merge_paths(waiting, arriving);
    else
        *waiting = *arriving;
}

// Without optimisation, clang makes at most one phi in a block, for ?:, && or ||. We give it a
// variable.
static void set_phi(const block *target, LLVMBasicBlockRef from, path *arriving)
{
    LLVMValueRef phi = LLVMGetFirstInstruction(target->code);
    for (unsigned i = 0; target->phi_variable && i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == from)
            store(arriving, target->phi_variable, value_of(LLVMGetIncomingValue(phi, i)));
}

static void follow(frame *in, size_t from, LLVMBasicBlockRef to, path *here, node_id condition)
{
    node_id is_taken = binary(AND, here->is_taken, condition);
    if (equals(is_taken, 0))
        return;
    path arriving = copy_path(here);
    arriving.is_taken = is_taken;
    size_t index = index_of(in, to);
    set_phi(&in->blocks[index], in->blocks[from].code, &arriving);
    join_into(index > from ? &in->blocks[index].entering : &in->blocks[index].looping, &arriving);
}

static void leave_block(frame *in, size_t from, LLVMValueRef last, path *here)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(last);
    node_id otherwise = constant(1, 1);
    if (opcode == LLVMRet) {
        in->result = LLVMGetNumOperands(last) > 0 ? operand_of(last, 0) : (value){0};
        path returning = copy_path(here);
        join_into(&in->returned, &returning);
    } else if (opcode == LLVMBr) {
        node_id condition =
            LLVMIsConditional(last) ? value_of(LLVMGetCondition(last)).lanes[0] : otherwise;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
            follow(in, from, LLVMGetSuccessor(last, i), here,
                   i == 0 ? condition : invert(condition));
    } else if (opcode == LLVMSwitch) {
        node_id chosen = operand_of(last, 0).lanes[0];
        for (unsigned i = 1; i < LLVMGetNumSuccessors(last); i++) {
            node_id matches = binary(EQUAL, chosen, operand_of(last, 2 * i).lanes[0]);
            follow(in, from, LLVMGetSuccessor(last, i), here, matches);
            otherwise = binary(AND, otherwise, invert(matches));
        }
        follow(in, from, LLVMGetSuccessor(last, 0), here, otherwise);
    } else if (opcode != LLVMUnreachable) {
        refuse("this kind of jump is not supported");
    }
}

static void check_size(void)
{
    static size_t steps;
    if (++steps < MAX_STEPS && node_count < MAX_NODES)
        return;
    current_instruction = suspect_loop ? suspect_loop : current_instruction;
    refuse("the circuit is too large%s",
           suspect_loop ? ": this loop is too long, or data-dependent" : "");
}

static void run_block(frame *in, size_t index, path *here)
{
    const block *running = &in->blocks[index];
    for (LLVMValueRef next = LLVMGetFirstInstruction(running->code); next;
         next = LLVMGetNextInstruction(next)) {
        if (LLVMGetDebugLocLine(next) > 0)
            current_line = LLVMGetDebugLocLine(current_instruction = next);
        check_size();
        LLVMTypeRef type = LLVMTypeOf(next);
        if (LLVMIsATerminatorInst(next))
            leave_block(in, index, next, here);
        else if (next == LLVMGetFirstInstruction(running->code) && running->phi_variable)
            set_value(next, load(here, running->phi_variable, lane_count(type), lane_width(type)));
        else
            set_value(next, run_instruction(next, here));
    }
}

static frame new_frame(LLVMValueRef function, path *here)
{
    frame made = {oclab_allocate(LLVMCountBasicBlocks(function), sizeof(block)), .count = 0};
    for (LLVMBasicBlockRef code = LLVMGetFirstBasicBlock(function); code;
         code = LLVMGetNextBasicBlock(code))
        made.blocks[made.count++].code = code;

    for (size_t i = 0; i < made.count; i++) {
        LLVMValueRef first = LLVMGetFirstInstruction(made.blocks[i].code);
        LLVMValueRef last = LLVMGetBasicBlockTerminator(made.blocks[i].code);
        if (LLVMIsAPHINode(first))
            made.blocks[i].phi_variable = allocate(here, "", size_of(LLVMTypeOf(first)));
        for (unsigned j = 0; j < LLVMGetNumSuccessors(last); j++) {
            block *target = &made.blocks[index_of(&made, LLVMGetSuccessor(last, j))];
            if (target <= &made.blocks[i]) {
                target->loop_end = i;
                target->loop_branch = last;
            }
        }
    }
    return made;
}

// A loop starts its next pass only when nothing waits inside it any more. `count` if nothing waits.
static size_t next_block(frame *in, path *here)
{
    size_t first = 0, loop = in->count;
    for (; first < in->count && !in->blocks[first].entering.is_taken; first++) {
        if (in->blocks[first].looping.is_taken)
            loop = first;
    }
    bool repeats = loop < in->count && in->blocks[loop].loop_end < first;
    if (!repeats && first == in->count)
        return first;

    block *next = &in->blocks[repeats ? loop : first];
    path *waiting = repeats ? &next->looping : &next->entering;
    *here = *waiting;
    *waiting = (path){0};
    next->passes = repeats ? next->passes + 1 : 0;
    next->entered_if = repeats ? next->entered_if : here->is_taken;
    if (repeats && LLVMGetDebugLocLine(next->loop_branch) > 0) {
        current_instruction = next->loop_branch;
        suspect_loop = here->is_taken != next->entered_if ? next->loop_branch : suspect_loop;
    }
    if (next->passes > MAX_PASSES)
        refuse("a data-dependent loop is not supported: it needs a counter with a constant bound "
               "of at most %d, as in `i < 8 && i < n`",
               MAX_PASSES);
    return (size_t)(next - in->blocks);
}

value run_function(LLVMValueRef function, path *here)
{
    static LLVMValueRef running[MAX_CALL_DEPTH];
    static int depth;
    for (int i = 0; i < depth; i++)
        if (running[i] == function)
            refuse("recursion is not supported");
    if (depth == MAX_CALL_DEPTH)
        refuse("calls nest more than %d deep", MAX_CALL_DEPTH);
    running[depth++] = function;
    path caller = *here;
    frame in = new_frame(function, here);
    in.blocks[0].entering = *here;
    for (size_t index; (index = next_block(&in, here)) < in.count;) {
        run_block(&in, index, here);
        free(here->cells); // NOLINT(clang-analyzer-unix.Malloc): each block gets a path of its own
    }
    if (!in.returned.is_taken)
        refuse("'%s' never returns", name_of(function));

    *here = (path){caller.is_taken, in.returned.cells, caller.size, in.returned.capacity};
    free(in.blocks);
    depth--;
    return in.result;
}
