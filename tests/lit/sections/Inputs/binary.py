#!/usr/bin/env python3
"""Build and show binaries for the writer's tests, without using wopt.

    sections FILE            each section's name and payload, in components too
    component PART...        a component of these modules, components and other files
    nest DEPTH MODULE        the module within that many components
    map MODULE               a source map that puts each marker at its line
    places MODULE MAP        where each marker is by that map

A marker is `i32.const LINE`, with a LINE from 100 to 127.
"""

import json
import re
import string
import sys
from collections.abc import Iterator
from pathlib import Path

COMPONENT = b"\0asm\x0d\0\1\0"
NAMES = "custom type import function table memory global export start elem code data count tag"
DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
MARKER = re.compile(rb"\x41([\xe4-\xff])\x00")


def leb(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + leb(value // 128)


def split_sized(data: bytes) -> tuple[bytes, bytes]:
    width = next(i for i, byte in enumerate(data) if byte < 128) + 1
    end = width + sum(byte % 128 << 7 * i for i, byte in enumerate(data[:width]))
    return data[width:end], data[end:]


def sections(binary: bytes) -> Iterator[str]:
    is_component = binary.startswith(COMPONENT)
    rest = binary[8:]
    while rest:
        kind = rest[0]
        payload, rest = split_sized(rest[1:])
        if kind == 0:
            name, payload = split_sized(payload)
            text = re.sub(rb"[^ -~]", lambda byte: b"\\%02x" % byte[0][0], payload)
            yield f'"{name.decode()}": {text.decode()}'
        elif not is_component:
            yield f"{NAMES.split()[kind]}: {payload.hex(' ')}"
        elif kind in (1, 4):
            yield "module" if kind == 1 else "component"
            yield from sections(payload)
            yield "end"
        else:
            yield f"{kind}: {payload.hex(' ')}"


def component(parts: list[bytes]) -> bytes:
    def kind(part: bytes) -> bytes:
        return b"\4" if part.startswith(COMPONENT) else b"\1" if part[:4] == b"\0asm" else b"\7"

    return COMPONENT + b"".join(kind(part) + leb(len(part)) + part for part in parts)


def nest(depth: int, module: bytes) -> bytes:
    pieces = [component([module])]
    size = len(pieces[0])
    for _ in range(depth - 1):
        pieces.append(COMPONENT + b"\4" + leb(size))
        size += len(pieces[-1])
    return b"".join(reversed(pieces))


def vlq(value: int) -> str:
    bits = abs(value) * 2 + (value < 0)
    digits = [bits >> shift & 31 for shift in range(0, max(bits.bit_length(), 1), 5)]
    return "".join(DIGITS[32 + digit] for digit in digits[:-1]) + DIGITS[digits[-1]]


def numbers(segment: str) -> Iterator[int]:
    for digits in re.findall("[g-z0-9+/]*[A-Za-f]", segment):
        bits = sum(DIGITS.index(digit) % 32 << 5 * i for i, digit in enumerate(digits))
        yield -(bits // 2) if bits % 2 else bits // 2


def source_map(module: bytes) -> str:
    """Lines from 120 on have a name, and line 127 stands for no source at all."""
    last = [0] * 5
    segments = []
    for marker in MARKER.finditer(module):
        line = marker[1][0] - 128
        fields = [marker.start(), line % 2, line, 7, line - 120]
        del fields[1 if line == 127 else 5 if line >= 120 else 4:]
        segments.append("".join(vlq(new - old) for new, old in zip(fields, last)))
        last[: len(fields)] = fields
    keys = {"version": 3, "mappings": ",".join(segments), "sources": ["even.c", "odd.c"]}
    return json.dumps(keys | {"names": list("abcdefg"), "x_custom": {"é": [1, None]}})


def places(module: bytes, text: bytes) -> Iterator[str]:
    keys = json.loads(text)
    fields = [0] * 5
    starts = {0: "nowhere"}
    for segment in re.findall("[^,]+", keys["mappings"]):
        deltas = list(numbers(segment))
        fields[: len(deltas)] = [old + delta for old, delta in zip(fields, deltas)]
        place = f"{keys['sources'][fields[1]]}:{fields[2]}:{fields[3]}"
        name = f" in {keys['names'][fields[4]]}" if len(deltas) == 5 else ""
        starts[fields[0]] = place + name if len(deltas) > 1 else "nowhere"
    for marker in MARKER.finditer(module):
        start = max(start for start in starts if start <= marker.start())
        yield f"{marker[1][0] - 128} at {starts[start]}"


def main(command: str, *arguments: str) -> None:
    if command == "nest":
        sys.stdout.buffer.write(nest(int(arguments[0]), Path(arguments[1]).read_bytes()))
        return
    files = [sys.stdin.buffer.read() if x == "-" else Path(x).read_bytes() for x in arguments]
    if command == "component":
        sys.stdout.buffer.write(component(files))
    elif command == "map":
        print(source_map(*files))
    else:
        print(*(sections(*files) if command == "sections" else places(*files)), sep="\n")


main(*sys.argv[1:])
