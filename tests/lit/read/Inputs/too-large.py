"""Writes the module that the argument names, which is just past a limit, to standard output."""

import sys
from collections.abc import Callable

TYPE, IMPORT, FUNCTION, TABLE, MEMORY, GLOBAL, EXPORT = range(1, 8)
ELEM, CODE, DATA, TAG = 9, 10, 11, 13
ITEMS = 2_000_000
I32, VOID, CALL = b"\x7f", b"\x60\0\0", b"\x10\0"


def leb(n: int) -> bytes:
    """Valid as signed and as unsigned."""
    return bytes([n]) if n < 0x40 else bytes([n & 0x7F | 0x80]) + leb(n >> 7)


def times(count: int, item: bytes) -> bytes:
    return leb(count) + item * count


def section(code: int, payload: bytes) -> bytes:
    return bytes([code]) + leb(len(payload)) + payload


def body(code: bytes) -> bytes:
    return section(CODE, b"\1" + leb(len(code) + 1) + code + b"\x0b")


def returning(count: int) -> bytes:
    return section(TYPE, b"\1\x60\0" + times(count, I32)) + ONE_FUNCTION


def subtypes(depth: int) -> bytes:
    below = b"".join(b"\x50\1" + leb(above) + b"\x5f\0" for above in range(depth))
    return section(TYPE, leb(depth + 1) + b"\x50\0\x5f\0" + below)


ONE_TYPE, ONE_FUNCTION = section(TYPE, times(1, VOID)), section(FUNCTION, times(1, b"\0"))
MODULES: dict[str, Callable[[], bytes]] = {
    "types": lambda: section(TYPE, b"\2\x4e" + times(ITEMS, VOID) + VOID),
    "functions": lambda: ONE_TYPE + section(IMPORT, times(ITEMS, b"\0\0\0\0")) + ONE_FUNCTION,
    "imports": lambda: ONE_TYPE
    + section(IMPORT, b"\2\0\0\x7e\0\0" + times(ITEMS, b"\0") + b"\0\0\3\x7f\0"),
    "globals": lambda: section(GLOBAL, times(ITEMS + 1, b"\x7f\0\x41\0\x0b")),
    "tags": lambda: ONE_TYPE + section(TAG, times(ITEMS + 1, b"\0\0")),
    "exports": lambda: section(EXPORT, times(ITEMS + 1, b"\0\0\0")),
    "data": lambda: section(DATA, times(ITEMS + 1, b"\1\0")),
    "elements": lambda: section(ELEM, times(ITEMS + 1, b"\1\0\0")),
    "tables": lambda: section(TABLE, times(ITEMS + 1, b"\x70\0\0")),
    "memories": lambda: section(MEMORY, times(65_536, b"\0\0")),
    "customs": lambda: b"\0\1\0" * (ITEMS + 1),
    "entries": lambda: section(ELEM, b"\1\1\0" + times(16_000_001, b"\0")),
    "parameters": lambda: section(TYPE, b"\1\x60" + times(10_001, I32) + b"\0"),
    "results": lambda: returning(10_001),
    "fields": lambda: section(TYPE, b"\1\x5f" + times(100_001, I32 + b"\0")),
    "supertypes": lambda: subtypes(1024),
    "locals": lambda: ONE_TYPE + ONE_FUNCTION + body(b"\1" + leb(500_001) + I32),
    "stack": lambda: returning(4096) + body(b"\0" + CALL * 1025 + b"\x0f"),
    "tuples": lambda: returning(1000) + body(b"\0" + CALL * 501 + b"\x0f"),
}

sys.stdout.buffer.write(b"\0asm\1\0\0\0" + MODULES[sys.argv[1]]())
