/* The validation rules for all of a module but its function bodies. */
#ifndef WOPT_VALIDATE_DECLARATIONS_H
#define WOPT_VALIDATE_DECLARATIONS_H

#include "ir/module.h"
#include "support/bitset.h"

/* Fails with FAIL_INVALID on the context of `scratch`, or returns the features in use. It holds
 * for an edited module too: removed items are skipped and must not be referred to, and `order`
 * decides which globals an initializer can see. */
Features validate_declarations(const Module *module, Features allowed, Arena *scratch);

/* The functions that are named outside any body, and so may stand in a `ref.func`. */
Bitset declared_functions(const Module *module, Arena *arena);

#endif
