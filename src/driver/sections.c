#include "driver/sections.h"

#include "io/codes.h"
#include "ir/module.h"
#include "support/utf8.h"

/* The binary is known to be well formed, so nothing here needs a check. */
static Bytes take_sized(const uint8_t **at)
{
    size_t size = 0;
    uint8_t byte = 0x80;
    for (uint32_t shift = 0; byte & 0x80; shift += 7) {
        byte = *(*at)++;
        size |= (size_t)(byte & 0x7f) << shift;
    }
    *at += size;
    return (Bytes){*at - size, size};
}

static const char *standard_name(uint8_t id, bool is_component)
{
    static const char *const names[SECTION_ID_COUNT] = {
        "custom", "type",  "import",  "function", "table", "memory",     "global",
        "export", "start", "element", "code",     "data",  "data_count", "tag"};
    enum { COMPONENT_CORE_MODULE = 1, COMPONENT_NESTED = 4 };
    if (!is_component)
        return names[id];
    return id == COMPONENT_CORE_MODULE ? "core_module"
           : id == COMPONENT_NESTED    ? "component"
                                       : "other";
}

static Bytes custom_name(Arena *arena, Bytes payload)
{
    Buffer name = {.arena = arena};
    put_text(&name, "custom:");
    put_escaped(&name, take_sized(&payload.data));
    return bytes_of(buffer_text(&name));
}

NameMap section_sizes(Arena *arena, Bytes binary)
{
    bool is_component = memcmp(binary.data, MODULE_HEADER, HEADER_SIZE) != 0;
    NameMap sizes = {0};
    for (const uint8_t *at = binary.data + HEADER_SIZE; at < binary.data + binary.size;) {
        const uint8_t *start = at++;
        Bytes payload = take_sized(&at);
        Bytes name = *start == SECTION_CUSTOM ? custom_name(arena, payload)
                                              : bytes_of(standard_name(*start, is_component));
        uint32_t *size = name_map_at(arena, &sizes, name);
        *size = (*size == NO_ID ? 0 : *size) + (uint32_t)(at - start);
    }
    return sizes;
}
