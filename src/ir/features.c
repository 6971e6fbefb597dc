#include "ir/features.h"

typedef struct FeatureName {
    const char *flag, *section;
    Features features;
} FeatureName;

/* A name that covers a bit comes after any narrower name for it. */
static const FeatureName feature_names[] = {
    {"mutable-globals", "mutable-globals", FEATURE_MUTABLE_GLOBALS},
    {"sign-ext", "sign-ext", FEATURE_SIGN_EXT},
    {"nontrapping-float-to-int", "nontrapping-fptoint", FEATURE_SATURATING_TRUNC},
    {"multivalue", "multivalue", FEATURE_MULTIVALUE},
    {"bulk-memory-opt", "bulk-memory-opt", FEATURE_BULK_MEMORY_OPT},
    {"bulk-memory", "bulk-memory", FEATURE_BULK_MEMORY | FEATURE_BULK_MEMORY_OPT},
    {"call-indirect-overlong", "call-indirect-overlong", FEATURE_CALL_INDIRECT_OVERLONG},
    {"reference-types", "reference-types",
     FEATURE_REFERENCE_TYPES | FEATURE_CALL_INDIRECT_OVERLONG},
    {"simd", "simd128", FEATURE_SIMD},
    {"relaxed-simd", "relaxed-simd", FEATURE_RELAXED_SIMD},
    {"tail-call", "tail-call", FEATURE_TAIL_CALL},
    {"gc", "gc", FEATURE_GC},
    {"exception-handling", "exception-handling",
     FEATURE_EXCEPTIONS | FEATURE_EXNREF | FEATURE_LEGACY_EXCEPTIONS},
    {"memory64", "memory64", FEATURE_MEMORY64},
    {"multimemory", "multimemory", FEATURE_MULTIMEMORY},
    {"extended-const", "extended-const", FEATURE_EXTENDED_CONST},
    {"threads", "atomics", FEATURE_THREADS},
    {"stack-switching", "stack-switching", FEATURE_STACK_SWITCHING},
    {"custom-descriptors", "custom-descriptors", FEATURE_CUSTOM_DESCRIPTORS},
    {"custom-page-sizes", "custom-page-sizes", FEATURE_CUSTOM_PAGE_SIZES},
    {"wide-arithmetic", "wide-arithmetic", FEATURE_WIDE_ARITHMETIC},
    {"compact-imports", "compact-imports", FEATURE_COMPACT_IMPORTS},

    /* Older spellings. `shared-mem` is a linker's note, and wasm-opt ignores the typed references
     * flag, so neither turns anything on. */
    {"multi-memory", "multi-memories", FEATURE_MULTIMEMORY},
    {"typed-continuations", "typed-continuations", FEATURE_STACK_SWITCHING},
    {"compact-import-section", "compact-import-section", FEATURE_COMPACT_IMPORTS},
    {"typed-function-references", "shared-mem", FEATURE_MVP},

    /* Proposals that wopt lacks. */
    {"strings", "strings", FEATURE_MVP},
    {"shared-everything", "shared-everything", FEATURE_MVP},
    {"fp16", "half-precision", FEATURE_MVP},
    {"multibyte", "multibyte", FEATURE_MVP},
    {"relaxed-atomics", "relaxed-atomics", FEATURE_MVP},
    {"acquire-release-atomics", "acquire-release-atomics", FEATURE_MVP},
};

bool features_named(Bytes name, Features *features)
{
    for (size_t i = 0; i < COUNT_OF(feature_names); i++) {
        if (bytes_are(name, feature_names[i].flag) || bytes_are(name, feature_names[i].section)) {
            *features = feature_names[i].features;
            return true;
        }
    }
    return false;
}

static const FeatureName *name_of(Features feature)
{
    assert(feature & FEATURES_ALL);
    const FeatureName *name = feature_names;
    while (!(name->features & feature))
        name++;
    return name;
}

const char *feature_flag(Features feature)
{
    return name_of(feature)->flag;
}

const char *feature_section_name(Features feature)
{
    return name_of(feature)->section;
}
