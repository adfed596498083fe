// Deciding whether a change of sign is a root.
#ifndef THROOT_JUDGE_H
#define THROOT_JUDGE_H

#include "expression.h"
#include "search.h"

// That f has a root no further than `reach` from `x`.
typedef struct {
    long double x, reach;
} claim;

// Fails the program, with the reason, unless the claim holds. The search went from `first` to
// `closest`, which the device can cut no further, with numbers of so many binary digits.
void require_root(const expression *f, interval first, interval closest, claim answer,
                  int device_digits);

// Whether f, which the device found to be 0 at x, really has a root there. The device's numbers
// are `gap` apart near x, and the answer may be out by `reach`.
bool vanishes_at(const expression *f, double x, double gap, double reach);

#endif
