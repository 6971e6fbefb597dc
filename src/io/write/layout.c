/* The order of the sections in the file. */
#include "io/write/writer.h"

void lay_out_sections(Writer *w)
{
    for (uint32_t i = 0; i < SECTION_ID_COUNT; i++) {
        SectionId id = section_order[i];
        if (rope_size(&w->payloads[id]))
            VEC_PUSH(w->arena, w->sections, (Section){.id = id, .payload = w->payloads[id]});
    }
    Rope names = writes_names(w) ? write_name_section(w) : rope_new(w->arena);
    if (rope_size(&names))
        VEC_PUSH(w->arena, w->sections, (Section){SECTION_CUSTOM, bytes_of("name"), names});
}
