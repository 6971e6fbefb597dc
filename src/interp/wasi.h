/* Enough of WASI preview 1 for a command: arguments, environment, the standard streams, clocks,
 * random bytes and exit. Every other function returns an error code, so no file can be reached. */
#ifndef WOPT_INTERP_WASI_H
#define WOPT_INTERP_WASI_H

#include "interp/interp.h"

/* The caller sets all but the last two. Each call that can fail says whether it succeeded. */
typedef struct Wasi {
    char *const *arguments, *const *environment;        /* each ends with null */
    bool (*read_input)(uint8_t *bytes, size_t *size);   /* lowers `*size` to what it got */
    bool (*write_output)(uint32_t stream, Bytes bytes); /* stream 1 or 2 */
    bool (*fill_random)(uint8_t *bytes, size_t size);
    uint64_t (*read_clock)(bool is_calendar); /* in nanoseconds */

    const Instance *instance;
    uint32_t exit_code; /* after OUTCOME_EXITED */
} Wasi;

/* For `instantiate`. What is not from WASI is missing. */
Extern *wasi_imports(Wasi *wasi, const Instance *instance);

#endif
