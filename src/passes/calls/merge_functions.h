/* For `merge-similar-functions`, which starts with what `merge-functions` does. */
#ifndef WOPT_PASSES_CALLS_MERGE_FUNCTIONS_H
#define WOPT_PASSES_CALLS_MERGE_FUNCTIONS_H

#include "passes/calls/likeness.h"

/* Returns how many functions it removed. They leave their families, and no blank names one. */
uint32_t merge_identical_functions(ModuleRun *run, Families *families);

#endif
