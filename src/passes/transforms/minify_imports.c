/* minify-imports, and its two wider forms: give imports and exports the shortest names that are
 * JavaScript identifiers, and print the mapping for the tool that rewrites the glue code.
 *
 * The mapping is JSON, or with the argument `lines`, the `old => new` of older wasm-opt releases.
 */
#include "passes/pass.h"

#include "support/utf8.h"

typedef enum Reach { IMPORTS, IMPORTS_AND_EXPORTS, EVERYTHING } Reach;

typedef struct Minifier {
    ModuleRun *run;
    bool prints_lines;
    bool is_first_entry; /* of the JSON array at hand */
    uint32_t names_tried;
    NameMap known; /* from an old name to its place in `names` */
    VEC(Bytes) names;
} Minifier;

/* No module has enough names to reach five letters. */
static bool is_reserved(const char *name)
{
    static const char *const words[] = {"do",   "if",   "in",   "for",  "let",  "new",
                                        "try",  "var",  "case", "else", "enum", "eval",
                                        "null", "this", "true", "void", "with"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcmp(name, words[i]) == 0)
            return true;
    return false;
}

static Bytes next_name(Minifier *m)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$0123456789";
    enum { LETTER_COUNT = sizeof letters - 1, INITIAL_COUNT = LETTER_COUNT - 10 };
    Buffer name = {.arena = m->run->module->arena};
    do {
        uint32_t number = m->names_tried++;
        name.size = 0;
        put_byte(&name, letters[number % INITIAL_COUNT]);
        for (number /= INITIAL_COUNT; number-- > 0; number /= LETTER_COUNT)
            put_byte(&name, letters[number % LETTER_COUNT]);
    } while (is_reserved(buffer_text(&name)));
    return buffer_bytes(&name);
}

/* cJSON cannot hold a name that has a zero in it. */
static void put_json_string(Buffer *json, Bytes text, const char *after)
{
    put_byte(json, '"');
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] < ' ' || text.data[i] == '"' || text.data[i] == '\\')
            put_format(json, "\\u%04x", text.data[i]);
        else
            put_byte(json, text.data[i]);
    put_format(json, "\"%s", after);
}

static void print_json(Minifier *m, const char *text)
{
    if (!m->prints_lines)
        put_text(m->run->output, text);
    m->is_first_entry = true;
}

static void print_entry(Minifier *m, const Import *import, Bytes old, Bytes new)
{
    Buffer *output = m->run->output;
    if (m->prints_lines) {
        put_escaped(output, old);
        put_format(output, " => %s\n", (const char *)new.data);
        return;
    }
    put_text(output, m->is_first_entry ? "\n  [" : ",\n  [");
    m->is_first_entry = false;
    if (import)
        put_json_string(output, import->module, ", ");
    put_json_string(output, old, ", ");
    put_json_string(output, new, "]");
}

/* A line has no place for the module, so there a name stands for itself wherever it occurs. */
static Bytes key_of(Minifier *m, const Import *import, Bytes name)
{
    if (m->prints_lines)
        return name;
    Buffer key = {.arena = m->run->arena};
    put_byte(&key, import != NULL);
    put_sized(&key, import ? import->module : (Bytes){0});
    put_bytes(&key, name);
    return buffer_bytes(&key);
}

/* `import` is null for an export. */
static Bytes short_name(Minifier *m, const Import *import, Bytes name)
{
    uint32_t *place = name_map_at(m->run->arena, &m->known, key_of(m, import, name));
    if (*place == NO_ID) {
        *place = m->names.count;
        Bytes new = next_name(m);
        VEC_PUSH(m->run->arena, m->names, new);
        print_entry(m, import, name, new);
    }
    m->run->counters[0]++;
    return m->names.items[*place];
}

/* Two such imports would come out as one. */
static void refuse_namesakes(ModuleRun *run)
{
    const Module *module = run->module;
    NameMap firsts = {0};
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *import = &module->imports.items[i];
        if (item_at(module, import->space, import->id)->removed)
            continue;
        uint32_t *first = name_map_at(run->arena, &firsts, import->field);
        *first = MIN(*first, i);
        if (bytes_equal(module->imports.items[*first].module, import->module))
            continue;
        Buffer name = {.arena = run->arena};
        put_quoted(&name, import->field);
        fail(run->arena->context, FAIL_USAGE,
             "%s is imported from two modules, which a mapping of lines cannot tell apart",
             buffer_text(&name));
    }
}

static bool minify(ModuleRun *run, Reach reach)
{
    Module *module = run->module;
    Minifier m = {run, .prints_lines = run->argument && strcmp(run->argument, "lines") == 0};
    if (m.prints_lines && reach == EVERYTHING)
        refuse_namesakes(run);

    print_json(&m, "{\n \"imports\": [");
    VEC_FOR (Import, import, module->imports) {
        bool is_from_glue =
            bytes_are(import->module, "env") || bytes_start_with(import->module, "wasi_");
        if (item_at(module, import->space, import->id)->removed
            || !(is_from_glue || reach == EVERYTHING))
            continue;
        import->field = short_name(&m, import, import->field);
        if (reach == EVERYTHING)
            import->module = bytes_of("a");
    }
    print_json(&m, "\n ],\n \"exports\": [");
    if (reach != IMPORTS)
        VEC_FOR (Export, export, module->exports)
            export->name = short_name(&m, NULL, export->name);
    print_json(&m, "\n ]\n}\n");
    return m.names.count != 0;
}

static bool minify_imports(ModuleRun *run)
{
    return minify(run, IMPORTS);
}

static bool minify_imports_and_exports(ModuleRun *run)
{
    return minify(run, IMPORTS_AND_EXPORTS);
}

static bool minify_everything(ModuleRun *run)
{
    return minify(run, EVERYTHING);
}

const Pass minify_imports_pass = {
    .name = "minify-imports",
    .summary = "shorten the names of imports from env and wasi_*",
    .run_module = minify_imports,
    .counters = {"renamed"},
    .traits = PASS_TRANSFORMS | PASS_CHANGES_NAMES | PASS_IGNORES_BODIES,
};

const Pass minify_imports_and_exports_pass = {
    .name = "minify-imports-and-exports",
    .summary = "shorten those, and the names of exports",
    .run_module = minify_imports_and_exports,
    .counters = {"renamed"},
    .traits = PASS_TRANSFORMS | PASS_CHANGES_NAMES | PASS_IGNORES_BODIES,
};

const Pass minify_imports_and_exports_and_modules_pass = {
    .name = "minify-imports-and-exports-and-modules",
    .summary = "shorten all names, and import from module \"a\"",
    .run_module = minify_everything,
    .counters = {"renamed"},
    .traits = PASS_TRANSFORMS | PASS_CHANGES_NAMES | PASS_IGNORES_BODIES,
};
