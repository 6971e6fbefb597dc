;; The printer's layout. This module is written as it prints, so it must come out unchanged.
;; RUN: wopt -S %s -o - | diff - <(grep -v '^ *;;' %s)
(module $layout
  (type (;0;) (func))
  (type (;1;) (func (result i32 i32)))
  (type (;2;) (func (param i32 i32 i64 f32) (result i32)))
  (type (;3;) (func (param i32) (result i32)))
  (func $effect)
  (func $pair (result i32 i32)
    (i32.const 1)
    (i32.const 2))
  (func $locals (export "a") (export "b") (param i32) (param $x i32) (param i64 f32) (result i32)
    (local i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32)
    (local i32 f64)
    (local $named i32)
    (local i64)
    (i32.add (local.get 0) (local.get $named)))
  (func $width (param $operand i32) (result i32)
    ;; The first takes 100 columns, and the second would take 101.
    (drop (i32.add (i32.mul (local.get $operand) (i32.const 1000000)) (i32.clz (i32.const 100000))))
    (drop
      (i32.add (i32.mul (local.get $operand) (i32.const 1000000)) (i32.clz (i32.const 1000000))))
    (local.get $operand))
  (func $blocks (param $x i32) (result i32)
    (block)
    (loop $again
      (br_if $again (local.get $x)))
    (if (local.get $x)
      (then)
      (else
        (call $effect)))
    (if (result i32)
      (block (result i32)
        (br_if 0 (i32.const 1) (local.get $x)))
      (then
        (i32.const 1))
      (else
        (i32.const 2))))
  (func $stack (param $x i32) (result i32)
    ;; Several values fold if one instruction takes them all.
    (drop (i32.add (call $pair)))
    (call $pair)
    (drop)
    (drop)
    ;; A value does not fold past a statement, or into a block.
    (local.get $x)
    (call $effect)
    (i32.add (i32.const 1))
    (block (param i32) (result i32)
      (i32.eqz))
    (call $effect)
    (if
      (then))
    (unreachable)
    (i32.eqz (i32.add (i32.const 1))))
)
