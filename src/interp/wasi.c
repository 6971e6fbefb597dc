#include "interp/wasi.h"

enum {
    WASI_SUCCESS = 0,
    WASI_BAD_DESCRIPTOR = 8,
    WASI_FAULT = 21,
    WASI_INVALID = 28,
    WASI_IO = 29,
    WASI_NOT_IMPLEMENTED = 52,
    WASI_CANNOT_SEEK = 70,
};

enum { STREAM_COUNT = 3, CLOCK_COUNT = 4, RIGHT_TO_READ = 1 << 1, RIGHT_TO_WRITE = 1 << 6 };

/* One call in progress. Its first error is the one that it returns. */
typedef struct Request {
    Wasi *wasi;
    const LiveMemory *memory; /* or null */
    const Value *in;
    uint32_t error;
} Request;

static bool require(Request *r, bool condition, uint32_t error)
{
    if (!condition && !r->error)
        r->error = error;
    return !r->error;
}

/* Null after any error. */
static uint8_t *bytes_at(Request *r, uint64_t address, uint64_t size)
{
    bool fits = r->memory && r->memory->data && address + size <= r->memory->size;
    return require(r, fits, WASI_FAULT) && fits ? r->memory->data + address : NULL;
}

static void store_bytes(Request *r, uint64_t address, const void *bytes, size_t size)
{
    uint8_t *place = bytes_at(r, address, size);
    if (place)
        memcpy(place, bytes, size);
}

static void store_word(Request *r, uint64_t address, uint64_t word)
{
    store_bytes(r, address, &word, sizeof(uint32_t));
}

static void measure_strings(Request *r, char *const *strings)
{
    uint64_t count = 0, size = 0;
    for (; strings[count]; count++)
        size += strlen(strings[count]) + 1;
    store_word(r, r->in[0].low, count);
    store_word(r, r->in[1].low, size);
}

static void copy_strings(Request *r, char *const *strings)
{
    uint64_t at = r->in[1].low;
    for (uint64_t i = 0; strings[i]; at += strlen(strings[i++]) + 1) {
        store_word(r, r->in[0].low + i * sizeof(uint32_t), at);
        store_bytes(r, at, strings[i], strlen(strings[i]) + 1);
    }
}

static void args_sizes_get(Request *r)
{
    measure_strings(r, r->wasi->arguments);
}

static void args_get(Request *r)
{
    copy_strings(r, r->wasi->arguments);
}

static void environ_sizes_get(Request *r)
{
    measure_strings(r, r->wasi->environment);
}

static void environ_get(Request *r)
{
    copy_strings(r, r->wasi->environment);
}

static void clock_res_get(Request *r)
{
    require(r, r->in[0].low < CLOCK_COUNT, WASI_INVALID);
    store_bytes(r, r->in[1].low, &(uint64_t){1}, sizeof(uint64_t));
}

static void clock_time_get(Request *r)
{
    uint64_t now = r->wasi->read_clock(r->in[0].low == 0);
    require(r, r->in[0].low < CLOCK_COUNT, WASI_INVALID);
    store_bytes(r, r->in[2].low, &now, sizeof now);
}

static void random_get(Request *r)
{
    uint8_t *bytes = bytes_at(r, r->in[0].low, r->in[1].low);
    require(r, bytes && r->wasi->fill_random(bytes, r->in[1].low), WASI_IO);
}

/* Reading stops at the first buffer that gets anything, since another read might block. */
static void transfer_bytes(Request *r, bool reads)
{
    uint32_t stream = (uint32_t)r->in[0].low;
    require(r, stream < STREAM_COUNT && reads == (stream == 0), WASI_BAD_DESCRIPTOR);
    uint32_t span[2];
    const uint8_t *spans = bytes_at(r, r->in[1].low, r->in[2].low * sizeof span);
    uint64_t total = 0;
    for (uint64_t i = 0; spans && i < r->in[2].low && !r->error && !(reads && total); i++) {
        memcpy(span, spans + i * sizeof span, sizeof span);
        size_t size = span[1];
        uint8_t *bytes = bytes_at(r, span[0], size);
        if (bytes && size)
            require(r,
                    reads ? r->wasi->read_input(bytes, &size)
                          : r->wasi->write_output(stream, (Bytes){bytes, size}),
                    WASI_IO);
        total += size;
    }
    store_word(r, r->in[3].low, total);
}

static void fd_read(Request *r)
{
    transfer_bytes(r, true);
}

static void fd_write(Request *r)
{
    transfer_bytes(r, false);
}

