#!/usr/bin/env python3
"""Prove with Z3 that the peephole rules keep the meaning of the code that they fire on.

Without a module, this checks the twin against `arith_eval`, fires the rules on generated cases, and
fails unless every rule has proved instances. With wopt's flags and modules, it proves every
distinct firing on them. Z3 has a fixed amount of work for a query, and giving up is no proof.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cases
import symbolic
import twin

# In Z3's own units, which do not depend on the machine.
WORK_LIMIT = 30_000_000
TACTIC = (
    "(then simplify propagate-values solve-eqs fpa2bv simplify ackermannize_bv simplify"
    " bit-blast sat)"
)

# Z3 gets slower with every query that it has seen.
QUERIES_PER_RESET = 200
PRELUDE = twin.prelude()

# Under `--most`, a query about floats or quotients counts for many, as does one about known bits.
DEAR = re.compile(r"\(\w+\.(div|rem|trunc)|\(f\d+\.(add|sub|mul|conv|floor|ceil|near|promote)")
DEAR_COST = 12

PASSES = ["--peephole", "--respell", "--shorten-constants"]

# Each run of the generated cases: whether they have sign extensions, and wopt's flags.
RUNS = [
    (True, "--shrink-level=2"),
    (False, "--shrink-level=0"),
    (True, "--shrink-level=1 --traps-never-happen --low-memory-unused --fast-math"),
]


class Prover:
    def __init__(self, most_per_rule: int | None) -> None:
        self.z3 = subprocess.Popen(
            ["z3", "-in"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.most_per_rule = most_per_rule
        self.answers: dict[str, str] = {}
        self.proved: Counter[str] = Counter()
        self.spent: Counter[str] = Counter()
        self.failures = 0

    def solve(self, query: str) -> str:
        if query not in self.answers:
            assert self.z3.stdin and self.z3.stdout
            if len(self.answers) % QUERIES_PER_RESET == 0:
                self.z3.stdin.write(f"(reset)\n{PRELUDE}\n")
            self.z3.stdin.write(
                f"(push)\n{query}\n(set-option :rlimit {WORK_LIMIT})\n(check-sat-using {TACTIC})\n"
                '(set-option :rlimit 0)\n(pop)\n(echo "end")\n'
            )
            self.z3.stdin.flush()
            lines = iter(self.z3.stdout.readline, "")
            self.answers[query] = "".join(iter(lines.__next__, "end\n")).strip()
        return self.answers[query]

    def can_hold(self, suppositions: str) -> bool:
        return "(assert" not in suppositions or self.solve(suppositions) == "sat"

    def prove(self, name: str, queries: Iterator[str]) -> None:
        """Any one of the queries will do. An instance counts if it is new, and if its suppositions
        can hold at all."""
        if self.most_per_rule and self.spent[name] >= self.most_per_rule:
            return
        for query in queries:
            is_new = query not in self.answers
            if self.solve(query) == "unsat":
                self.proved[name] += is_new and self.can_hold(query.rpartition("\n")[0])
                is_dear = name.startswith("known bits") or DEAR.search(query)
                self.spent[name] += is_new * (DEAR_COST if is_dear else 1)
                return
        if is_new:
            self.failures += 1
            print(f"{name}: not proved; Z3 says {self.answers[query]} to\n{query}\n", flush=True)

    def prove_firing(self, firing: symbolic.Firing) -> None:
        self.prove(firing["rule"], symbolic.equivalence_queries(firing))
        for op, query in symbolic.known_bits_queries(firing):
            self.prove(f"known bits of {op}", iter([query]))


def trace(tracer: Path, *arguments: str) -> Iterator[Any]:
    with subprocess.Popen([tracer.resolve(), *arguments], stdout=subprocess.PIPE) as process:
        assert process.stdout
        # A tracer that crashes may leave half a line.
        yield from (json.loads(line) for line in process.stdout if line.endswith(b"\n"))
    if process.returncode != 0:
        sys.exit(f"{tracer} failed with status {process.returncode}")


def generated_firings(tracer: Path, seed: int, instances: int) -> list[symbolic.Firing]:
    """In a random order, so that the first few of a rule come from all its shapes and runs."""
    firings: list[symbolic.Firing] = []
    for i, (has_sign_extension, flags) in enumerate(RUNS):
        with tempfile.NamedTemporaryFile("w", suffix=".wat") as module:
            module.write(cases.module_text(len(RUNS) * seed + i, instances, has_sign_extension))
            module.flush()
            firings += trace(tracer, *flags.split(), *PASSES, module.name)
    random.Random(seed).shuffle(firings)
    return firings


def prove_modules(prover: Prover, tracer: Path, words: list[str]) -> None:
    flags = [word for word in words if word.startswith("-")]
    if flags == words:
        sys.exit("give at least one module")
    for module in (word for word in words if word not in flags):
        count = 0
        for count, firing in enumerate(trace(tracer, *flags, module), 1):
            prover.prove_firing(firing)
        print(f"{module}: {count} firings; {len(prover.answers)} queries so far", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the generated cases")
    parser.add_argument("--instances", type=int, default=24, help="of each shape, in each run")
    parser.add_argument("--most", type=int, help="proofs for one rule; all by default")
    parser.add_argument("tracer", type=Path, help="the program trace-rules")
    parser.add_argument("run", nargs=argparse.REMAINDER, help="wopt's flags and modules")
    arguments = parser.parse_args()
    prover = Prover(arguments.most)
    rules: list[str] = list(trace(arguments.tracer, "--rules"))
    if arguments.run:
        prove_modules(prover, arguments.tracer, arguments.run)
    else:
        for operation in trace(arguments.tracer, "--arithmetic"):
            prover.prove(f"twin of {operation['op']}", iter([symbolic.arithmetic_query(operation)]))
        for firing in generated_firings(arguments.tracer, arguments.seed, arguments.instances):
            prover.prove_firing(firing)
    prover.z3.communicate()

    missing = [rule for rule in rules if not prover.proved[rule]]
    of_rules = sum(prover.proved[rule] for rule in rules)
    print(
        f"proved {of_rules} instances of {len(rules) - len(missing)} of the {len(rules)} rules,"
        f" and {prover.proved.total() - of_rules} about the twin and known bits;"
        f" {prover.failures} not proved"
    )
    if missing and not arguments.run:
        sys.exit(f"no proved instance of: {' '.join(missing)}")
    sys.exit(prover.failures > 0)


if __name__ == "__main__":
    main()
