// Usage: random_bus_kernel SEED
// Prints a random kernel that needs a bus, and has no undefined behaviour and no race. Its first
// line is a comment with the options for `oclab-hls simulate`. Odd seeds have barriers, and seeds
// that leave 2 or 3 when divided by 4 have floats.
#include "expressions.h"

#include <string.h>

enum { STATEMENTS = 9, DEPTH = 3 };

static bool has_barriers, has_floats;
static int loops;

// In a form, E is a uint expression, V a uint variable, N a small number, X a float expression, F a
// float variable, S a statement, B one in a loop, G one for the whole group, and I a loop's
// counter.
static const char *const plain_forms[] = {
    "V ^= E;",
    "V += E;",
    "V += in[E & 1023];",
    "V ^= in[(id + N) & 1023] + ((global const uchar *)in)[E & 4095];",
    "V += vload4(0, in + (E & 511)).w + ((global const uint4 *)in)[E & 255].y;",
    "own[E & 15] = E;",
    "own[N] += V; V ^= own[E & 15];",
    "((global uchar *)own)[E & 63] = V;",
    "vstore2((uint2)(V, E), E & 7, own);",
    "large[E % 40] = E; V += large[E % 40];",
    "V ^= ((uchar *)large)[E % 160] + large[N];",
    "small[E & 3] += V; V ^= small[E & 3];",
    "V += table[E % 50];",
    "V += (E & 1 ? in : own)[E & 15];",
    "(E & 1 ? small : large)[E & 3] ^= V;",
    "V += search(in + N, E);",
    "atomic_add(counters + (E & 3), V);",
    "atomic_max(counters + 4 + (E & 3), V);",
};

static const char *const nested_forms[] = {
    "if (E & 2) {\nS} else {\nS}",
    "switch (E & 3) {\ncase 0:\nScase 1:\nSbreak;\ndefault:\nS}",
    "for (uint I = 0, end = E & 7; I < end; I++) {\nV += I;\nBB}",
    "for (int I = 0; I < 3; I++) {\nB}",
    "for (uint I = 1; I < n; I++) {\nown[I] += own[I - 1] + in[I];\nB}",
    "for (uint I = 0; I < n; I++) large[I + 3] = large[I] * 3 + V;",
    "{ uint I = E & 255; do {\nI /= 3;\nB} while (I > 0); }",
    "for (global const uint *I = in + (E & 63); I < in + 70; I += 9) {\nV ^= *I;\nB}",
};

static const char *const float_forms[] = {
    "F = X;",
    "F += X; V += F > X;",
    "{ float x = X; V ^= isnan(x) ? 0 : (int)clamp(x, -1e9f, 1e9f); }",
    "F = (double)X * 0.1 + V;",
};

static const char *const float_values[] = {
    "(X + X)",  "(X - X)",       "(X * X)",          "(X / X)",        "sqrt(fabs(X))",
    "floor(X)", "(float)(int)E", "(X <= X ? X : X)", "reals[E & 255]", "(float)(ulong)V",
};

// All of a group's work-items must get to a barrier, so these stand only where they all go.
static const char *const group_forms[] = {
    "tile[local_id] = E;\nbarrier(CLK_LOCAL_MEM_FENCE);\nV += tile[E % "
    "group_size];\nbarrier(CLK_LOCAL_MEM_FENCE);",
    "own[0] = E;\nbarrier(CLK_GLOBAL_MEM_FENCE);\nV ^= out[16 * (id - local_id + E % "
    "group_size)];\n"
    "barrier(CLK_GLOBAL_MEM_FENCE);",
    "for (uint I = get_group_id(0); I < N % 4 + n / 8; I++) {\nGS}",
    "for (uint I = 0; I < 2; I++) {\nlocal uint *other = tile; tile = spare; spare = other;\nG}",
};

#define ANY_OF(forms) ((forms)[below(sizeof(forms) / sizeof *(forms))])

// NOLINTBEGIN(misc-no-recursion): the depth falls with each call
static void print_form(const char *form, int depth);