static void fd_close(Request *r)
{
    require(r, r->in[0].low < STREAM_COUNT, WASI_BAD_DESCRIPTOR);
}

static void fd_seek(Request *r)
{
    require(r, false, r->in[0].low < STREAM_COUNT ? WASI_CANNOT_SEEK : WASI_BAD_DESCRIPTOR);
}

/* A stream is of no known kind, so that a program does not take it for a terminal. */
static void fd_fdstat_get(Request *r)
{
    uint64_t status[] = {0, r->in[0].low == 0 ? RIGHT_TO_READ : RIGHT_TO_WRITE, 0};
    require(r, r->in[0].low < STREAM_COUNT, WASI_BAD_DESCRIPTOR);
    store_bytes(r, r->in[1].low, status, sizeof status);
}

/* This is how a program learns that it was given no directory. */
static void fd_prestat_get(Request *r)
{
    r->error = WASI_BAD_DESCRIPTOR;
}

/* In `params`, i is an i32 and I an i64. Each of these returns an i32. */
static const struct {
    const char *name, *params;
    void (*serve)(Request *);
} services[] = {
#define SERVICE(name, params)                                                                      \
    {                                                                                              \
#name, params, name                                                                        \
    }
    SERVICE(args_sizes_get, "ii"), SERVICE(args_get, "ii"),      SERVICE(environ_sizes_get, "ii"),
    SERVICE(environ_get, "ii"),    SERVICE(clock_res_get, "ii"), SERVICE(clock_time_get, "iIi"),
    SERVICE(random_get, "ii"),     SERVICE(fd_read, "iiii"),     SERVICE(fd_write, "iiii"),
    SERVICE(fd_close, "i"),        SERVICE(fd_seek, "iIii"),     SERVICE(fd_fdstat_get, "ii"),
    SERVICE(fd_prestat_get, "ii"),
};

typedef struct Binding {
    Wasi *wasi;
    void (*serve)(Request *); /* or null */
} Binding;

static Outcome serve_call(Store *store, const LiveFunction *callee, const Value *arguments,
                          Value *results)
{
    (void)store;
    const Binding *binding = callee->host_data;
    Extern memory = instance_export(binding->wasi->instance, bytes_of("memory"));
    Request r = {binding->wasi, memory.space == SPACE_MEMORY ? memory.memory : NULL, arguments, 0};
    if (binding->serve)
        binding->serve(&r);
    results[0].low = binding->serve ? r.error : WASI_NOT_IMPLEMENTED;
    return OUTCOME_RETURNED;
}

static Outcome proc_exit(Store *store, const LiveFunction *callee, const Value *arguments,
                         Value *results)
{
    (void)results;
    ((Wasi *)callee->host_data)->exit_code = (uint32_t)arguments[0].low;
    store->cause = "proc_exit";
    return OUTCOME_EXITED;
}

static TypeId signature_of(Store *store, TypeList params, bool has_result)
{
    return types_add_signature(&store->types, params, (TypeList){&(Type){TYPE_I32}, has_result});
}

static Extern bind_function(Wasi *wasi, Bytes name, TypeList params)
{
    Store *store = wasi->instance->store;
    if (bytes_are(name, "proc_exit"))
        return host_function(store, signature_of(store, (TypeList){&(Type){TYPE_I32}, 1}, false),
                             proc_exit, wasi);

    Binding *binding = NEW(store->arena, Binding);
    binding->wasi = wasi;
    for (size_t i = 0; i < COUNT_OF(services); i++) {
        if (!bytes_are(name, services[i].name))
            continue;
        uint32_t count = (uint32_t)strlen(services[i].params);
        Type *types = NEW_UNSET(store->arena, Type, count);
        for (uint32_t k = 0; k < count; k++)
            types[k] = services[i].params[k] == 'I' ? TYPE_I64 : TYPE_I32;
        params = (TypeList){types, count};
        binding->serve = services[i].serve;
    }
    return host_function(store, signature_of(store, params, true), serve_call, binding);
}

Extern *wasi_imports(Wasi *wasi, const Instance *instance)
{
    const Module *module = instance->module;
    Store *store = instance->store;
    Extern *imports = NEW_ARRAY(store->arena, Extern, module->imports.count);
    wasi->instance = instance;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *import = &module->imports.items[i];
        if (import->space != SPACE_FUNC || !bytes_are(import->module, "wasi_snapshot_preview1"))
            continue;
        TypeId type = instance->types[function_at(module, import->id)->type];
        imports[i] = bind_function(wasi, import->field, type_def(&store->types, type)->params);
    }
    return imports;
}
