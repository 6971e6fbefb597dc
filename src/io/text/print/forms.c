#include "io/text/print/forms.h"

enum {
    LINE_WIDTH = 100,
    TOO_WIDE = LINE_WIDTH + 1,
    INDENT_WIDTH = 2,
    DEEPEST_INDENT = 30, /* so that the text stays linear in the code, however deep it nests */
};

FormId form_new(Forms *forms, uint16_t layout)
{
    size_t size = forms->text.size - forms->next_head;
    size_t width = size + !(layout & LAYOUT_ATOM);
    VEC_PUSH(forms->text.arena, forms->items,
             (Form){forms->next_head, (uint32_t)size, (uint16_t)MIN(width, TOO_WIDE), layout,
                    NO_FORM, NO_FORM, NO_FORM, NO_FORM});
    forms->next_head = forms->text.size;
    return forms->items.count - 1;
}

void form_adopt(Forms *forms, FormId parent, FormId child)
{
    Form *all = forms->items.items;
    Form *form = &all[parent];
    all[child].parent = parent;
    *(form->last == NO_FORM ? &form->first : &all[form->last].next) = child;
    form->last = child;
    uint32_t width = form->layout & LAYOUT_TALL ? TOO_WIDE : form->width + 1U + all[child].width;
    form->width = (uint16_t)MIN(width, TOO_WIDE);
}

typedef struct Typesetter {
    Buffer *out;
    size_t line_start;
    uint32_t depth;
    FormId flat;    /* the outermost open form that stands on one line */
    bool may_share; /* the line holds nothing of a form that was broken and closed */
} Typesetter;

static bool fits(const Typesetter *t, size_t width)
{
    return t->out->size - t->line_start + width <= LINE_WIDTH;
}

static void make_room_for(Typesetter *t, const Form *form)
{
    bool fills = form->layout & LAYOUT_FILLS && t->may_share && fits(t, form->width + 1U);
    if (t->flat != NO_FORM || fills) {
        put_byte(t->out, ' ');
        return;
    }
    put_byte(t->out, '\n');
    t->line_start = t->out->size;
    for (uint32_t i = 0; i < INDENT_WIDTH * MIN(t->depth, DEEPEST_INDENT); i++)
        put_byte(t->out, ' ');
}

/* Closes `id` and those that it is last in, and returns the form that comes next. */
static FormId close_forms(Typesetter *t, const Form *all, FormId id)
{
    for (; id != NO_FORM; id = all[id].parent, t->depth--) {
        if (!(all[id].layout & LAYOUT_ATOM))
            put_byte(t->out, ')');
        t->may_share = t->flat != NO_FORM;
        if (t->flat == id)
            t->flat = NO_FORM;
        if (all[id].next != NO_FORM)
            return all[id].next;
    }
    return NO_FORM;
}

void forms_flush(Forms *forms, FormId root, Buffer *out)
{
    const Form *all = forms->items.items;
    Typesetter t = {.out = out, .depth = 1, .flat = NO_FORM};
    for (FormId id = root; id != NO_FORM;) {
        const Form *form = &all[id];
        make_room_for(&t, form);
        if (t.flat == NO_FORM && fits(&t, form->width))
            t.flat = id;
        put_bytes(out, (Bytes){forms->text.data + form->head_start, form->head_size});
        t.may_share = true;
        t.depth += form->first != NO_FORM;
        id = form->first != NO_FORM ? form->first : close_forms(&t, all, id);
    }
    forms->text.size = forms->next_head = 0;
    forms->items.count = 0;
}
