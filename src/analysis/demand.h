/* Demand: how much of an integer matters to the code that consumes it. A query looks at a bounded
 * number of ancestors, and at no sibling but a constant. So nothing is cached, and one operand is
 * never simplified on the strength of another that is then simplified in turn. */
#ifndef WOPT_ANALYSIS_DEMAND_H
#define WOPT_ANALYSIS_DEMAND_H

#include "ir/body.h"

/* `n` may give any value that agrees with its own in these bits. */
uint64_t demanded_bits(const Body *f, Node n);

/* Whether `n` may give any value that is zero exactly when its own is. */
bool only_truth_matters(const Body *f, Node n);

#endif
