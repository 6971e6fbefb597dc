/* The text and script parsers, and the interpreter on whatever a script asks for. */
#include "target.h"

#include "io/text/parse.h"
#include "script/script.h"

static void try_input(Target *t)
{
    static const char *const flags[] = {"--all-features", "--jobs=1", "-Dflag", "-Dversion=5.1.0"};
    ScriptOptions options = {parse_options(t->arena, flags, COUNT_OF(flags)), .text = t->input};
    if (t->input.size > 0)
        run_script(t->arena, "script", &options);
    parse_text(t->arena, t->input, &(ParseOptions){0});
}
