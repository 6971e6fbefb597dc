"""The symbolic twin of the scalar arithmetic: each instruction as an SMT-LIB function.

Every value is a bit vector. `OP` gives the result, and `OP.traps`, where it exists, says when there
is none. Arithmetic that gives a NaN gives `nan32` or `nan64`, of which nothing is known but that it
is quiet, so no proof can rest on its sign or payload.
"""

from collections.abc import Iterator

WIDTHS = {"i32": 32, "i64": 64, "f32": 32, "f64": 64, "v128": 128, "ref": 32}
FORMATS = {32: "8 24", 64: "11 53"}

# A name, the widths of the operands x and y, the width of the result or 0 for a truth, a term.
Definition = tuple[str, list[int], int, str]


def bv(value: int, width: int) -> str:
    return f"(_ bv{value % 2**width} {width})"


def sort(width: int) -> str:
    return f"(_ BitVec {width})" if width else "Bool"


def extract(term: str, low: int, count: int) -> str:
    return f"((_ extract {low + count - 1} {low}) {term})"


def extend(term: str, width: int, new_width: int, signed: bool = False) -> str:
    return f"((_ {'sign' if signed else 'zero'}_extend {new_width - width}) {term})"


def flag(truth: str) -> str:
    return f"(ite {truth} {bv(1, 32)} {bv(0, 32)})"


def as_float(term: str, width: int) -> str:
    return f"((_ to_fp {FORMATS[width]}) {term})"


def as_bits(term: str, width: int) -> str:
    return f"(let ((r {term})) (ite (fp.isNaN r) nan{width} (fp.to_ieee_bv r)))"


def first_set_bit(positions: range, width: int) -> str:
    term = bv(width, width)
    for count, position in reversed(list(enumerate(positions))):
        term = f"(ite (= {extract('x', position, 1)} #b1) {bv(count, width)} {term})"
    return term


