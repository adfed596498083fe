#include "expression.h"

#include <stdio.h>

static void write_step(FILE *code, const step *next)
{
    static const char symbols[] = {[ADD] = '+', [SUBTRACT] = '-', [MULTIPLY] = '*', [DIVIDE] = '/'};
    if (next->kind == VARIABLE)
        fputs("x", code);
    else if (next->kind == CONSTANT) // never an integer, so 1/2 is a half
        fprintf(code, "NUMBER(%a)", next->for_device);
    else if (next->kind == NEGATE)
        fprintf(code, "-t%d", next->first);
    else if (next->of_one)
        fprintf(code, "%s(t%d)", next->function, next->first);
    else if (next->of_two)
        fprintf(code, "%s(t%d, t%d)", next->function, next->first, next->second);
    else
        fprintf(code, "t%d %c t%d", next->first, symbols[next->kind], next->second);
}

char *write_opencl(const expression *f)
{
    char *text;
    size_t size;
    FILE *code = open_memstream(&text, &size);
    fputs("real f(real x)\n{\n", code);
    for (int i = 0; i < f->count; i++) {
        fprintf(code, "    real t%d = ", i);
        write_step(code, &f->steps[i]);
        fputs(";\n", code);
    }
    fprintf(code, "    return t%d;\n}\n", f->count - 1);
    fclose(code);
    return text;
}

static long double take_step(const step *next, long double x, const long double *results)
{
    long double first = results[next->first], second = results[next->second];
    switch (next->kind) {
    case VARIABLE:
        return x;
    case CONSTANT:
        return next->value;
    case NEGATE:
        return -first;
    case ADD:
        return first + second;
    case SUBTRACT:
        return first - second;
    case MULTIPLY:
        return first * second;
    case DIVIDE:
        return first / second;
    case CALL:
        break;
    }
    return next->of_one ? next->of_one(first) : next->of_two(first, second);
}

long double evaluate(const expression *f, long double x)
{
    long double results[LONGEST_EXPRESSION] = {0};
    for (int i = 0; i < f->count; i++)
        results[i] = take_step(&f->steps[i], x, results);
    return results[f->count - 1];
}
