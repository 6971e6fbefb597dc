"""Print a script whose module has 200 of each kind of item, and uses the last ones most."""

N = 200
print("(module")
for i in range(N):
    print(f'(import "spectest" "print" (func $i{i}))')
for i in range(N - 1):
    print(f"(type $t{i} (sub (struct{' (field i32)' * i})))")
    print(f"(global $g{i} i32 (i32.const {i}))")
print("(type $t199 (struct (field (ref null $t198))))")
print("(global $g199 i32 (i32.add (global.get $g198) (i32.const 1)))")
for i in range(N):
    print(f"(func $f{i} {'(param i32)' if i == 1 else ''})")
print('(func (export "main") (result i32)')
print("(call $i199) (call $f199) (drop (struct.new_default $t199)) (drop (global.get $g199))" * 9)
print("(global.get $g199)))")
print('(assert_return (invoke "main") (i32.const 199))')
