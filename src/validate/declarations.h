/* The validation rules for all of a module but its function bodies. */
#ifndef WOPT_VALIDATE_DECLARATIONS_H
#define WOPT_VALIDATE_DECLARATIONS_H

#include "ir/module.h"
#include "support/bitset.h"

/* Fails with FAIL_INVALID on the context of `scratch`, or returns the features in use. It holds
 * for an edited module too: removed items are skipped and must not be referred to, and `order`
 * decides which globals an initializer can see. */
Features validate_declarations(const Module *module, Features allowed, Arena *scratch);

/* Where each declaration starts in the input. */
typedef struct DeclarationOffsets {
    Words items[SPACE_COUNT];
    Words exports;
    uint32_t start;
} DeclarationOffsets;

/* The same for a module that was just decoded, whose failures have offsets. Its types have only
 * `group` and `group_size` set; each group is closed here, once it is known to be well formed. */
Features validate_decoded(Module *module, const DeclarationOffsets *offsets, Features allowed,
                          Arena *scratch);

/* Passes on the failure that `attempt` just caught, saying which item it is about. */
_Noreturn void fail_in_item(Arena *scratch, const Module *module, Space space, uint32_t id);

/* The functions that are named outside any body, and so may stand in a `ref.func`. */
Bitset declared_functions(const Module *module, Arena *arena);

#endif
