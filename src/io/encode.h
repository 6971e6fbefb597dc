/* Instructions and types in the binary format, always in their shortest encoding. Ids are written
 * as they stand, so whoever renumbers does that first. */
#ifndef WOPT_IO_ENCODE_H
#define WOPT_IO_ENCODE_H

#include "ir/module.h"

/* Any instruction of flat code: its labels are depths. */
void encode_instr(Buffer *out, const Instr *instr);

/* A value type, or the packed type of a field. */
void encode_value_type(Buffer *out, Type type);

/* The heap type of a reference, with its exactness. */
void encode_heap_type(Buffer *out, Type ref);

/* TYPE_VOID, a value type, or a TYPE_SIGNATURE. */
void encode_block_type(Buffer *out, Type type);

/* `flags` has those that only a memory can have. */
void encode_limits(Buffer *out, Limits limits, uint8_t flags);

/* The local declarations of a body. Empty runs go, and neighbours of one type are joined. */
void encode_locals(Buffer *out, const LocalRun *runs, uint32_t count);

#endif