static void print_statement(int depth, bool is_in_loop)
{
    int kind = below(12);
    if (kind < 5 && depth > 0) {
        print_form(ANY_OF(nested_forms), depth - 1);
    } else if (kind == 5 && is_in_loop) {
        print_condition("if");
        fputs(below(2) ? "break;" : "continue;", stdout);
    } else if (kind == 6 && !has_barriers) {
        print_form("if ((E & 31) == N) return;", 0);
    } else {
        print_form(kind > 8 && has_floats ? ANY_OF(float_forms) : ANY_OF(plain_forms), 1);
    }
    putchar('\n');
}

static void print_form(const char *form, int depth)
{
    int loop = loops++;
    for (const char *next = form; *next; next++) {
        if (strncmp(next, "CLK_", 4) == 0) { // the only capitals that mean themselves
            int length = (int)strcspn(next, ")");
            printf("%.*s", length, next);
            next += length;
        }
        if (*next == 'E')
            print_expression(UINT, below(2));
        else if (*next == 'V')
            printf("v%d", 2 * below(4));
        else if (*next == 'N')
            printf("%d", below(16));
        else if (*next == 'I')
            printf("i%d", loop);
        else if (*next == 'F' || (*next == 'X' && depth == 0))
            printf("f%d", below(2));
        else if (*next == 'X')
            print_form(ANY_OF(float_values), depth - 1);
        else if (*next == 'G')
            print_form(group_forms[below(depth > 0 ? 4 : 2)], depth - 1);
        else if (*next == 'S' || *next == 'B')
            print_statement(depth, *next == 'B');
        else
            putchar(*next);
    }
}
// NOLINTEND(misc-no-recursion)

static void print_start(void)
{
    static const char *const ranges[] = {"--global 48 --local 12", "--global 8,6 --local 4,3",
                                         "--global 4,3,4 --local 2,3,2"};
    printf("// %s --set n=%d --set in=random:1024:4294967296 --set out=iota:768 --set "
           "counters=zeros:8\n",
           ANY_OF(ranges), below(16));
    fputs("constant ushort table[50] = {", stdout);
    for (int i = 0; i < 50; i++)
        printf("%d, ", below(1 << 16));
    puts("};\n"
         "uint search(global const uint *words, uint key)\n{\n"
         "for (uint i = 0; i < key % 9; i++) if (words[i] % 5 == 0) return i;\nreturn key;\n}\n"
         "kernel void generated(global const uint *in, global uint *out, global uint *counters,\n"
         "global const float *reals, global float2 *real_out, local uint *spare, uint n)\n{");
    if (has_barriers)
        puts("local uint declared[12]; local uint *tile = declared;\n"
             "uint group_size = get_local_size(0) * get_local_size(1) * get_local_size(2);\n"
             "uint local_id = get_local_id(0) + get_local_size(0) * (get_local_id(1) + 3 * "
             "get_local_id(2));\n"
             "uint id = local_id + group_size * (get_group_id(0) +\n"
             "get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)));");
    else
        puts("uint id = get_global_id(0) + get_global_size(0) * (get_global_id(1) + 3 * "
             "get_global_id(2));");
    puts("global uint *own = out + 16 * id;\nuint small[4] = {1, 2, n, id}, large[40];\n"
         "for (uint i = 0; i < 40; i++) large[i] = i * id;\nfloat f0 = reals[id], f1 = 0.5f;");
    for (int i = 0; i < VARIABLES; i++)
        printf("%s v%d = in[%d * id + %d] * 0x9E3779B97F4A7C15UL >> %d;\n", types[i], i, VARIABLES,
               i, i < 6 ? 32 : 0);
}

int main(int argc, char **argv)
{
    generator.state = (uint64_t)oclab_integer("SEED", argc == 2 ? argv[1] : "", 0, INT32_MAX);
    has_barriers = generator.state & 1;
    has_floats = generator.state & 2;
    print_start();
    for (int i = 0; i < STATEMENTS; i++) {
        if (has_barriers && i % 3 == 1)
            print_form("G\n", 2);
        else
            print_statement(DEPTH, false);
    }
    for (int i = 0; i < VARIABLES; i++)
        printf("own[%d] ^= v%d ^ (ulong)v%d >> 32;\n", i, i, i);
    puts("real_out[id] = (float2)(f0, f1);\n}");
}
