"""Print a module whose many functions call each other in chains and cycles, directly and not."""

import random

COUNT = 600
choose = random.Random(1)


def expression(function: int, depth: int) -> str:
    if depth == 0:
        constant = f"(i32.const {choose.randrange(8)})"
        return choose.choice(["(local.get 0)", "(local.get 1)", "(global.get 0)", constant])
    a, b = expression(function, depth - 1), expression(function, choose.randrange(depth))
    near = min(max(function + choose.randrange(-20, 3), 0), COUNT - 1)
    return choose.choice(
        [
            f"(i32.add {a} {b})",
            f"(i32.xor {a} {b})",
            f"(i32.extend8_s {a})",
            f"(i32.load {a})",
            f"(local.tee 1 {a})",
            f"(if (result i32) {a} (then {b}) (else (i32.const 1)))",
            f"(block (result i32) (memory.fill {a} {b} (i32.const 40)) (i32.const 0))",
            f"(call {near} {a})",
            f"(call {near} {a})",
            f"(call_indirect (param i32) (result i32) {a} (i32.const {choose.randrange(4)}))",
        ]
    )


print("(module (memory 1) (global (mut i32) (i32.const 0)) (table funcref (elem 1 2 3 4))")
for index in range(COUNT):
    export = f'(export "f{index}")' if index % 5 == 0 else ""
    body = expression(index, choose.randrange(7))
    print(f"(func $f{index} {export} (param i32) (result i32) (local i32) {body})")
print(")")
