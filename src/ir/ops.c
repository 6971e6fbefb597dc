#include "ir/ops.h"

#define TYPE_ADDR TYPE_ADDRESS
#define OWN_RULE .arity = OWN_TYPING
#define SIG0(r) .arity = 0, .result = TYPE_##r
#define SIG1(a, r) .arity = 1, .params = {TYPE_##a}, .result = TYPE_##r
#define SIG2(a, b, r) .arity = 2, .params = {TYPE_##a, TYPE_##b}, .result = TYPE_##r
#define SIG3(a, b, c, r) .arity = 3, .params = {TYPE_##a, TYPE_##b, TYPE_##c}, .result = TYPE_##r

const OpInfo op_table[OP_COUNT] = {
#define OP(id, text_, code_, feature_, immediate_, signature, effects_, algebra_, width_)          \
    [id] = {.text = (text_),                                                                       \
            .code = (code_),                                                                       \
            .feature = FEATURE_##feature_,                                                         \
            .effects = (effects_),                                                                 \
            .immediate = (immediate_),                                                             \
            .algebra = (algebra_),                                                                 \
            .width = (width_),                                                                     \
            signature},
#include "ir/ops.def"
#undef OP
};
