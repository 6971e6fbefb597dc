/* Where the bytes of a binary are. */
#ifndef WOPT_DRIVER_SECTIONS_H
#define WOPT_DRIVER_SECTIONS_H

#include "support/hash.h"

/* From "code", "custom:producers" and so on to bytes, section headers included, in the order of the
 * file. A key is printable UTF-8, with a zero after it. `binary` must be well formed. */
NameMap section_sizes(Arena *arena, Bytes binary);

#endif
