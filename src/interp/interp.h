/* The reference interpreter: a store of live objects, instances linked in it, and calls.
 *
 * It runs valid modules, keeps its own stack, and stops at the store's limits, so no module can
 * hang it or crash it. A store belongs to the thread that owns its arena. Modules are only read,
 * and must outlive the store. What the checker needs besides is in interp/watch.h. */
#ifndef WOPT_INTERP_INTERP_H
#define WOPT_INTERP_INTERP_H

#include "ir/arith.h"
#include "ir/module.h"

typedef struct Store Store;
typedef struct Instance Instance;
typedef struct Code Code;
typedef struct Call Call;

/* Values. A reference has its kind and a 32-bit payload in `low`, so null is all zeros, like every
 * other default. Converting between `any` and `extern` leaves a value as it is. */
typedef Number Value;

typedef enum RefKind {
    KIND_NULL,
    KIND_I31,  /* the payload is its 31 bits */
    KIND_HOST, /* the payload is the host's to choose, as in `ref.extern 1` */
    KIND_FUNC, /* from here on, the payload is a number within the store */
    KIND_STRUCT,
    KIND_ARRAY,
    KIND_EXN,
    KIND_CONT,
} RefKind;

static inline Value make_ref(RefKind kind, uint32_t payload)
{
    return (Value){(uint64_t)kind << 32 | payload, 0};
}

static inline RefKind ref_kind(Value ref)
{
    return (RefKind)(ref.low >> 32);
}

static inline uint32_t ref_payload(Value ref)
{
    return (uint32_t)ref.low;
}

/* How a call or an instantiation ended. `store->cause` says more about all but the first. */
typedef enum Outcome {
    OUTCOME_RETURNED,
    OUTCOME_TRAPPED,
    OUTCOME_THREW,      /* `store->thrown` is the exception */
    OUTCOME_SUSPENDED,  /* with no handler for the tag */
    OUTCOME_UNLINKABLE, /* an import is missing or does not match */
    OUTCOME_EXITED,     /* a host function ended the run */
    OUTCOME_OUT_OF_STACK,
    OUTCOME_OUT_OF_MEMORY,
    OUTCOME_OUT_OF_FUEL,
    OUTCOME_DEADLOCKED, /* every call waits, with no timeout */
} Outcome;

/* "returned", "trapped", "ran out of fuel" and so on. */
const char *outcome_text(Outcome outcome);

/* Live items. Their types are in terms of the store's `types`. */

typedef struct LiveFunction LiveFunction;

/* Fills in `results`, or sets `store->cause` and gives another outcome. It must not start a call.
 */
typedef Outcome HostFunction(Store *store, const LiveFunction *callee, const Value *arguments,
                             Value *results);

struct LiveFunction {
    TypeId type;
    Value ref;
    HostFunction *host; /* if set, it runs in place of any code */
    void *host_data;
    Instance *instance; /* with `id`, where it is defined; null for the host's */
    FuncId id;
    const Code *code; /* prepared at the first call */
};

typedef struct LiveTable {
    Limits limits; /* `min` is the current size */
    Type type;
    Value *entries;
    uint64_t capacity;
    uint32_t number; /* within the store */
} LiveTable;

typedef struct LiveMemory {
    Limits limits; /* `min` is the current size, in pages */
    bool is_shared;
    uint8_t page_shift;
    uint32_t number; /* within the store */
    uint8_t *data;   /* moves when the memory grows */
    uint64_t size;   /* bytes at `data`; none if a watcher holds the contents */
    uint64_t capacity;
} LiveMemory;

typedef struct LiveGlobal {
    Type type;
    bool is_mutable;
    bool is_watched;
    uint32_t number;
    Value value;
} LiveGlobal;

typedef struct LiveTag {
    TypeId type;
    uint32_t number;
} LiveTag;

/* What is imported or exported. All zeros is a missing one. */
typedef struct Extern {
    Space space;
    union {
        void *item;
        LiveFunction *function;
        LiveTable *table;
        LiveMemory *memory;
        LiveGlobal *global;
        LiveTag *tag;
    };
} Extern;

