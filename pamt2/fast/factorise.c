#include "factorise.h"

#include <math.h>
#include <stdbool.h>

enum { TRIAL_LIMIT = 2048, RHO_BATCH = 64 };

// Below this, Pollard's rho finds a factor sooner than an elliptic curve does.
static const uint64_t small_composite = 1ULL << 40;

// Multiplying by p's inverse sends exactly the multiples of p to their quotients, 0..limit.
static struct {
    uint64_t p, inverse, limit;
} odd_primes[TRIAL_LIMIT / 2];
static int odd_prime_count;

void prepare_small_primes(void)
{
    bool is_composite[TRIAL_LIMIT] = {false};
    odd_prime_count = 0;
    for (uint64_t p = 3; p < TRIAL_LIMIT; p += 2) {
        if (is_composite[p])
            continue;
        for (uint64_t multiple = p * p; multiple < TRIAL_LIMIT; multiple += p)
            is_composite[multiple] = true;
        odd_primes[odd_prime_count].p = p;
        odd_primes[odd_prime_count].inverse = inverse_of_odd(p);
        odd_primes[odd_prime_count++].limit = UINT64_MAX / p;
    }
}

// One round of the Miller-Rabin test. No prime fails it.
static bool passes_round(modulus m, uint64_t base)
{
    int twos = __builtin_ctzll(m.n - 1);
    residue x = m.one, power = residue_of(m, base), minus_one = m.n - m.one;
    for (uint64_t exponent = (m.n - 1) >> twos; exponent != 0; exponent /= 2) {
        x = multiply(m, x, exponent % 2 ? power : m.one);
        power = square(m, power);
    }
    if (x == m.one)
        return true;
    for (; twos > 1 && x != minus_one; twos--)
        x = square(m, x);
    return x == minus_one;
}

// For an n with no factor below TRIAL_LIMIT. No composite below 2^64 passes the first twelve primes
// as bases, and the first nine suffice below the least that passes those (OEIS A014233).
static bool is_prime(modulus m)
{
    if (m.n < (uint64_t)TRIAL_LIMIT * TRIAL_LIMIT)
        return true;
    int bases = m.n < 3215031751U ? 4 : m.n < 3825123056546413051U ? 9 : 12;
    for (int i = 0; i < bases; i++)
        if (!passes_round(m, i == 0 ? 2 : odd_primes[i - 1].p))
            return false;
    return true;
}

// Pollard's rho with Brent's cycle finding: x -> x*x + c repeats sooner modulo a factor than
// modulo n. The differences of `batch` steps share one gcd. Returns n if the factors came together.
static uint64_t walk_rho(modulus m, residue c, int batch)
{
    residue runner = c, product = m.one;
    for (int64_t lap = batch;; lap *= 2) {
        residue marker = runner;
        for (int64_t step = 0; step < lap; step += batch) {
            for (int i = 0; i < batch; i++) {
                runner = add(m, square(m, runner), c);
                product = multiply(m, product, subtract(m, runner, marker));
            }
            uint64_t factor = common_factor(m, product);
            if (factor != 1)
                return factor;
        }
    }
}

static uint64_t split(modulus m)
{
    uint64_t root = (uint64_t)(sqrt((double)m.n) + 0.5);
    if (root * root == m.n)
        return root;
    uint64_t factor = m.n < small_composite ? 0 : split_by_curves(m);
    for (residue c = 1; factor == 0 || factor == m.n; c++)
        factor = walk_rho(m, c, c < 3 ? RHO_BATCH : 1);
    return factor;
}

static void sort(uint64_t *values, int count)
{
    for (int i = 1; i < count; i++) {
        for (int j = i; j > 0 && values[j - 1] > values[j]; j--) {
            uint64_t larger = values[j - 1];
            values[j - 1] = values[j];
            values[j] = larger;
        }
    }
}

int factorise(uint64_t n, uint64_t primes[MOST_PRIME_FACTORS])
{
    int count = 0;
    for (; n % 2 == 0; n /= 2)
        primes[count++] = 2;
    for (int i = 0; i < odd_prime_count; i++)
        for (; n * odd_primes[i].inverse <= odd_primes[i].limit; n *= odd_primes[i].inverse)
            primes[count++] = odd_primes[i].p;

    // The entries from `proven` on may be composite. Each is split in place until it isn't.
    int proven = count;
    if (n > 1)
        primes[count++] = n;
    while (proven < count) {
        modulus m = modulus_of(primes[proven]);
        if (is_prime(m)) {
            proven++;
        } else {
            primes[proven] = split(m);
            primes[count++] = m.n / primes[proven];
        }
    }
    sort(primes, count);
    return count;
}
