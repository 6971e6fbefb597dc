#include "driver/report.h"

#include "driver/sections.h"
#include "support/system.h"
#include "support/utf8.h"

#include <cJSON.h>
#include <inttypes.h>

enum { SCHEMA_VERSION = 1 };

/* cJSON allocates outside the arena, so the arena is told to free this. */
typedef struct Report {
    Arena *arena;
    cJSON *root;
    char *text;
} Report;

static void release(void *argument)
{
    Report *report = argument;
    cJSON_Delete(report->root);
    cJSON_free(report->text);
}

static void require_memory(const Report *report, bool succeeded)
{
    if (!succeeded)
        fail(report->arena->context, FAIL_MEMORY, "out of memory");
}

/* With `key` null, `parent` is an array. */
static cJSON *add(const Report *report, cJSON *parent, const char *key, cJSON *item)
{
    /* Keys outlive the tree. Not copying them means that only a null item can make this fail. */
    require_memory(report, key ? cJSON_AddItemToObjectCS(parent, key, item)
                               : cJSON_AddItemToArray(parent, item));
    return item;
}

static void add_count(const Report *report, cJSON *parent, const char *key, uint64_t count)
{
    add(report, parent, key, cJSON_CreateNumber((double)count));
}

static void add_seconds(const Report *report, cJSON *parent, const char *key, uint64_t nanoseconds)
{
    uint64_t microseconds = nanoseconds / 1000;
    add(report, parent, key, cJSON_CreateNumber((double)microseconds / 1e6));
}

/* Names come escaped, but a message may be cut in the middle of a character, which cJSON would
 * pass on. */
static void add_text(const Report *report, cJSON *parent, const char *key, const char *text)
{
    if (text && !is_utf8(bytes_of(text))) {
        Buffer escaped = {.arena = report->arena};
        put_escaped(&escaped, bytes_of(text));
        text = buffer_text(&escaped);
    }
    add(report, parent, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

static void add_texts(const Report *report, const char *key, Strings texts)
{
    cJSON *array = add(report, report->root, key, cJSON_CreateArray());
    VEC_FOR (const char *, text, texts)
        add_text(report, array, NULL, *text);
}

static void add_binary(const Report *report, const char *key, Bytes binary)
{
    cJSON *object = add(report, report->root, key, cJSON_CreateObject());
    add_count(report, object, "bytes", binary.size);
    add_text(report, object, "hash",
             arena_format(report->arena, "%016" PRIx64, hash_bytes(binary.data, binary.size)));
    cJSON *sections = add(report, object, "sections", cJSON_CreateObject());
    NameMap sizes = section_sizes(report->arena, binary);
    VEC_FOR (NameEntry, section, sizes.entries)
        add_count(report, sections, (const char *)section->key.data, section->value);
}

static void add_step(const Report *report, cJSON *array, const Pass *pass, const StepRecord *step)
{
    cJSON *object = add(report, array, NULL, cJSON_CreateObject());
    add_text(report, object, "name", pass->name);
    add_seconds(report, object, "seconds", step->nanoseconds);
    add_seconds(report, object, "gate_seconds", step->gate_nanoseconds);
    add_count(report, object, "functions_changed", step->functions_changed);
    add_count(report, object, "functions_at_budget", step->functions_at_budget);
    add(report, object, "size_change", cJSON_CreateNumber((double)step->size_change));
    cJSON *counters = add(report, object, "counters", cJSON_CreateObject());
    for (size_t i = 0; i < MOST_COUNTERS && pass->counters[i]; i++)
        add_count(report, counters, pass->counters[i], step->counters[i]);
}

static void add_rejections(const Report *report, const Optimized *outcome)
{
    cJSON *array = add(report, report->root, "rejected", cJSON_CreateArray());
    VEC_FOR (Rejected, rejected, outcome->rejected) {
        cJSON *object = add(report, array, NULL, cJSON_CreateObject());
        add_text(report, object, "pass", rejected->pass->name);
        add_text(report, object, "function", rejected->function);
        add_text(report, object, "reason", rejected->reason);
    }
}

static void add_check(const Report *report, const CheckCounts *counts)
{
    cJSON *object = add(report, report->root, "check", cJSON_CreateObject());
    add_count(report, object, "calls_compared", counts->calls_compared);
    add_count(report, object, "calls_inconclusive", counts->calls_inconclusive);
    add_count(report, object, "functions", counts->bodies.functions);
    add_count(report, object, "functions_compared", counts->bodies.functions_compared);
    add_count(report, object, "instructions", counts->bodies.instructions);
    add_count(report, object, "instructions_compared", counts->bodies.instructions_compared);
}

static void add_time(const Report *report, const Options *options, const Optimized *outcome)
{
    uint64_t gate = 0;
    for (uint32_t i = 0; i < options->plan.steps.count; i++)
        gate += outcome->steps[i].gate_nanoseconds;
    uint64_t serial = outcome->nanoseconds - outcome->parallel.wall;
    uint64_t work = serial + outcome->parallel.work;
    uint64_t critical_path = serial + outcome->parallel.critical_path;

    cJSON *object = add(report, report->root, "time", cJSON_CreateObject());
    add_count(report, object, "threads", options->threads);
    add_seconds(report, object, "wall_seconds", outcome->nanoseconds);
    add_seconds(report, object, "work_seconds", work);
    add_seconds(report, object, "gate_seconds", gate);
    add_seconds(report, object, "critical_path_seconds", critical_path);
    uint64_t thousandths = 1000 * critical_path / MAX(work, 1);
    add(report, object, "critical_path_ratio", cJSON_CreateNumber((double)thousandths / 1000));
}

Bytes json_report(Arena *arena, const Options *options, const Optimized *outcome)
{
    Report *report = NEW(arena, Report);
    arena_defer(arena, release, report);
    *report = (Report){arena, cJSON_CreateObject(), NULL};
    require_memory(report, report->root != NULL);

    add_count(report, report->root, "schema", SCHEMA_VERSION);
    add_text(report, report->root, "version", WOPT_VERSION);
    add_binary(report, "input", outcome->input_binary);
    add_binary(report, "output", outcome->output_binary);
    cJSON *passes = add(report, report->root, "passes", cJSON_CreateArray());
    for (uint32_t i = 0; i < options->plan.steps.count; i++)
        if (!options->plan.steps.items[i].skipped)
            add_step(report, passes, options->plan.steps.items[i].pass, &outcome->steps[i]);
    add_rejections(report, outcome);
    add_texts(report, "ignored", options->ignored);
    add_texts(report, "warnings", outcome->warnings);
    add(report, report->root, "fell_back", cJSON_CreateBool(outcome->fell_back));
    if (options->check)
        add_check(report, &outcome->checked);
    add_time(report, options, outcome);
    add_count(report, report->root, "peak_memory_bytes", peak_memory_bytes());

    report->text = cJSON_Print(report->root);
    require_memory(report, report->text != NULL);
    return bytes_of(arena_format(arena, "%s\n", report->text));
}
