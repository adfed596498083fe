#include "expressions.h"

// Each unsigned type is followed by its signed twin.
const char *const types[TYPES] = {"uchar", "char", "ushort", "short",
                                  "uint",  "int",  "ulong",  "long"};
const char *lanes = "", *first_lane = "";
oclab_random generator;

int below(int limit)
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
    "F / (U)(N | 1)",
    "E % (T)(N % 99 + 1)",
    "F * (U)(N % 300)",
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

// NOLINTNEXTLINE(misc-no-recursion): the depth falls with each call
void print_expression(int type, int depth)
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

void print_condition(const char *keyword)
{
    printf("%s ((", keyword);
    print_expression(below(TYPES), 1);
    printf(")%s & %d) ", first_lane, 1 << below(3));
}
