"""Symbolic execution of what `trace-rules` prints, into queries that must be unsatisfiable.

The last line of a query denies the claim, and those before it say what may be supposed.

The state is the locals, whether a trap has happened, and one token each for the history of globals,
memory, the heap and control flow. Scalar arithmetic, locals, `if`, `select` and plain memory
accesses have their real meaning. Any other instruction, and any subtree that is opaque, is an
unknown function of its operands and of the state that its effects say it reads.
"""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from twin import DEFINITIONS, WIDTHS, as_float, bv, extend, extract, sort

Node = dict[str, Any]
Firing = dict[str, Any]

# As in src/ir/effects.h. Each write is its read, shifted left by one.
READS = {"globals": 1 << 2, "memory": 1 << 4, "heap": 1 << 6}
TRAPS, LEAVES, FRESH = 1 << 8, 0b111 << 9, 1 << 12

TOKEN, ADDRESS, LOW_MEMORY, LARGEST_ACCESS = 16, 66, 1024, 16
HARD = re.compile(r"i\d+\.(mul|div|rem|popcnt)|f\d+\.(add|sub|mul|div|sqrt)")
PLAIN_ACCESS = re.compile(r"([if]\d+\.(load|store)(\d+(_[su])?)?|v128\.(load|store))$")


def subtree(node: Node, opaque: set[int]) -> Iterator[Node]:
    yield node
    if node["tree"] not in opaque:
        for child in node.get("children", []):
            yield from subtree(child, opaque)


def locals_in(node: Node, access: str) -> list[int]:
    ops = ["local.get"] if access == "reads" else ["local.set", "local.tee"]
    found = [
        each.get(access, []) + [each["local"]] if each["op"] in ops else each.get(access, [])
        for each in subtree(node, set())
    ]
    return list(dict.fromkeys(local for some in found for local in some))


def has_bits(term: str, bits: list[int], width: int) -> str:
    zeros, ones, signed_width = bits
    extended = extend(extract(term, 0, signed_width), signed_width, width, signed=True)
    known = f"(bvand {term} {bv(zeros | ones, width)})"
    return f"(and (= {known} {bv(ones, width)}) (= {term} {extended}))"


@dataclass
class State:
    tokens: dict[str, str]
    trapped: str = "false"
    path: str = "true"
    locals: dict[int, str] = field(default_factory=dict)  # those that have been written


