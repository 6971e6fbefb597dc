/* How often, and how, each of a module's items is mentioned. It opens no body. */
#ifndef WOPT_ANALYSIS_CENSUS_H
#define WOPT_ANALYSIS_CENSUS_H

#include "ir/stored.h"

typedef struct Usage {
    uint32_t in_code;
    uint32_t writes;   /* those of `in_code` that are ACCESS_WRITE */
    uint32_t outside;  /* in declarations, exports and the start section */
    uint16_t accesses; /* a bit for each `Access` in code */
    bool exported;
} Usage;

typedef struct Census {
    Usage *of[SPACE_COUNT]; /* by id */
} Census;

Census take_census(Arena *arena, Module *module);

static inline bool usage_has(const Usage *usage, Access access)
{
    return usage->accesses >> access & 1;
}

/* Whether the outside can get at the item. */
static inline bool is_public(const Module *module, const Census *census, Space space, uint32_t id)
{
    return item_at(module, space, id)->imported || census->of[space][id].exported;
}

/* Visits what the body of a function mentions. An import or a removed function mentions nothing. */
#define FOR_BODY_USES(each, function)                                                              \
    if (item_is_defined(&(function)->item) && (function)->stored)                                  \
        for (uint32_t each##_at = 0; each##_at < (function)->stored->use_count; each##_at++)       \
            for (const CountedUse *(each) = &(function)->stored->uses[each##_at]; (each);          \
                 (each) = NULL)

#endif