def integer_operations(w: int) -> Iterator[Definition]:
    t, zero = f"i{w}", bv(0, w)
    count = f"(bvand y {bv(w - 1, w)})"
    back = f"(bvsub {bv(w, w)} {count})"
    binary = {name: f"(bv{name} x y)" for name in ["add", "sub", "mul", "and", "or", "xor"]} | {
        "shl": f"(bvshl x {count})",
        "shr_s": f"(bvashr x {count})",
        "shr_u": f"(bvlshr x {count})",
        "rotl": f"(bvor (bvshl x {count}) (bvlshr x {back}))",
        "rotr": f"(bvor (bvlshr x {count}) (bvshl x {back}))",
    }
    for name, term in binary.items():
        yield f"{t}.{name}", [w, w], w, term
    for name in ["div", "rem"]:
        for sign in "su":
            overflows = f"(and (= x {bv(2 ** (w - 1), w)}) (= y {bv(-1, w)}))"
            traps = f"(or (= y {zero}) {overflows if name + sign == 'divs' else 'false'})"
            yield f"{t}.{name}_{sign}", [w, w], w, f"(bv{sign}{name} x y)"
            yield f"{t}.{name}_{sign}.traps", [w, w], 0, traps

    yield f"{t}.eqz", [w], 32, flag(f"(= x {zero})")
    yield f"{t}.eq", [w, w], 32, flag("(= x y)")
    yield f"{t}.ne", [w, w], 32, flag("(distinct x y)")
    for name in ["lt", "gt", "le", "ge"]:
        for sign in "su":
            yield f"{t}.{name}_{sign}", [w, w], 32, flag(f"(bv{sign}{name} x y)")

    ones = " ".join(extend(extract("x", i, 1), 1, 8) for i in range(w))
    yield f"{t}.popcnt", [w], w, extend(f"(bvadd {ones})", 8, w)
    yield f"{t}.clz", [w], w, first_set_bit(range(w - 1, -1, -1), w)
    yield f"{t}.ctz", [w], w, first_set_bit(range(w), w)
    for kept in [8, 16, 32][: w // 32 + 1]:
        yield f"{t}.extend{kept}_s", [w], w, extend(extract("x", 0, kept), kept, w, signed=True)


def float_operations(w: int) -> Iterator[Definition]:
    t, x, y = f"f{w}", as_float("x", w), as_float("y", w)
    magnitude = extract("x", 0, w - 1)
    yield f"{t}.abs", [w], w, f"(concat #b0 {magnitude})"
    yield f"{t}.neg", [w], w, f"(concat (bvnot {extract('x', w - 1, 1)}) {magnitude})"
    yield f"{t}.copysign", [w, w], w, f"(concat {extract('y', w - 1, 1)} {magnitude})"
    yield f"{t}.sqrt", [w], w, as_bits(f"(fp.sqrt RNE {x})", w)
    for name, mode in {"ceil": "RTP", "floor": "RTN", "trunc": "RTZ", "nearest": "RNE"}.items():
        yield f"{t}.{name}", [w], w, as_bits(f"(fp.roundToIntegral {mode} {x})", w)
    for name in ["add", "mul", "div"]:
        yield f"{t}.{name}", [w, w], w, as_bits(f"(fp.{name} RNE {x} {y})", w)
    yield f"{t}.sub", [w, w], w, f"({t}.add x ({t}.neg y))"
    for name, wins, of_zeros in [("min", "lt", "or"), ("max", "gt", "and")]:
        ordered = f"(ite (fp.eq {x} {y}) (bv{of_zeros} x y) (ite (fp.{wins} {x} {y}) x y))"
        yield f"{t}.{name}", [w, w], w, f"(ite (or (fp.isNaN {x}) (fp.isNaN {y})) nan{w} {ordered})"
    for name, test in {"eq": "eq", "lt": "lt", "gt": "gt", "le": "leq", "ge": "geq"}.items():
        yield f"{t}.{name}", [w, w], 32, flag(f"(fp.{test} {x} {y})")
    yield f"{t}.ne", [w, w], 32, flag(f"(not (fp.eq {x} {y}))")


def conversions(i: int, f: int, sign: str) -> Iterator[Definition]:
    """Between an integer of `i` bits and a float of `f` bits."""
    least, limit = (-(2 ** (i - 1)), 2 ** (i - 1)) if sign == "s" else (0, 2**i)
    to_float = f"(_ to_fp{'' if sign == 's' else '_unsigned'} {FORMATS[f]})"
    yield f"f{f}.convert_i{i}_{sign}", [i], f, f"(fp.to_ieee_bv ({to_float} RNE x))"

    x = as_float("x", f)
    whole = f"(fp.roundToIntegral RTZ {x})"
    below = f"(fp.lt {whole} (fp.neg ((_ to_fp {FORMATS[f]}) RNE {-least}.0)))"
    above = f"(fp.geq {whole} ((_ to_fp {FORMATS[f]}) RNE {limit}.0))"
    value = f"((_ fp.to_{sign}bv {i}) RTZ {whole})"
    clamped = f"(ite {below} {bv(least, i)} (ite {above} {bv(limit - 1, i)} {value}))"
    saturated = f"(ite (fp.isNaN {x}) {bv(0, i)} {clamped})"
    yield f"i{i}.trunc_sat_f{f}_{sign}", [f], i, saturated
    yield f"i{i}.trunc_f{f}_{sign}", [f], i, saturated
    yield f"i{i}.trunc_f{f}_{sign}.traps", [f], 0, f"(or (fp.isNaN {x}) {below} {above})"


def all_definitions() -> Iterator[Definition]:
    for w in [32, 64]:
        yield from integer_operations(w)
        yield from float_operations(w)
        yield f"i{w}.reinterpret_f{w}", [w], w, "x"
        yield f"f{w}.reinterpret_i{w}", [w], w, "x"
        for f in [32, 64]:
            yield from conversions(w, f, "s")
            yield from conversions(w, f, "u")
    yield "i32.wrap_i64", [64], 32, extract("x", 0, 32)
    yield "i64.extend_i32_s", [32], 64, extend("x", 32, 64, signed=True)
    yield "i64.extend_i32_u", [32], 64, extend("x", 32, 64)
    for name, old, new in [("f32.demote_f64", 64, 32), ("f64.promote_f32", 32, 64)]:
        yield name, [old], new, as_bits(f"((_ to_fp {FORMATS[new]}) RNE {as_float('x', old)})", new)
    for kind, lane in [("i", 8), ("i", 16), ("i", 32), ("i", 64), ("f", 32), ("f", 64)]:
        lanes = f"((_ repeat {128 // lane}) {extract('x', 0, lane)})"
        yield f"{kind}{lane}x{128 // lane}.splat", [max(lane, 32)], 128, lanes


DEFINITIONS = {definition[0]: definition for definition in all_definitions()}


def prelude() -> str:
    """What every query may use."""
    lines = []
    for w, quiet in [(32, 0x7FC << 20), (64, 0x7FF8 << 48)]:
        lines.append(f"(declare-const payload{w} {sort(w)})")
        lines.append(f"(define-fun nan{w} () {sort(w)} (bvor payload{w} {bv(quiet, w)}))")
    for name, operands, result, term in DEFINITIONS.values():
        parameters = " ".join(f"({v} {sort(w)})" for v, w in zip("xy", operands))
        lines.append(f"(define-fun {name} ({parameters}) {sort(result)} {term})")
    return "\n".join(lines)
