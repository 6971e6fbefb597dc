;; RUN: wopt %s --remove-relaxed-simd -S -o - | FileCheck %s
;; RUN: wopt-wast --remove-relaxed-simd %s
(module
  (global $calls (export "calls") (mut i32) (i32.const 0))
  ;; CHECK-LABEL: (func $operand (result v128)
  ;; CHECK-NEXT:    (global.set $calls (i32.add (global.get $calls) (i32.const 1)))
  ;; CHECK-NEXT:    (v128.const i32x4 0x00000000 0x00000000 0x00000000 0x00000000))
  (func $operand (result v128)
    (global.set $calls (i32.add (global.get $calls) (i32.const 1)))
    (v128.const i64x2 0 0))
  ;; The operands still run.
  ;; CHECK-LABEL: (func $relaxed (export "relaxed") (result i32)
  ;; CHECK-NEXT:    (call $operand)
  ;; CHECK-NEXT:    (call $operand)
  ;; CHECK-NEXT:    (unreachable))
  (func $relaxed (export "relaxed") (result i32)
    (v128.any_true (f32x4.relaxed_min (call $operand) (call $operand))))
  ;; CHECK-LABEL: (func $strict (export "strict") (result i32)
  ;; CHECK-NEXT:    (v128.any_true (f32x4.min (call $operand) (call $operand))))
  (func $strict (export "strict") (result i32)
    (v128.any_true (f32x4.min (call $operand) (call $operand)))))
(assert_trap (invoke "relaxed") "unreachable")
(assert_return (get "calls") (i32.const 2))
(assert_return (invoke "strict") (i32.const 0))
