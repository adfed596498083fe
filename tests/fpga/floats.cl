// Every floating-point unit, on operands that a work-item makes from its id and a seed. Uniform
// bits would hardly ever cancel, tie or underflow, so most operands are made to.

#ifdef DOUBLES
typedef double real;
typedef ulong bits;
#define as_real as_double
#define FRACTION 52
#define TOP_EXPONENT 2047
#else
typedef float real;
typedef uint bits;
#define as_real as_float
#define FRACTION 23
#define TOP_EXPONENT 255
#endif

#define ALL_OF_FRACTION (((bits)1 << FRACTION) - 1)

ulong mixed(ulong x)
{
    x ^= x << 13;
    x ^= x >> 7;
    return x ^ x << 17;
}

real compose(uint sign, uint exponent, bits fraction)
{
    return as_real(((bits)(sign & 1) * (TOP_EXPONENT + 1) + (exponent & TOP_EXPONENT)) << FRACTION |
                   (fraction & ALL_OF_FRACTION));
}

// The first 128^2 work-items get every pair of these.
real edge_case(uint which)
{
    const ushort exponents[8] = {0,
                                 1,
                                 2,
                                 TOP_EXPONENT / 2 - 1,
                                 TOP_EXPONENT / 2,
                                 TOP_EXPONENT / 2 + FRACTION + 1,
                                 TOP_EXPONENT - 1,
                                 TOP_EXPONENT};
    const bits half_way = (bits)1 << (FRACTION - 1);
    const bits fractions[8] = {
        0, 1, 2, 3, half_way, half_way + 1, ALL_OF_FRACTION - 1, ALL_OF_FRACTION};
    return compose(which >> 6, exponents[which >> 3 & 7], fractions[which & 7]);
}

// A fraction often has a long run of zeros or of ones, at either end.
bits fraction_from(ulong random)
{
    bits run = ALL_OF_FRACTION >> (random >> 55 & (FRACTION < 32 ? 31 : 63));
    run = random >> 61 & 1 ? run : ~run;
    return random >> 62 == 0 ? random | run : random >> 62 == 1 ? random & run : random;
}

uint exponent_near(uint other, uint random)
{
    uint near = (random >> 3 & 1 ? random >> 4 & 63 : 30 + (random >> 4 & 3)) - 32;
    switch (random & 7) {
    case 0:
    case 1:
    case 2:
        return other + near; // a sum cancels
    case 3:
        return TOP_EXPONENT / 2 - other + near; // a product is tiny or huge
    case 4:
        return TOP_EXPONENT / 2 + other + near; // a quotient is
    case 5:
        return TOP_EXPONENT / 2 + 24 + near; // it converts to an integer
    default:
        return random >> 10;
    }
}

typedef struct {
    real a, b;
    ulong random;
} operands;

operands operands_for(uint id, ulong random)
{
    ulong second = mixed(random), third = mixed(second);
    uint exponent = third >> 40;
    if (id < 128 * 128)
        return (operands){edge_case(id & 127), edge_case(id >> 7), third};
    return (operands){compose(third >> 60, exponent, fraction_from(random)),
                      compose(third >> 61, exponent_near(exponent, third), fraction_from(second)),
                      third};
}

// C leaves a conversion undefined if it is out of range.
#define IF_BELOW(limit, x) (fabs(x) < (real)(limit) ? (x) : 0)

kernel void arithmetic(global const ulong *seeds, global real *reals, global ulong *integers)
{
    size_t id = get_global_id(0);
    operands given = operands_for(id, mixed(seeds[id] + id * 0x9E3779B97F4A7C15UL));
    real a = given.a, b = given.b;
    long whole = (long)given.random >> (given.random & 63);
    global real *next = reals + 8 * id;
    *next++ = a + b;
    *next++ = a - b;
    *next++ = a * b;
    *next++ = a / b;
    *next++ = sqrt(a);
    *next++ = id & 1 ? (real)whole : (real)(ulong)whole;
    *next++ = id & 1 ? (real)(int)whole : (real)(uint)whole;
#ifdef DOUBLES
    *next++ = (float)b;
#else
    *next++ = (float)(a * 1.0000001);
#endif
    integers[2 * id] = id & 1 ? (long)IF_BELOW(0x1p63, b) : (ulong)fabs(IF_BELOW(0x1p64, b));
    integers[2 * id + 1] =
        (ulong)(id & 1 ? (int)IF_BELOW(0x1p31, b) : (uint)fabs(IF_BELOW(0x1p32, b))) << 8 |
        (a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | (a >= b) << 4 | (a > b) << 5;
}

kernel void built_ins(global const ulong *seeds, global real *reals, global int *integers)
{
    size_t id = get_global_id(0);
    operands given = operands_for(id, mixed(seeds[id] + id * 0x9E3779B97F4A7C15UL));
    real a = given.a, b = given.b;
    global real *next = reals + 8 * id;
    *next++ = floor(b);
    *next++ = ceil(b);
    *next++ = trunc(b);
    *next++ = rint(b);
    *next++ = round(b);
    *next++ = isnan(a) | isnan(b) ? 0 : fmin(a, b) + fmax(a, 1) + sign(b) + step(a, b);
    *next++ = copysign(-a, isnan(b) ? 1 : b);
#ifdef DOUBLES
    *next++ = 0;
#else
    *next++ = fma(a, b, id & 1 ? -a * b : as_float((uint)given.random));
#endif
    integers[2 * id] = isinf(a) | isfinite(a) << 1 | signbit(b) << 2 | isunordered(a, b) << 3 |
                       isnotequal(a, b) << 4 | islessequal(a, b) << 5 | isgreaterequal(a, b) << 6;
    integers[2 * id + 1] =
        convert_int_rte(IF_BELOW(0x1p30, b)) + convert_uchar_sat_rtp(isnan(b) ? 0 : b);
}
