/* The one enumerator of references to a module's items. Liveness, renumbering and questions like
 * "is this table ever written?" all go through it, so none of them can forget an opcode. */
#ifndef WOPT_IR_USES_H
#define WOPT_IR_USES_H

#include "ir/module.h"

typedef enum Access {
    ACCESS_READ,      /* also any use of a type, a tag or a segment that has no other name here */
    ACCESS_WRITE,     /* to a global, or to what a table or memory holds; dropping a segment */
    ACCESS_GROW,      /* a table or memory */
    ACCESS_CALL,      /* a function directly, or through a table, or with a type */
    ACCESS_TAIL_CALL, /* the same, in a `return_call` form */
    ACCESS_REFERENCE, /* `ref.func` */
    ACCESS_CATCH,     /* a tag, in a handler */
    ACCESS_RESULTS,   /* a tree's block gives that type's results, */
    ACCESS_PARAMS,    /* or its parameters */
} Access;

typedef struct Use {
    uint8_t space;  /* a `Space` */
    uint8_t access; /* an `Access` */
    uint32_t id;
} Use;

/* Returns the id that is to stand in that place: `use.id` to leave it alone. Nothing is written
 * unless it differs, so any number of threads may look at once. */
typedef uint32_t UseVisitor(void *argument, Use use);

void visit_type_uses(Type *type, UseVisitor *visit, void *argument);
void visit_instr_uses(Instr *instr, UseVisitor *visit, void *argument);
void visit_expr_uses(ConstExpr *expr, UseVisitor *visit, void *argument);

/* All that an item's declaration mentions: its type, its initializer, its segment's target. A
 * function's body is left out; see `StoredBody`. A declared type can be read but not changed. */
void visit_item_uses(Module *module, Space space, uint32_t id, UseVisitor *visit, void *argument);

#endif
