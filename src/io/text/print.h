/* Writing the text format. */
#ifndef WOPT_IO_TEXT_PRINT_H
#define WOPT_IO_TEXT_PRINT_H

#include "ir/module.h"

/* Folded text that parses back to the same module. `module` is as `read_module` gave it: to print
 * an edited one, write it and read it again. */
Bytes print_module(Arena *arena, const Module *module);

#endif
