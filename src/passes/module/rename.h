/* Making all uses of one item into uses of another, for passes that merge items. */
#ifndef WOPT_PASSES_MODULE_RENAME_H
#define WOPT_PASSES_MODULE_RENAME_H

#include "passes/pass.h"

/* All zeros renames nothing. */
typedef struct Renaming {
    uint32_t *to[SPACE_COUNT]; /* by id, or null where a space is left alone */
} Renaming;

/* `to` must do wherever `from` does, and not be renamed itself. */
void rename_item(ModuleRun *run, Renaming *renaming, Space space, uint32_t from, uint32_t to);

static inline uint32_t renamed_id(const Renaming *renaming, Space space, uint32_t id)
{
    return renaming->to[space] ? renaming->to[space][id] : id;
}

/* Rewrites declarations, exports and the bodies that need it, and removes the items that were
 * renamed. Returns how many those are. */
uint32_t apply_renaming(ModuleRun *run, const Renaming *renaming);

#endif