/* The store. */

typedef struct StoreLimits {
    int64_t fuel;        /* about one for each instruction; see `store->fuel` */
    uint32_t call_depth; /* in frames */
    uint64_t bytes;      /* of memories, tables, objects and stacks; objects are never collected */
} StoreLimits;

#define DEFAULT_STORE_LIMITS ((StoreLimits){INT64_MAX, 100000, UINT64_C(5) << 30})

typedef struct StoreState StoreState;

struct Store {
    Arena *arena;
    TypeStore types; /* of all its modules, so that equivalent types have one canonical id */
    StoreLimits limits;
    int64_t fuel; /* what is left; the owner may refill it between calls */

    const char *cause; /* of the latest outcome: a text that lasts as long as the store */
    Value thrown;

    /* Set when a result was one of several that the specification allows: an ARITH_FREE one, or a
     * `grow` that failed at the store's own limit. Only the owner clears it. */
    bool made_choice;

    const struct Watcher *watcher; /* optional; set it before making any memory */
    StoreState *state;
};

/* `seed` decides how calls that run side by side take turns. */
Store *store_new(Arena *arena, StoreLimits limits, uint64_t seed);

/* Items for the host to supply. For a function's or a tag's type, see `types_add_signature`. A
 * table or memory that is past the store's limit comes back missing. */
Extern host_function(Store *store, TypeId type, HostFunction *host, void *host_data);
Extern host_table(Store *store, Limits limits, Type type, Value fill);
Extern host_memory(Store *store, Limits limits, bool is_shared, uint8_t page_shift);
Extern host_global(Store *store, Type type, bool is_mutable, Value value);
Extern host_tag(Store *store, TypeId type);

/* `type` is a reference type of the store. */
bool ref_has_type(const Store *store, Value ref, Type type);

/* For messages, as a script would have it: `i32.const 7`, `ref.null`, `ref.struct`. */
void put_value_text(Buffer *buffer, Type type, Value value);

/* Instances. Each array is indexed by the module's ids. */
struct Instance {
    Store *store;
    const Module *module;
    TypeId *types; /* the store's id for each */
    LiveFunction **functions;
    LiveTable **tables;
    LiveMemory **memories;
    LiveGlobal **globals;
    LiveTag **tags;
    struct LiveElem *elems;
    Bytes *datas;
};

/* An instance that so far has only its types, which the host may need to make its imports. */
Instance *instance_new(Store *store, const Module *module);

/* Links it, applies its active segments and runs its start function. `imports` has one entry for
 * each of the module's. What it did to its imports before a failure stays done. */
Outcome instantiate(Instance *instance, const Extern *imports);

Extern instance_item(const Instance *instance, Space space, uint32_t id);
Extern instance_export(const Instance *instance, Bytes name);

/* A value type of the module, in the store's terms. */
static inline Type instance_type(const Instance *instance, Type type)
{
    TypeId id = type_id_in(type);
    return id == NO_TYPE_ID ? type : type_with_id(type, instance->types[id]);
}

static inline const TypeDef *live_signature(const Store *store, const LiveFunction *function)
{
    return type_def(&store->types, function->type);
}

/* Calls. The arguments must have the types of the function's parameters. */

Outcome call_function(Store *store, LiveFunction *function, const Value *arguments, Value *results);

/* The threads of a script are calls that run side by side. Whenever the store runs, all that are
 * started take turns, and `memory.atomic.wait` and `notify` work between them. Time is counted in
 * fuel, so a seed always gives the same run.
 *
 * `call_start` runs nothing yet; `results` must last until the call is finished. */
Call *call_start(Store *store, LiveFunction *function, const Value *arguments, Value *results);

/* Runs until some started call has ended, and returns it; null if none is left. */
Call *call_await_any(Store *store);

/* Runs until `call` has ended, if it has not, and disposes of it. Sets `cause` and `thrown`. */
Outcome call_finish(Store *store, Call *call);

#endif
