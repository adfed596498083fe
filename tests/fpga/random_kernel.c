// Usage: random_kernel SEED
// Prints a random integer kernel that has no undefined behaviour. Odd seeds use vectors.
#include <oclab/base.h>

enum { VARIABLES = 8, TYPES = 8, STATEMENTS = 14 };

// Each unsigned type is followed by its signed twin. Variable i has type i.
static const char *const types[] = {"uchar", "char", "ushort", "short",
                                    "uint",  "int",  "ulong",  "long"};
static const char *lanes = "", *first_lane = "";
static oclab_random generator;

static int below(int limit)
{
    return oclab_random_between(&generator, 0, limit - 1);
}

// In a form, T is the type, U its unsigned twin, V a variable, N a number, and E and F expressions
// of type T and U.
static const char *const forms[] = {
    "F + F",
    "F - F",
    "F * F",
    "E & E",
    "E | E",
    "E ^ ~E",
    "F << F",
    "E >> E",
    "F + (U)N",
    "E / (T)(N % 99 + 1)",
    "V % (T)((V & (T)63) + (T)1)",
    "E < E",
    "E >= E",
    "E == (T)(N % 3)",
    "rotate(F, F)",
    "rotate(F, (U)N)",
    "min(E, E)",
    "max(E, E)",
    "abs(E)",
    "clz(E)",
    "popcount(E)",
    "add_sat(E, E)",
    "sub_sat(E, E)",
    "hadd(E, E)",
    "rhadd(E, E)",
    "mul_hi(E, E)",
    "bitselect(E, E, E)",
    "select(E, E, E)",
    "clamp(E, (T)3, (T)100)",
    "E > E ? E : E",
    "E && E",
};

// NOLINTBEGIN(misc-no-recursion): the depth falls with each call
static void print_expression(int type, int depth)
{
    if (depth == 0) {
        printf("convert_%s%s%s(v%d)", types[type], lanes, below(4) ? "" : "_sat", below(VARIABLES));
        return;
    }
    printf("convert_%s%s(", types[type], lanes);
    for (const char *next = forms[below(sizeof forms / sizeof *forms)]; *next; next++) {
        if (*next == 'T' || *next == 'U')
            printf("%s%s", types[*next == 'T' ? type : type & ~1], lanes);
        else if (*next == 'E' || *next == 'F' || *next == 'V')
            print_expression(*next == 'F' ? type & ~1 : type, *next == 'V' ? 0 : below(depth));
        else if (*next == 'N')
            printf("%d", below(1 << 30));
        else
            putchar(*next);
    }
    putchar(')');
}

static void print_condition(const char *keyword)
{
    printf("%s ((", keyword);
    print_expression(below(TYPES), 1);
    printf(")%s & %d) ", first_lane, 1 << below(3));
}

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
// NOLINTEND(misc-no-recursion)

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
