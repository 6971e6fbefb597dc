;; RUN: wopt %s --constant-folding -S -o - | FileCheck %s
;; RUN: wopt-wast --enable-wide-arithmetic %s
;; RUN: wopt-wast --enable-wide-arithmetic --constant-folding %s
;; RUN: wopt-wast --enable-wide-arithmetic -O2 %s
(module
  ;; CHECK-LABEL: (func $carry (export "carry") (result i64 i64)
  ;; CHECK-NEXT:    (i64.const 1)
  ;; CHECK-NEXT:    (i64.const 5))
  (func $carry (export "carry") (result i64 i64)
    (i64.add128 (i64.const -1) (i64.const 1) (i64.const 2) (i64.const 3)))
  ;; An operand keeps its side effect.
  ;; CHECK-LABEL: (func $product (export "product") (result i64)
  ;; CHECK-NEXT:    (local $factor i64)
  ;; CHECK-NEXT:    (local.set $factor (i64.const -3))
  ;; CHECK-NEXT:    (i64.mul (i64.add (i64.const -15) (i64.const -1)) (i64.const -3)))
  (func $product (export "product") (result i64) (local $factor i64)
    (i64.mul_wide_s (local.tee $factor (i64.const -3)) (i64.const 5))
    (i64.add)
    (i64.mul (local.get $factor)))
  ;; CHECK-LABEL: (func $unknown (export "unknown") (param $n i64) (result i64 i64)
  ;; CHECK-NEXT:    (i64.mul_wide_u (local.get $n) (i64.const 2)))
  (func $unknown (export "unknown") (param $n i64) (result i64 i64)
    (i64.mul_wide_u (local.get $n) (i64.const 2))))
(assert_return (invoke "carry") (i64.const 1) (i64.const 5))
(assert_return (invoke "product") (i64.const 48))
(assert_return (invoke "unknown" (i64.const -1)) (i64.const -2) (i64.const 1))
