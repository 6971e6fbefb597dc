/* Ids. Code names a module's items by ids that never change; only the writer assigns indices.
 * The reader gives each item its index in the input as its id. */
#ifndef WOPT_IR_IDS_H
#define WOPT_IR_IDS_H

#include "support/base.h"

typedef enum FuncId { NO_FUNC = NO_ID } FuncId;
typedef enum TableId { NO_TABLE = NO_ID } TableId;
typedef enum MemoryId { NO_MEMORY = NO_ID } MemoryId;
typedef enum GlobalId { NO_GLOBAL = NO_ID } GlobalId;
typedef enum TagId { NO_TAG = NO_ID } TagId;
typedef enum TypeId { NO_TYPE_ID = NO_ID } TypeId;
typedef enum ElemId { NO_ELEM = NO_ID } ElemId;
typedef enum DataId { NO_DATA = NO_ID } DataId;

/* Within one function. */
typedef enum Node { NO_NODE = NO_ID } Node;
typedef enum Local { NO_LOCAL = NO_ID } Local;
typedef enum Label { FUNCTION_LABEL = 0, NO_LABEL = NO_ID } Label;

/* The first five are the kinds of import and export, with their binary codes. */
typedef enum Space {
    SPACE_FUNC,
    SPACE_TABLE,
    SPACE_MEMORY,
    SPACE_GLOBAL,
    SPACE_TAG,
    SPACE_TYPE,
    SPACE_ELEM,
    SPACE_DATA,
} Space;

enum { EXTERN_SPACE_COUNT = SPACE_TAG + 1, SPACE_COUNT = SPACE_DATA + 1 };

/* The start of every item. A removed item keeps its id, and the writer leaves it out. */
typedef struct Item {
    Bytes name; /* from the name section; `data` is null if there is none */
    bool imported, removed;
} Item;

/* Names of locals, labels or fields, by rising index. */
typedef struct IndexedName {
    uint32_t index;
    Bytes name;
} IndexedName;

typedef struct IndexedNames {
    IndexedName *items;
    uint32_t count, capacity;
} IndexedNames;

#endif
