"""A module full of near and exact matches for the peephole rules, from the shapes in shapes.txt."""

import random
import re
from pathlib import Path

SHAPES = Path(__file__).with_name("shapes.txt")

OPERATORS = {
    "bitwise": "and or xor",
    "additive": "add sub",
    "shift": "shl shr_s shr_u",
    "rotate": "rotl rotr",
    "divide": "div_s div_u rem_s rem_u",
    "binary": "add sub mul and or xor shl shr_s shr_u",
    "equality": "eq ne",
    "ordering": "lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u",
    "compare": "eq ne eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u",
    "logic": "and or",
    "extend": "extend8_s extend16_s",
    "widen": "extend_i32_s extend_i32_u",
    "loads": "load load8_s load8_u load16_s load16_u",
    "stores": "store store8 store16",
    "fcompare": "eq ne lt gt le ge",
    "round": "ceil floor trunc nearest",
    "scale": "mul div",
    "sign": "neg abs",
    "su": "s u",
}
FLOATS = (
    "0 -0 1 -1 2 -2 0.5 0.1 1e30 inf nan nan:0x1 16777216 4294967040 0x1p-140 -2147483648".split()
)

# Where a result goes, which decides how much of it is demanded.
CONTEXTS = {
    "i32": ["(call $i32 {})"] * 4
    + [
        "(br_if 0 {})",
        "(br_if 0 {})",
        "(call $i32 (i32.eqz {}))",
        "(i32.store8 (local.get $p) {})",
        "(call $i32 (i32.and {} (i32.const 0xffff)))",
        "(call $i32 (i32.shl {} (i32.const 8)))",
        "(call $i64 (i64.extend_i32_u {}))",
        "(call $i32 (i32.shl (local.get $p) {}))",
    ],
    "i64": ["(call $i64 {})"] * 4
    + [
        "(br_if 0 (i64.eqz {}))",
        "(br_if 0 (i64.eqz {}))",
        "(call $i32 (i32.wrap_i64 {}))",
        "(i64.store16 (local.get $p) {})",
        "(call $i64 (i64.shr_s {} (i64.const 32)))",
    ],
    "f32": ["(call $f32 {})"],
    "f64": ["(call $f64 {})"],
    "v128": ["(call $v128 {})"],
    "void": ["{}"],
}


def boundary_constant(rng: random.Random, width: int) -> int:
    """Next to a power of two at which a width, a sign or a LEB ends, or its negation."""
    power = rng.choice([0, 0, 0, 1, 3, 5, 6, 7, 8, 8, 13, 15, 16, 20, 31, 32, width - 1, width - 1])
    return int(
        rng.choice([1, 1, 1, -1]) * (2**power + rng.choice([-1, -1, 0, 0, 1])) % 2**width
    )


def shift_count(rng: random.Random, width: int) -> int:
    return rng.choice(
        [0, 1, 3, 7, 8, 16, 31, 32, width - 16, width - 8, width - 1, width, width + 1]
    )


def operand(rng: random.Random, kind: str, name: str) -> str:
    """Mostly a local; else something with known bits, or with effects to keep in order."""
    local = f"(local.get ${name}{kind})"
    if kind[0] == "f" or rng.random() < 0.6:
        return local
    width = int(kind[1:])
    return rng.choice(
        [
            f"({kind}.and {local} ({kind}.const {boundary_constant(rng, width)}))",
            f"({kind}.shr_u {local} ({kind}.const {shift_count(rng, width)}))",
            f"({kind}.{rng.choice(OPERATORS['loads'].split())} (local.get ${name}i32))",
            f"({kind}.extend8_s {local})",
            f"(call $next_{kind})",
            f"(local.tee $x{kind} ({kind}.mul {local} (local.get $z{kind})))",
        ]
    )


def instantiate(rng: random.Random, shape: str) -> str:
    """One statement. A placeholder means the same wherever the shape repeats it."""
    width = rng.choice([32, 64])
    result, text = shape.replace("T", f"i{width}").replace("F", f"f{width}").split(None, 1)
    chosen: dict[str, str] = {}

    def choose(token: str) -> str:
        if token[0] == "{":
            options = token[1:-1].rstrip("'")
            return rng.choice(OPERATORS.get(options, options).split())
        name, _, kind = token.partition(":")
        kind = kind or f"i{width}"
        w = int(kind[1:])
        if name[0] in "xyz":
            return operand(rng, kind, name[0])
        if name[0] == "b":
            test = f"(i32.lt_u (local.get $p) (local.get ${rng.choice('xyz')}i32))"
            return test if w == 32 else f"(i64.extend_i32_u {test})"
        if kind[0] == "f":
            return f"({kind}.const {rng.choice(FLOATS)})"
        value = (shift_count if name[0] == "k" else boundary_constant)(rng, w)
        return f"({kind}.const {value})"

    def expand(match: re.Match[str]) -> str:
        return chosen.setdefault(match[0], choose(match[0]))

    text = re.sub(r"\{[^}]*\}", expand, text.replace("W", str(width)))
    text = re.sub(
        r"\[(\d+)([-^])(\d+)\]",
        lambda m: str(int(m[1]) - int(m[3]) if m[2] == "-" else 2 ** (int(m[1]) - int(m[3]))),
        text,
    )
    text = re.sub(r"(?<=\s)#(-?\w+)", rf"(i{width}.const \1)", text)
    text = re.sub(r"(?<=\s)[xyzbck]\d?(:[if]\d\d)?(?=[\s)]|$)", expand, " " + text)
    return rng.choice(CONTEXTS[result]).format(text)


def module_text(seed: int, instances: int, has_sign_extension: bool) -> str:
    rng = random.Random(seed)
    lines = SHAPES.read_text(encoding="utf-8").splitlines()
    shapes = [line for line in lines if line and not line.startswith(";;")]
    statements = [instantiate(rng, shape) for shape in shapes for _ in range(instances)]
    kinds = ["i32", "i64", "f32", "f64"]
    parameters = " ".join(f"(param ${name}{kind} {kind})" for name in "xyz" for kind in kinds)
    return "\n".join(
        [
            "(module",
            *(f'(import "" "" (func ${kind} (param {kind})))' for kind in [*kinds, "v128"]),
            *(f'(import "" "" (func $next_{kind} (result {kind})))' for kind in kinds),
            "(memory 1)",
            *(
                f"(func (param $p i32) {parameters} {statement})"
                for statement in statements
                if has_sign_extension or not re.search(r"extend\d+_s", statement)
            ),
            ")",
        ]
    )
