#include "analysis/census.h"

static uint32_t count_outside(void *argument, Use use)
{
    Census *census = argument;
    census->of[use.space][use.id].outside++;
    return use.id;
}

static void count_in_code(Census *census, const Function *function)
{
    FOR_BODY_USES (each, function) {
        Usage *usage = &census->of[each->use.space][each->use.id];
        usage->in_code += each->count;
        usage->writes += each->use.access == ACCESS_WRITE ? each->count : 0;
        usage->accesses |= 1U << each->use.access;
    }
}

Census take_census(Arena *arena, Module *module)
{
    Census census;
    for (Space space = 0; space <= SPACE_DATA; space++)
        census.of[space] = NEW_ARRAY(arena, Usage, item_count(module, space));

    VEC_FOR (Function, function, module->functions)
        count_in_code(&census, function);
    for (Space space = 0; space <= SPACE_DATA; space++)
        for (uint32_t id = 0, count = item_count(module, space); id < count; id++)
            if (!item_at(module, space, id)->removed)
                visit_item_uses(module, space, id, count_outside, &census);
    VEC_FOR (Export, export, module->exports) {
        census.of[export->space][export->id].outside++;
        census.of[export->space][export->id].exported = true;
    }
    if (module->start != NO_FUNC)
        census.of[SPACE_FUNC][module->start].outside++;
    return census;
}
