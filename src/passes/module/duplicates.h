/* Declarations that say the same thing twice. */
#ifndef WOPT_PASSES_MODULE_DUPLICATES_H
#define WOPT_PASSES_MODULE_DUPLICATES_H

#include "passes/pass.h"

/* Keeps the first of each set of equivalent types, and of imports with one name and one type.
 * Returns how many items went. */
uint32_t merge_duplicate_declarations(ModuleRun *run);

#endif
