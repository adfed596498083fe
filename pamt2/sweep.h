#ifndef PAMT2_SWEEP_H
#define PAMT2_SWEEP_H

// --sweep: time and speed-up by thread count, for the numbers or else for a range of sizes.
void report_sweep(char **numbers);

#endif
