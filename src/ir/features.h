/* The proposals that a module may use, one bit each. */
#ifndef WOPT_IR_FEATURES_H
#define WOPT_IR_FEATURES_H

#include "support/base.h"

typedef uint32_t Features;

enum {
    FEATURE_MVP = 0,
    FEATURE_MUTABLE_GLOBALS = 1 << 0,
    FEATURE_SIGN_EXT = 1 << 1,
    FEATURE_SATURATING_TRUNC = 1 << 2,
    FEATURE_MULTIVALUE = 1 << 3,
    FEATURE_BULK_MEMORY = 1 << 4,
    FEATURE_BULK_MEMORY_OPT = 1 << 5, /* just memory.copy and memory.fill */
    FEATURE_REFERENCE_TYPES = 1 << 6,
    FEATURE_CALL_INDIRECT_OVERLONG = 1 << 7,
    FEATURE_SIMD = 1 << 8,
    FEATURE_RELAXED_SIMD = 1 << 9,
    FEATURE_TAIL_CALL = 1 << 10,
    FEATURE_GC = 1 << 11,         /* with typed function references */
    FEATURE_EXCEPTIONS = 1 << 12, /* tags and `throw`, which both styles share */
    FEATURE_EXNREF = 1 << 13,
    FEATURE_LEGACY_EXCEPTIONS = 1 << 14,
    FEATURE_MEMORY64 = 1 << 15,
    FEATURE_MULTIMEMORY = 1 << 16,
    FEATURE_EXTENDED_CONST = 1 << 17,
    FEATURE_THREADS = 1 << 18,
    FEATURE_STACK_SWITCHING = 1 << 19,
    FEATURE_CUSTOM_DESCRIPTORS = 1 << 20,
    FEATURE_CUSTOM_PAGE_SIZES = 1 << 21,
    FEATURE_WIDE_ARITHMETIC = 1 << 22,
    FEATURE_COMPACT_IMPORTS = 1 << 23,

    /* WebAssembly 3.0, with threads and legacy exceptions. */
    FEATURES_STANDARD = FEATURE_STACK_SWITCHING - 1,
    FEATURES_ALL = 2 * FEATURE_COMPACT_IMPORTS - 1,
};

/* What a name stands for, as `--enable-NAME` or the `target_features` section spells it. A known
 * name whose proposal wopt lacks gives no bits; an unknown one gives false. */
bool features_named(Bytes name, Features *features);

/* One feature's name after `--enable-`, and its name in `target_features`. */
const char *feature_flag(Features feature);
const char *feature_section_name(Features feature);

#endif
