/* Which mutable globals might as well never be set. */
#ifndef WOPT_PASSES_MODULE_GLOBAL_WRITES_H
#define WOPT_PASSES_MODULE_GLOBAL_WRITES_H

#include "analysis/census.h"
#include "passes/pass.h"

/* The private ones that are only ever given their initial value, or whose value matters to nothing
 * but their own next value. That includes those never set, and those never read. */
Words find_idle_globals(ModuleRun *run, const Census *census);

#endif
