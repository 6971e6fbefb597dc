;; RUN: wopt %s --split-tuples --split-locals --sink-values -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --split-tuples %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  ;; Both locals are read before either is set.
  ;; CHECK-LABEL: (func $swap (export "swap") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (drop (i32.div_u (i32.const 1) (local.get $y)))
  ;; CHECK-NEXT:    (i32.sub (local.get $y) (i32.mul (local.get $x) (i32.const 10))))
  (func $swap (export "swap") (param $x i32) (param $y i32) (result i32)
    (block (result i32 i32 i32)
      (local.set $x (i32.mul (local.get $x) (i32.const 10)))
      (local.get $y)
      (local.get $x)
      (i32.div_u (i32.const 1) (local.get $y)))
    (drop)
    (local.set $y)
    (local.set $x)
    (i32.sub (local.get $x) (local.get $y)))

  ;; Left alone: the values come from two places.
  ;; CHECK-LABEL: (func $choice (export "choice") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (local $x.2 (@name "x") i32)
  ;; CHECK-NEXT:    (local $y.3 (@name "y") i32)
  ;; CHECK-NEXT:    (if (result i32 i32) (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (i32.const 1)
  ;; CHECK-NEXT:        (i32.const 2))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (i32.const 4)
  ;; CHECK-NEXT:        (i32.const 3)))
  ;; CHECK-NEXT:    (local.set $x.2)
  ;; CHECK-NEXT:    (local.set $y.3)
  ;; CHECK-NEXT:    (i32.sub (local.get $x.2) (local.get $y.3)))
  (func $choice (export "choice") (param $x i32) (param $y i32) (result i32)
    (if (result i32 i32) (local.get $x)
      (then (i32.const 1) (i32.const 2))
      (else (i32.const 4) (i32.const 3)))
    (local.set $x)
    (local.set $y)
    (i32.sub (local.get $x) (local.get $y))))

(assert_return (invoke "swap" (i32.const 1) (i32.const 2)) (i32.const -8))
(assert_trap (invoke "swap" (i32.const 1) (i32.const 0)) "integer divide by zero")
(assert_return (invoke "choice" (i32.const 1) (i32.const 0)) (i32.const 1))
(assert_return (invoke "choice" (i32.const 0) (i32.const 0)) (i32.const -1))