class Query:
    """Names go by first appearance, so firings that differ only in their operands give one text."""

    def __init__(self, firing: Firing, opaque: set[int], hides_hard: bool = False) -> None:
        self.hides_hard = hides_hard
        self.lines: list[str] = []
        self.names: dict[Hashable, str] = {}
        self.assume: list[str] = firing["assume"]
        self.opaque = opaque
        self.is_before = True
        self.effects: dict[int, int] = {}
        self.local_widths: dict[int, int] = {}
        for node in [*subtree(firing["before"], set()), *subtree(firing["after"], set())]:
            if "local" in node:
                holder = (
                    node["children"][0]
                    if node["op"] == "local.set" and "children" in node
                    else node
                )
                if holder["type"] in WIDTHS:
                    self.local_widths[node["local"]] = WIDTHS[holder["type"]]
        self.state = self.initial_state()

    def initial_state(self) -> State:
        return State({name: self.unknown(name, TOKEN) for name in [*READS, "control"]})

    def name(self, key: Hashable, signature: str) -> str:
        if key not in self.names:
            self.names[key] = f"t{len(self.names)}"
            self.lines.append(f"(declare-fun {self.names[key]} {signature})")
        return self.names[key]

    def term(self, text: str, width: int) -> str:
        """An equation, since Z3 expands a long chain of `define-fun` outside its limit on work."""
        name = self.name(text, f"() {sort(width)}")
        self.lines.append(f"(assert (= {name} {text}))")
        return name

    def unknown(self, key: Hashable, width: int, *inputs: tuple[str, int]) -> str:
        sorts = " ".join(sort(w) for _, w in inputs)
        function = self.name((key, sorts, width), f"({sorts}) {sort(width)}")
        return (
            self.term(f"({function} {' '.join(t for t, _ in inputs)})", width)
            if inputs
            else function
        )

    def either(self, condition: str, a: str, b: str, width: int) -> str:
        return a if a == b else self.term(f"(ite {condition} {a} {b})", width)

    def suppose(self, claim: str) -> None:
        if self.is_before:
            self.lines.append(f"(assert (=> {self.state.path} {claim}))")

    def suppose_bits(self, node: Node, value: str) -> None:
        bits, width = node.get("bits"), WIDTHS.get(node["type"], 0)
        if bits and bits != [0, 0, width] and not bits[0] & bits[1]:
            self.suppose(has_bits(value, bits, width))

    def trap_if(self, condition: str) -> None:
        self.state.trapped = self.term(f"(or {self.state.trapped} {condition})", 0)

    def write(self, token: str, key: Hashable, *inputs: tuple[str, int]) -> None:
        old = self.state.tokens[token]
        new = self.unknown((key, token), TOKEN, (old, TOKEN), *inputs)
        self.state.tokens[token] = self.either(self.state.trapped, old, new, TOKEN)

    def local(self, state: State, local: int) -> str:
        return state.locals.get(local) or self.unknown(
            ("local", local), self.local_widths.get(local, 32)
        )

    def run_unknown(
        self,
        node: Node,
        key: Hashable,
        effects: int,
        operands: list[tuple[str, int]],
        writes: list[int],
    ) -> str:
        state = self.state
        inputs = operands + [
            (state.tokens[t], TOKEN) for t, read in READS.items() if effects & read
        ]
        if effects & FRESH:
            inputs.append((state.tokens["heap"], TOKEN))
        if effects & LEAVES:
            self.write("control", key, *operands, *[(state.tokens[t], TOKEN) for t in READS])
        for token, read in READS.items():
            if effects & read << 1 or (token == "heap" and effects & FRESH):
                self.write(token, key, *inputs)
        if effects & TRAPS:
            self.trap_if(self.unknown((key, "traps"), 0, *inputs))
        for local in writes:
            state.locals[local] = self.unknown(
                (key, local), self.local_widths.get(local, 32), *inputs
            )
        if node["type"] == "void":
            return ""
        value = self.unknown(key, WIDTHS[node["type"]], *inputs)
        self.suppose_bits(node, value)
        return value

    def run_opaque(self, node: Node) -> str:
        effects = 0
        for each in subtree(node, set()):
            effects |= each["effects"]
        effects = self.effects.setdefault(node["tree"], effects)
        writes = locals_in(node, "writes")
        # A set, since the order of a tree's locals depends on how deep it was written out.
        used = locals_in(node, "reads") + writes
        seen = frozenset((local, self.state.locals.get(local)) for local in used)
        return self.run_unknown(node, (node["tree"], seen), effects, [], writes)

    def check_range(
        self, memory: list[int], address: tuple[str, int], offset: int, size: int
    ) -> str:
        """Traps unless the bytes are in the memory, and gives the address of the first."""
        index, pages, page_shift = memory
        end = self.unknown(("size", index), ADDRESS)
        self.suppose(f"(bvule {bv(pages << page_shift, ADDRESS)} {end})")
        self.suppose(f"(bvule {end} {bv(2 ** address[1], ADDRESS)})")
        first = self.term(f"(bvadd {extend(*address, ADDRESS)} {bv(offset, ADDRESS)})", ADDRESS)
        if "low_memory_unused" in self.assume and not address[0].startswith("(_ bv"):
            self.suppose(f"(bvuge {first} {bv(LOW_MEMORY, ADDRESS)})")
        self.trap_if(f"(bvugt (bvadd {first} {bv(size, ADDRESS)}) {end})")
        return first

    def load(self, memory: list[int], address: tuple[str, int], offset: int, size: int) -> str:
        first = self.check_range(memory, address, offset, size)
        token = (self.state.tokens["memory"], TOKEN)
        return self.term(
            extract(self.unknown(("load", memory[0]), 128, token, (first, ADDRESS)), 0, 8 * size),
            8 * size,
        )

    def store(
        self, memory: list[int], address: tuple[str, int], offset: int, size: int, data: str
    ) -> None:
        first = self.check_range(memory, address, offset, size)
        self.write(
            "memory", ("store", memory[0]), (first, ADDRESS), (extract(data, 0, 8 * size), 8 * size)
        )

    def run_bulk(self, node: Node, operands: list[tuple[str, int]], size: int) -> None:
        if size == 0:
            self.check_range(node["memory"], operands[0], 0, 0)
            if node["op"] == "memory.copy":
                self.check_range(node["source"], operands[1], 0, 0)
            return
        if node["op"] == "memory.copy":
            data = self.load(node["source"], operands[1], 0, size)
        else:
            data = f"((_ repeat {size}) {extract(operands[1][0], 0, 8)})"
        self.store(node["memory"], operands[0], 0, size, data)

    def run_if(self, node: Node) -> str:
        condition, *arms = node["children"]
        taken = self.term(f"(distinct {self.run(condition)} {bv(0, 32)})", 0)
        start, ends, values = self.state, [], []
        for i, path in enumerate([taken, f"(not {taken})"]):
            self.state = replace(
                start,
                tokens=dict(start.tokens),
                locals=dict(start.locals),
                path=f"(and {start.path} {path})",
            )
            values.append(self.run(arms[i]) if i < len(arms) else "")
            ends.append(self.state)
        a, b = ends
        self.state = State(
            {t: self.either(taken, a.tokens[t], b.tokens[t], TOKEN) for t in a.tokens},
            self.either(taken, a.trapped, b.trapped, 0),
            start.path,
            {
                local: self.either(
                    taken,
                    self.local(a, local),
                    self.local(b, local),
                    self.local_widths.get(local, 32),
                )
                for local in a.locals | b.locals
            },
        )
        if node["type"] == "void":
            return ""
        width = WIDTHS[node["type"]]
        then, otherwise = (value or self.unknown("unreached", width) for value in values)
        return self.either(taken, then, otherwise, width)

    def run(self, node: Node) -> str:
        """Gives the node's value, or an empty string."""
        op, width = node["op"], WIDTHS.get(node["type"], 0)
        if "children" not in node or node["tree"] in self.opaque:
            return self.run_opaque(node)
        if op == "if":
            return self.run_if(node)
        values = [self.run(child) for child in node["children"]]
        operands = [(v, WIDTHS[child["type"]]) for v, child in zip(values, node["children"]) if v]

        if "value" in node:
            return bv(int(node["value"], 16), width)
        if op in DEFINITIONS:
            if op + ".traps" in DEFINITIONS:
                self.trap_if(f"({op}.traps {' '.join(values)})")
            if self.hides_hard and HARD.match(op):
                return self.unknown(op, width, *operands)
            if op[3:] == ".shl" and "value" in node["children"][1]:
                # As a product, Z3 can combine it with other products by algebra alone.
                count = int(node["children"][1]["value"], 16) % width
                op, values[1] = op[:3] + ".mul", bv(2**count, width)
            return self.term(f"({op} {' '.join(values)})", width)
        if op in ["nop", "drop", "seq"]:
            return values[-1] if width else ""
        if op == "select":
            return self.either(f"(distinct {values[2]} {bv(0, 32)})", values[0], values[1], width)
        if op == "local.get":
            self.suppose_bits(node, self.local(self.state, node["local"]))
            return self.local(self.state, node["local"])
        if op in ["local.set", "local.tee"]:
            self.state.locals[node["local"]] = values[0]
            return values[0] if width else ""
        if PLAIN_ACCESS.match(op):
            place = node["memory"], operands[0], node["offset"], node["size"]
            if width:
                return self.term(
                    extend(self.load(*place), 8 * node["size"], width, op.endswith("_s")), width
                )
            self.store(*place, values[1])
            return ""
        if op in ["memory.copy", "memory.fill"]:
            size = int(node["children"][2].get("value", "ff"), 16)
            if size <= LARGEST_ACCESS:
                self.run_bulk(node, operands, size)
                return ""
        return self.run_unknown(node, node["self"], node["effects"], operands, [])

    def same_value(self, firing: Firing, a: str, b: str) -> str:
        kind = firing["before"]["type"]
        if kind == "void":
            return "true"
        width, visible = WIDTHS[kind], firing["visible"]
        if visible < 0:
            return f"(= (= {a} {bv(0, width)}) (= {b} {bv(0, width)}))"
        if "fast_math" in self.assume and kind[0] == "f":
            return f"(= {as_float(a, width)} {as_float(b, width)})"  # all NaNs are one value here
        return f"(= {extract(a, 0, visible or width)} {extract(b, 0, visible or width)})"

    def refute_equivalence(self, firing: Firing) -> str:
        old_value = self.run(firing["before"])
        old = self.state
        if "traps_never_happen" in self.assume:
            self.suppose(f"(not {old.trapped})")
        self.is_before, self.state = False, self.initial_state()
        results = [self.same_value(firing, old_value, self.run(firing["after"]))]
        new = self.state
        results += [
            f"(= {self.local(old, i)} {self.local(new, i)})" for i in old.locals | new.locals
        ]
        claims = [
            f"(= {old.trapped} {new.trapped})",
            f"(or {old.trapped} (and {' '.join(results)}))",
        ]
        claims += [f"(= {old.tokens[token]} {new.tokens[token]})" for token in old.tokens]
        return "\n".join(dict.fromkeys(self.lines)) + f"\n(assert (not (and {' '.join(claims)})))"


