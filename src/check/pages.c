#include "check/pages.h"

#include "check/trace.h"

enum { PAGE_BYTES = 1024, PAGE_FUEL = 64 };

struct Page {
    uint32_t memory;
    bool is_dirty;
    uint64_t position;
    uint64_t digest; /* its share of the memory's: none while it is all zeros */
    uint8_t bytes[PAGE_BYTES];
};

static Page *find_page(Pages *pages, const LiveMemory *memory, uint64_t address, bool adds)
{
    Arena *arena = pages->store->arena;
    uint64_t position = address / PAGE_BYTES;
    Page *page = pages->latest;
    if (page && page->position == position && page->memory == memory->number)
        return page;

    uint64_t key = (uint64_t)memory->number << WATCHED_ADDRESS_BITS | position;
    uint32_t index = int_map_get(&pages->index, key);
    if (index != NO_ID)
        return pages->latest = pages->all.items[index];
    if (!adds)
        return NULL;
    page = NEW(arena, Page);
    page->memory = memory->number;
    page->position = position;
    *int_map_at(arena, &pages->index, key) = pages->all.count;
    VEC_PUSH(arena, pages->all, page);
    pages->store->fuel -= PAGE_FUEL;
    return page;
}

void pages_read(Pages *pages, const LiveMemory *from, uint64_t address, uint8_t *bytes, size_t size)
{
    for (size_t done = 0, count; done < size; done += count) {
        uint64_t offset = (address + done) % PAGE_BYTES;
        const Page *page = find_page(pages, from, address + done, false);
        count = MIN(size - done, PAGE_BYTES - offset);
        if (page)
            memcpy(bytes + done, page->bytes + offset, count);
        else
            memset(bytes + done, 0, count);
    }
}

void pages_write(Pages *pages, const LiveMemory *to, uint64_t address, Bytes bytes)
{
    for (size_t done = 0, count; done < bytes.size; done += count) {
        uint64_t offset = (address + done) % PAGE_BYTES;
        Page *page = find_page(pages, to, address + done, true);
        count = MIN(bytes.size - done, PAGE_BYTES - offset);
        memcpy(page->bytes + offset, bytes.data + done, count);
        if (!page->is_dirty)
            VEC_PUSH(pages->store->arena, pages->dirty, page);
        page->is_dirty = true;
    }
}

static uint64_t *digest_of(Pages *pages, uint32_t memory)
{
    while (pages->digests.count <= memory)
        VEC_PUSH(pages->store->arena, pages->digests, 0);
    return &pages->digests.items[memory];
}

uint64_t pages_digest(Pages *pages, const LiveMemory *memory)
{
    static const uint8_t zeros[PAGE_BYTES];
    while (pages->dirty.count > 0) {
        Page *page = VEC_POP(pages->dirty);
        uint64_t digest = memcmp(page->bytes, zeros, PAGE_BYTES) == 0
                              ? 0
                              : digest_mix(page->position, hash_bytes(page->bytes, PAGE_BYTES));
        *digest_of(pages, page->memory) += digest - page->digest;
        page->digest = digest;
        page->is_dirty = false;
    }
    return digest_mix(*digest_of(pages, memory->number), memory->limits.min);
}
