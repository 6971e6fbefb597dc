/* S-expressions, and their layout in lines.
 *
 * A form is a head, which is text, and children. It is built from the leaves up: append the head to
 * `text`, call `form_new`, then give it its finished children. A form that fits in the line stands
 * on it; any other has each child on a line of its own. */
#ifndef WOPT_IO_TEXT_PRINT_FORMS_H
#define WOPT_IO_TEXT_PRINT_FORMS_H

#include "support/buffer.h"
#include "support/vec.h"

typedef enum FormId { NO_FORM = NO_ID } FormId;

enum {
    LAYOUT_PLAIN = 0,
    LAYOUT_ATOM = 1,  /* it has no closing parenthesis */
    LAYOUT_FILLS = 2, /* it stays on the line of what comes before it, if it fits there */
    LAYOUT_TALL = 4,  /* its children are on lines of their own, however short they are */
};

typedef struct Form {
    size_t head_start;
    uint32_t head_size;
    uint16_t width; /* on one line, or more than any line has */
    uint16_t layout;
    FormId parent, first, last, next;
} Form;

/* Starts out as `(Forms){.text.arena = arena}`. */
typedef struct Forms {
    Buffer text;
    size_t next_head;
    VEC(Form) items;
} Forms;

FormId form_new(Forms *forms, uint16_t layout);
void form_adopt(Forms *forms, FormId parent, FormId child);

/* Lets a finished form stay on the line of what comes before it. */
static inline FormId form_filling(Forms *forms, FormId form)
{
    forms->items.items[form].layout |= LAYOUT_FILLS;
    return form;
}

/* Prints a form one level deep, starting a new line, and then forgets every form. */
void forms_flush(Forms *forms, FormId root, Buffer *out);

#endif
