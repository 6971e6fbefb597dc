/* The byte codes of the binary format, apart from opcodes (ir/ops.def) and sections. */
#ifndef WOPT_IO_CODES_H
#define WOPT_IO_CODES_H

#include "ir/types.h"

#define MODULE_HEADER "\0asm\1\0\0\0"
enum { HEADER_SIZE = 8 };

enum {
    CODE_I32 = 0x7f,
    CODE_I64 = 0x7e,
    CODE_F32 = 0x7d,
    CODE_F64 = 0x7c,
    CODE_V128 = 0x7b,
    CODE_I8 = 0x78,
    CODE_I16 = 0x77,

    CODE_NOCONT = 0x75,
    CODE_NOEXN = 0x74,
    CODE_NOFUNC = 0x73,
    CODE_NOEXTERN = 0x72,
    CODE_NONE = 0x71,
    CODE_FUNC = 0x70,
    CODE_EXTERN = 0x6f,
    CODE_ANY = 0x6e,
    CODE_EQ = 0x6d,
    CODE_I31 = 0x6c,
    CODE_STRUCT = 0x6b,
    CODE_ARRAY = 0x6a,
    CODE_EXN = 0x69,
    CODE_CONT = 0x68,

    CODE_REF = 0x64,
    CODE_REF_NULL = 0x63,
    CODE_EXACT = 0x62,

    CODE_FUNC_TYPE = 0x60,
    CODE_STRUCT_TYPE = 0x5f,
    CODE_ARRAY_TYPE = 0x5e,
    CODE_CONT_TYPE = 0x5d,
    CODE_SUB = 0x50,
    CODE_SUB_FINAL = 0x4f,
    CODE_REC = 0x4e,
    CODE_DESCRIPTOR = 0x4d,
    CODE_DESCRIBES = 0x4c,

    CODE_EMPTY_BLOCK = 0x40,
    CODE_TABLE_WITH_INIT = 0x40,
};

static const uint8_t plain_codes[] = {
    [TYPE_I32] = CODE_I32,   [TYPE_I64] = CODE_I64, [TYPE_F32] = CODE_F32, [TYPE_F64] = CODE_F64,
    [TYPE_V128] = CODE_V128, [TYPE_I8] = CODE_I8,   [TYPE_I16] = CODE_I16,
};

static const uint8_t heap_codes[HEAP_DECLARED] = {
    [HEAP_ANY] = CODE_ANY,           [HEAP_EQ] = CODE_EQ,         [HEAP_I31] = CODE_I31,
    [HEAP_STRUCT] = CODE_STRUCT,     [HEAP_ARRAY] = CODE_ARRAY,   [HEAP_NONE] = CODE_NONE,
    [HEAP_FUNC] = CODE_FUNC,         [HEAP_NOFUNC] = CODE_NOFUNC, [HEAP_EXTERN] = CODE_EXTERN,
    [HEAP_NOEXTERN] = CODE_NOEXTERN, [HEAP_EXN] = CODE_EXN,       [HEAP_NOEXN] = CODE_NOEXN,
    [HEAP_CONT] = CODE_CONT,         [HEAP_NOCONT] = CODE_NOCONT,
};

/* After an empty field name, the compact forms share a module name, or that and a type too. */
enum { IMPORT_EXACT_FUNC = 0x20, IMPORTS_OF_MODULE = 0x7f, IMPORTS_OF_TYPE = 0x7e };

enum { LIMITS_HAS_MAX = 1, LIMITS_SHARED = 2, LIMITS_64 = 4, LIMITS_PAGE_SIZE = 8 };

/* SEGMENT_FLAG_INDEX says that an active segment names its target, and that any other is declared.
 */
enum { SEGMENT_FLAG_INACTIVE = 1, SEGMENT_FLAG_INDEX = 2, SEGMENT_FLAG_EXPRESSIONS = 4 };

enum { MEMARG_HAS_MEMORY = 0x40 };
enum { CAST_FROM_NULLABLE = 1, CAST_TO_NULLABLE = 2 };
enum { RESUME_ON_LABEL, RESUME_ON_SWITCH };

/* The subsections of the name section. */
typedef enum NameKind {
    NAMES_MODULE,
    NAMES_FUNC,
    NAMES_LOCAL,
    NAMES_LABEL,
    NAMES_TYPE,
    NAMES_TABLE,
    NAMES_MEMORY,
    NAMES_GLOBAL,
    NAMES_ELEM,
    NAMES_DATA,
    NAMES_FIELD,
    NAMES_TAG,
} NameKind;

enum { NAME_KIND_COUNT = NAMES_TAG + 1 };

/* Whose names, or whose locals, labels or fields, each kind is about. */
static const Space named_spaces[NAME_KIND_COUNT] = {
    [NAMES_FUNC] = SPACE_FUNC,     [NAMES_LOCAL] = SPACE_FUNC,  [NAMES_LABEL] = SPACE_FUNC,
    [NAMES_TYPE] = SPACE_TYPE,     [NAMES_TABLE] = SPACE_TABLE, [NAMES_MEMORY] = SPACE_MEMORY,
    [NAMES_GLOBAL] = SPACE_GLOBAL, [NAMES_ELEM] = SPACE_ELEM,   [NAMES_DATA] = SPACE_DATA,
    [NAMES_FIELD] = SPACE_TYPE,    [NAMES_TAG] = SPACE_TAG,
};

#endif
