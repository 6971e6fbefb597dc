/* Components, as far as an optimizer needs them: as containers of core modules. */
#ifndef WOPT_IO_COMPONENT_H
#define WOPT_IO_COMPONENT_H

#include "support/arena.h"

/* The two kinds of section that hold code. */
enum { COMPONENT_CORE_MODULE = 1, COMPONENT_NESTED = 4 };

bool is_component(Bytes input);

/* Gives the bytes that replace one core module. They must last as long as `rewrite_component`. */
typedef Bytes ModuleRewriter(void *argument, Bytes module);

/* Rewrites each core module in order, those of nested components too, and copies the rest exactly.
 * Only the framing of sections is checked. A failure's offset is into `component`. */
Bytes rewrite_component(Arena *arena, Bytes component, ModuleRewriter *rewrite, void *argument);

#endif
