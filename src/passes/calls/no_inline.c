/* no-inline=GLOB: mark the functions whose names match, so that no later pass inlines them. As in
 * wasm-opt, only `*` is special, and a function with no name goes by its index. */
#include "passes/pass.h"

/* On a mismatch, the latest star takes one more byte. Earlier stars never need to. */
static bool glob_matches(const char *glob, Bytes name)
{
    const char *after_star = NULL;
    size_t star_end = 0;
    for (size_t at = 0; at < name.size;) {
        if (*glob == '*') {
            after_star = ++glob;
            star_end = at;
        } else if (*glob && (uint8_t)*glob == name.data[at]) {
            glob++;
            at++;
        } else if (after_star) {
            glob = after_star;
            at = ++star_end;
        } else {
            return false;
        }
    }
    return glob[strspn(glob, "*")] == '\0';
}

static bool no_inline(ModuleRun *run)
{
    if (!run->argument)
        fail(run->arena->context, FAIL_USAGE, "--no-inline needs a value: --no-inline=GLOB");
    for (FuncId id = 0; id < run->module->functions.count; id++) {
        Function *function = function_at(run->module, id);
        Bytes name = function->item.name;
        if (!name.data)
            name = bytes_of(arena_format(run->arena, "%u", id));
        if (item_is_defined(&function->item) && glob_matches(run->argument, name)) {
            function->no_inline = true;
            run->counters[0]++;
        }
    }
    return false;
}

const Pass no_inline_pass = {
    .name = "no-inline",
    .summary = "with =GLOB, keep those functions from being inlined",
    .run_module = no_inline,
    .counters = {"marked"},
    .traits = PASS_IGNORES_BODIES,
};
