// Usage: random_kernel SEED
// Prints a random integer kernel that has no undefined behaviour. Odd seeds use vectors.
#include "expressions.h"

enum { STATEMENTS = 14 };

// NOLINTNEXTLINE(misc-no-recursion): the depth falls with each call
static void print_statement(int depth, bool is_in_loop)
{
    int target = below(VARIABLES), kind = depth > 0 ? below(8) : 7;
    if (kind == 0) {
        print_condition("if");
        puts("{");
        print_statement(depth - 1, is_in_loop);
        puts("} else {");
        print_statement(depth - 1, is_in_loop);
        puts("}");
    } else if (kind == 1) {
        printf("for (int i = 0; i < %d; i++) {\n", 1 + below(3));
        print_statement(depth - 1, true);
        print_statement(depth - 1, true);
        puts("}");
    } else if (kind == 2) {
        print_condition("if");
        puts(is_in_loop ? (below(2) ? "break;" : "continue;") : "if (v0_first > 230) return;");
    } else if (kind == 3) {
        printf("kept[v%d%s & 3] = v4; v4 = kept[v%d%s & 3];\n", target, first_lane,
               below(VARIABLES), first_lane);
    } else {
        printf("v%d ^= ", target);
        print_expression(target, 3);
        printf(";\nout[%d * id + %d] = convert_ulong%s(v%d);\n", 2 * VARIABLES, VARIABLES + target,
               lanes, target);
    }
}

int main(int argc, char **argv)
{
    generator.state = (uint64_t)oclab_integer("SEED", argc == 2 ? argv[1] : "", 0, INT32_MAX);
    if (generator.state % 2) {
        lanes = "2";
        first_lane = ".x";
    }
    printf("kernel void generated(global const ulong%s *in, global ulong%s *out, uint salt)\n{\n"
           "size_t id = get_global_id(0);\nuint%s kept[4] = {1, 2, salt, (uint)id};\n",
           lanes, lanes, lanes);
    for (int i = 0; i < VARIABLES; i++)
        printf("%s%s v%d = convert_%s%s(in[%d * id + %d]);\n", types[i], lanes, i, types[i], lanes,
               VARIABLES, i);
    printf("uchar v0_first = v0%s;\n", first_lane);
    for (int i = 0; i < STATEMENTS; i++)
        print_statement(2, false);
    for (int i = 0; i < VARIABLES; i++)
        printf("out[%d * id + %d] = convert_ulong%s(v%d);\n", 2 * VARIABLES, i, lanes, i);
    puts("}");
}
