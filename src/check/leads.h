/* Guesses at which input decides each branch of a function, and at the value where it tips.
 * A wrong guess only wastes a trial, so a local simply stands for its last assignment in the text.
 */
#ifndef WOPT_CHECK_LEADS_H
#define WOPT_CHECK_LEADS_H

#include "interp/interp.h"

/* An input is the position of a load, call or `global.get`, or past those, that of a parameter. */
typedef struct Lead {
    uint32_t input; /* or NO_ID */
    uint32_t shift; /* the value at hand is (input >> shift) + delta */
    uint64_t delta;
    uint64_t tip; /* a value of the input */
} Lead;

typedef struct Leads {
    Lead first, second;
} Leads;

/* The value of the input that makes the value at hand `wanted`. */
static inline uint64_t lead_solve(Lead lead, uint64_t wanted)
{
    return (wanted - lead.delta) << lead.shift % 64;
}

/* For each instruction, the leads to its address, or else to its last operand. */
Leads *find_leads(Arena *arena, const Module *module, TypeId signature, const FlatCode *code);

#endif
