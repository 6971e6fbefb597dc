/* Every limit on the size of a module. docs/limits.md lists them too.
 *
 * ENGINE_* is what engines load: input within these gives output within them. LIMIT_* is what wopt
 * reads, which is more, because a producer may count on the optimizer to get it under the first.
 * Past one of those, reading fails with FAIL_LIMIT. Whatever has no LIMIT_* here, such as nesting
 * or the length of a list, is bounded by the bytes that it takes to spell. */
#ifndef WOPT_VALIDATE_LIMITS_H
#define WOPT_VALIDATE_LIMITS_H

enum {
    ENGINE_MODULE_SIZE = 1 << 30,
    ENGINE_BODY_SIZE = 7654321, /* with the local declarations */
    ENGINE_LOCALS = 50000,      /* with the parameters */
    ENGINE_PARAMS = 1000,
    ENGINE_RESULTS = 1000,
    ENGINE_PORTABLE_PARAMS = 255,    /* for engines on the JVM; no new function has more */
    ENGINE_BR_TABLE_TARGETS = 65520, /* besides the default */
    ENGINE_HANDLERS = 10000,         /* of one `try_table` */
    ENGINE_ARRAY_NEW_FIXED = 10000,

    ENGINE_TYPES = 1000000,
    ENGINE_FUNCTIONS = 1000000,
    ENGINE_GLOBALS = 1000000,
    ENGINE_TAGS = 1000000,
    ENGINE_IMPORTS = 100000,
    ENGINE_EXPORTS = 100000,
    ENGINE_TABLES = 100,
    ENGINE_MEMORIES = 100,
    ENGINE_DATA_SEGMENTS = 100000,
    ENGINE_ELEM_SEGMENTS = 100000,
    ENGINE_ELEM_ENTRIES = 10000000, /* of one segment */
    ENGINE_STRUCT_FIELDS = 10000,
    ENGINE_SUBTYPE_DEPTH = 63,
    ENGINE_NAME_SIZE = 100000,
};

enum {
    LIMIT_MODULE_SIZE = 1 << 30, /* an `Origin` has 30 bits for an offset */
    LIMIT_MEMORIES = 65535,      /* an `Instr` has 16 bits for one */
    LIMIT_ELEM_ENTRIES = 16000000,

    /* Of each kind, and of imports, exports and custom sections. Where the excess shows only at the
     * last item, twice as many would take more than 1 GiB to refuse. */
    LIMIT_ITEMS = 2000000,

    /* Two bytes of code can cost this much work or memory. */
    LIMIT_LOCALS = 500000,
    LIMIT_PARAMS = 10000, /* and as many results */
    LIMIT_STRUCT_FIELDS = 100000,
    LIMIT_SUBTYPE_DEPTH = 1023,
    LIMIT_STACK_HEIGHT = 1 << 22, /* where a call or block has just left several values */
    LIMIT_TUPLE_VALUES = 500000,  /* that lifting puts in locals, beyond one per instruction */
};

#endif
