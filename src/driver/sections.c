#include "driver/sections.h"

#include "io/codes.h"
#include "io/component.h"
#include "io/cursor.h"
#include "ir/module.h"
#include "support/utf8.h"

static const char *standard_name(uint8_t id, bool in_component)
{
    if (!in_component)
        return section_keyword(id);
    return id == COMPONENT_CORE_MODULE ? "core_module"
           : id == COMPONENT_NESTED    ? "component"
                                       : "other";
}

static Bytes custom_name(Arena *arena, Bytes payload)
{
    ByteCursor in = cursor_over(arena->context, payload, payload);
    Buffer name = {.arena = arena};
    put_text(&name, "custom:");
    put_escaped(&name, take_sized(&in));
    return bytes_of(buffer_text(&name));
}

NameMap section_sizes(Arena *arena, Bytes binary)
{
    ByteCursor in = cursor_over(arena->context, binary, binary);
    bool in_component = is_component(take_bytes(&in, HEADER_SIZE));
    NameMap sizes = {0};
    while (cursor_left(&in) != 0) {
        size_t start = cursor_offset(&in);
        uint8_t id = take_byte(&in);
        Bytes payload = take_sized(&in);
        Bytes name = id == SECTION_CUSTOM ? custom_name(arena, payload)
                                          : bytes_of(standard_name(id, in_component));
        uint32_t *size = name_map_at(arena, &sizes, name);
        *size = (*size == NO_ID ? 0 : *size) + (uint32_t)(cursor_offset(&in) - start);
    }
    return sizes;
}
