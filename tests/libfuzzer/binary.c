/* The binary reader. What it accepts must print as text that parses to a valid module. */
#include "target.h"

#include "io/read.h"
#include "io/text/parse.h"
#include "io/text/print.h"

static void try_input(Target *t)
{
    Module *module = read_module(t->arena, t->pool, t->input, FEATURES_ALL);
    t->is_accepted = true;
    Parsed parsed = parse_text(t->arena, print_module(t->arena, module), &(ParseOptions){0});
    read_module(t->arena, t->pool, parsed.binary, FEATURES_ALL);
}
