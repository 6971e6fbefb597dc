/* Making nodes. A new node is in no tree until ir/edit.h places it; one that is not going to be
 * placed must be erased, or the use counts stay too high until the gate.
 *
 * A builder takes its children from wherever they are. A child of a sequence just leaves it. Any
 * other leaves a NOP behind, so its siblings keep their positions until their parent is replaced:
 *
 *     replace(f, n, new_binary(f, I32_SUB, operand(f, n, 1), operand(f, n, 0)));
 *
 * Where a child is optional, NO_NODE leaves it out. Building moves `NodeData` and lists. */
#ifndef WOPT_IR_BUILD_H
#define WOPT_IR_BUILD_H

#include "ir/body.h"

/* A body that has the parameters of function `id` and an empty root. */
Body *body_new(Arena *arena, const Module *module, FuncId id);

/* The nearest supertype that the module's features can spell. Locals, blocks and `select` get it
 * by themselves, so they may be given the type of any node. */
Type declarable_type(const Module *module, Type type);

Local new_local(Body *f, Type type);
Label new_label(Body *f); /* branches may name it before its owner is built */

/* Any instruction. Its list is copied. */
Node new_node(Body *f, Instr instr, Type type, const Node *children, uint32_t count);

/* Instructions with a fixed signature and no immediate. */
Node new_unary(Body *f, Op op, Node value);
Node new_binary(Body *f, Op op, Node left, Node right);

/* Any instruction with a memory argument and one or two operands. */
Node new_access(Body *f, Op op, MemArg arg, Node address, Node value);

Node new_i32(Body *f, uint32_t value);
Node new_scalar(Body *f, Type type, uint64_t bits); /* cut to the type's width */
Node new_number(Body *f, Type type, Number number);
Node new_default(Body *f, Type type); /* zero or null */

Node new_get(Body *f, Local local);
Node new_set(Body *f, Local local, Node value);
Node new_tee(Body *f, Local local, Node value);
Node new_nop(Body *f);
Node new_unreachable(Body *f);
Node new_select(Body *f, Type type, Node if_true, Node if_false, Node condition);
Node new_call(Body *f, FuncId callee, const Node *arguments, uint32_t count);

/* A statement that evaluates `value`, whether that gives nothing or one value. Several values
 * need their types, so they go to `new_receive`, where NO_LOCAL drops one and null drops all. */
Node new_drop(Body *f, Node value);
Node new_receive(Body *f, Node producer, TypeList types, const Local *locals);
void append_takers(Body *f, Node parent, TypeList types, const Local *locals);

/* Sequences start out empty, for `append` or `move_range` to fill. */
Node new_seq(Body *f, Type type);
Node new_block(Body *f, Type type, Label label);
Node new_loop(Body *f, Type type, Label label);

/* A SEQ of a statement and then a value or statement. */
Node new_pair(Body *f, Type type, Node first, Node second);

/* An arm that is not a SEQ is wrapped in one. */
Node new_if(Body *f, Type type, Node condition, Node if_true, Node if_false);
Node new_br(Body *f, Label label, Node value);
Node new_br_if(Body *f, Label label, Node value, Node condition);
Node new_br_table(Body *f, const Label *labels, uint32_t count, Node value, Node index);
Node new_return(Body *f, Node value);

/* A copy of a subtree, with new labels for the blocks inside it. */
Node copy_subtree(Body *f, Node n);

/* The same from another body. `locals` maps that body's locals to this one's; an entry of NO_LOCAL
 * is filled with a new local when it is first needed. No branch may leave the subtree. */
Node copy_from(Body *f, const Body *from, Node n, Local *locals);

#endif