def equivalence_queries(firing: Firing) -> Iterator[str]:
    """Any one of these proves a firing. At first all that the rule kept whole is opaque but for its
    known bits, and the operations that are hard on Z3 are unknown functions. In the end nothing is.
    """
    before, after = (list(subtree(firing[side], set())) for side in ["before", "after"])
    unprinted = {node["tree"] for node in before if "children" not in node}
    kept = {node["tree"] for node in before if node.get("children")} & {
        node["tree"] for node in after
    }
    for opaque in [unprinted | kept, unprinted]:
        for hides_hard in [True, False]:
            yield Query(firing, opaque, hides_hard).refute_equivalence(firing)


def known_bits_queries(firing: Firing) -> Iterator[tuple[str, str]]:
    """That the known bits of each operation follow from those of its operands.
    Hard operations without a constant operand are left to tests/unit/bits.c."""
    for node in subtree(firing["before"], set()):
        op, children = node["op"], node.get("children", [])
        if op not in DEFINITIONS or not children or not all("bits" in n for n in [node, *children]):
            continue
        width = WIDTHS[node["type"]]
        if node["bits"] == [0, 0, width] or (HARD.match(op) and "value" not in children[-1]):
            continue
        lines, operands = [], " ".join("xy"[: len(children)])
        for name, child in zip("xy", children):
            lines.append(f"(declare-const {name} {sort(WIDTHS[child['type']])})")
            lines.append(f"(assert {has_bits(name, child['bits'], WIDTHS[child['type']])})")
        if op + ".traps" in DEFINITIONS:
            lines.append(f"(assert (not ({op}.traps {operands})))")
        yield op, "\n".join(
            [*lines, f"(assert (not {has_bits(f'({op} {operands})', node['bits'], width)}))"]
        )


def arithmetic_query(operation: dict[str, Any]) -> str:
    """That the twin agrees with `arith_eval` on every sample of one instruction."""
    op, width = operation["op"], WIDTHS[operation["type"]]
    claims = []
    for *values, result in operation["samples"]:
        operands = " ".join(
            bv(v, WIDTHS[operation["operand"]]) for v in values[: operation["arity"]]
        )
        traps = f"({op}.traps {operands})" if op + ".traps" in DEFINITIONS else "false"
        if result == "trap":
            claims.append(traps)
        else:
            expected = f"nan{width}" if result == "nan" else bv(int(result, 16), width)
            claims.append(f"(not {traps}) (= ({op} {operands}) {expected})")
    return f"(assert (not (and {' '.join(claims)})))"
