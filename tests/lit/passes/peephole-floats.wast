;; RUN: wopt %s --peephole -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --peephole %s
;; RUN: wopt-wast --peephole --respell --shrink-level=2 %s
(module
  ;; CHECK-LABEL: (func $signs (export "signs") (param $a f32) (result f32)
  ;; CHECK-NEXT:    (f32.abs (local.get $a)))
  (func $signs (export "signs") (param $a f32) (result f32)
    (f32.abs (f32.neg (f32.neg (f32.neg (local.get $a))))))

  ;; CHECK-LABEL: (func $negated_term (export "negated_term") (param $a f32) (param $b f32) (result f32)
  ;; CHECK-NEXT:    (f32.sub (local.get $a) (local.get $b)))
  (func $negated_term (export "negated_term") (param $a f32) (param $b f32) (result f32)
    (f32.add (local.get $a) (f32.neg (local.get $b))))

  ;; Left alone: -0 + 0 is 0.
  ;; CHECK-LABEL: (func $plus_zero (export "plus_zero") (param $a f32) (result f32)
  ;; CHECK-NEXT:    (f32.add (local.get $a) (f32.const 0)))
  (func $plus_zero (export "plus_zero") (param $a f32) (result f32)
    (f32.add (local.get $a) (f32.const 0)))

  ;; Left alone: it quiets a NaN.
  ;; CHECK-LABEL: (func $times_one (export "times_one") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.and
  ;; CHECK-NEXT:      (i32.reinterpret_f32 (f32.mul (f32.reinterpret_i32 (local.get $x)) (f32.const 1)))
  ;; CHECK-NEXT:      (i32.const 4194304)))
  (func $times_one (export "times_one") (param $x i32) (result i32)
    (i32.and
      (i32.reinterpret_f32 (f32.mul (f32.reinterpret_i32 (local.get $x)) (f32.const 1)))
      (i32.const 0x400000)))

  ;; CHECK-LABEL: (func $compare_promoted (export "compare_promoted") (param $a f32) (result i32)
  ;; CHECK-NEXT:    (f32.lt (local.get $a) (f32.const 0.5)))
  (func $compare_promoted (export "compare_promoted") (param $a f32) (result i32)
    (f64.lt (f64.promote_f32 (local.get $a)) (f64.const 0.5)))

  ;; Left alone: no f32 is this number.
  ;; CHECK-LABEL: (func $compare_inexact (export "compare_inexact") (param $a f32) (result i32)
  ;; CHECK-NEXT:    (f64.eq (f64.promote_f32 (local.get $a)) (f64.const 0.1)))
  (func $compare_inexact (export "compare_inexact") (param $a f32) (result i32)
    (f64.eq (f64.promote_f32 (local.get $a)) (f64.const 0.1)))

  ;; CHECK-LABEL: (func $round_trip (export "round_trip") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local.get $x))
  (func $round_trip (export "round_trip") (param $x i32) (result i32)
    (i32.trunc_f64_s (f64.floor (f64.convert_i32_s (local.get $x)))))

  ;; Left alone: an f32 has too few digits.
  ;; CHECK-LABEL: (func $lossy_round_trip (export "lossy_round_trip") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.trunc_f32_s (f32.convert_i32_s (local.get $x))))
  (func $lossy_round_trip (export "lossy_round_trip") (param $x i32) (result i32)
    (i32.trunc_f32_s (f32.convert_i32_s (local.get $x)))))

(assert_return (invoke "signs" (f32.const -2)) (f32.const 2))
(assert_return (invoke "negated_term" (f32.const 0) (f32.const 0)) (f32.const 0))
(assert_return (invoke "negated_term" (f32.const -0) (f32.const 0)) (f32.const -0))
(assert_return (invoke "plus_zero" (f32.const -0)) (f32.const 0))
(assert_return (invoke "times_one" (i32.const 0x7fa00000)) (i32.const 4194304))
(assert_return (invoke "compare_promoted" (f32.const 0.25)) (i32.const 1))
(assert_return (invoke "compare_inexact" (f32.const 0.1)) (i32.const 0))
(assert_return (invoke "round_trip" (i32.const 0x80000000)) (i32.const -2147483648))
(assert_return (invoke "lossy_round_trip" (i32.const 0x1000001)) (i32.const 16777216))
