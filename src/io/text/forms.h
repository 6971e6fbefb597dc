/* The part of the module parser that scripts share. */
#ifndef WOPT_IO_TEXT_FORMS_H
#define WOPT_IO_TEXT_FORMS_H

#include "io/text/tokens.h"
#include "ir/types.h"

/* Whether a field is next, as it is in a module that leaves out its `(module ...)`. */
bool at_module_field(const Cursor *c);

/* Parses such a run of fields, or `(module definition? $id? ...)` as text, `binary` or `quote`. */
Parsed parse_module_form(Arena *arena, Cursor *c, const ParseOptions *options);

bool take_abstract_heap(Cursor *c, Heap *heap);

#endif
