/* Direct calls, from what stored bodies say they use. It opens no body, and takes linear time. */
#ifndef WOPT_ANALYSIS_CALL_GRAPH_H
#define WOPT_ANALYSIS_CALL_GRAPH_H

#include "ir/stored.h"

static inline bool is_direct_call(Use use)
{
    return use.space == SPACE_FUNC && (use.access == ACCESS_CALL || use.access == ACCESS_TAIL_CALL);
}

typedef VEC(FuncId) FuncIds;

/* The defined functions, each after its callees, except where that would close a cycle. */
FuncIds callees_first(Arena *arena, const Module *module);

/* Sets `effects` of every defined function. */
void summarize_effects(Arena *scratch, Module *module);

#endif
