/* The contents of watched memories, a page at a time, with digests that follow the changes. */
#ifndef WOPT_CHECK_PAGES_H
#define WOPT_CHECK_PAGES_H

#include "interp/interp.h"

typedef struct Page Page;

/* Starts out as `(Pages){.store = store}`. All bytes are zero until they are written. */
typedef struct Pages {
    Store *store; /* a page costs fuel, which bounds their number */
    IntMap index;
    VEC(Page *) all;
    VEC(Page *) dirty;
    Page *latest;
    VEC(uint64_t) digests; /* by the memory's number */
} Pages;

void pages_read(Pages *pages, const LiveMemory *from, uint64_t address, uint8_t *bytes,
                size_t size);
void pages_write(Pages *pages, const LiveMemory *to, uint64_t address, Bytes bytes);

/* Of the size and the contents. */
uint64_t pages_digest(Pages *pages, const LiveMemory *memory);

#endif
