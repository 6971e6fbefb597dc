/* For value numbering: what the conditions that dominate a block say about integers. A value
 * keeps a list of the comparisons that it has been through, and a query reads the latest few. */
#ifndef WOPT_PASSES_VALUES_CONDITIONS_H
#define WOPT_PASSES_VALUES_CONDITIONS_H

#include "ir/algebra.h"
#include "passes/values/numbering.h"

/* `left` stands in `relation` to `right`, which is UNNUMBERED for zero. */
typedef struct Comparison {
    ValueId left, right;
    Relation relation;
    uint32_t width;
} Comparison;

typedef struct Fact {
    Comparison comparison;
    BlockId block; /* it holds in all that this dominates */
    uint32_t previous;
} Fact;

/* Starts out as `(Conditions){numbering}`. */
typedef struct Conditions {
    Numbering *numbering;
    VEC(Fact) facts;
} Conditions;

typedef enum Certainty { SURELY_FALSE, SURELY_TRUE, UNDECIDED } Certainty;

/* What it means for the numbered node `n` not to be zero. */
Comparison comparison_in(const Numbering *numbering, Node n);

/* Learns from the branch that is the only way into `block`, if there is one. */
void conditions_enter_block(Conditions *conditions, BlockId block);

Certainty decide(const Conditions *conditions, BlockId block, Comparison question);

#endif
