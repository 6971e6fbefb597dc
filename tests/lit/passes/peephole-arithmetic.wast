;; RUN: wopt %s --peephole -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --peephole %s
;; RUN: wopt-wast --peephole --respell --shrink-level=2 %s
(module
  ;; Constants fold, from the leaves up.
  ;; CHECK-LABEL: (func $folds (export "folds") (result i32)
  ;; CHECK-NEXT:    (i32.const 35))
  (func $folds (export "folds") (result i32)
    (i32.mul (i32.add (i32.const 2) (i32.const 3)) (i32.wrap_i64 (i64.const 7))))

  ;; Left alone: this division traps.
  ;; CHECK-LABEL: (func $keeps_trap (export "keeps_trap") (result i32)
  ;; CHECK-NEXT:    (i32.div_s (i32.const -2147483648) (i32.const -1)))
  (func $keeps_trap (export "keeps_trap") (result i32)
    (i32.div_s (i32.const 0x80000000) (i32.const -1)))

  ;; Left alone: the engine chooses the sign of this NaN.
  ;; CHECK-LABEL: (func $keeps_nan (export "keeps_nan") (result i32)
  ;; CHECK-NEXT:    (f32.eq (f32.div (f32.const 0) (f32.const 0)) (f32.const 1)))
  (func $keeps_nan (export "keeps_nan") (result i32)
    (f32.eq (f32.div (f32.const 0) (f32.const 0)) (f32.const 1)))

  ;; Left alone: a vector constant is longer than a splat.
  ;; CHECK-LABEL: (func $keeps_splat (export "keeps_splat") (result i32)
  ;; CHECK-NEXT:    (i32x4.extract_lane 1 (i32x4.splat (i32.const 5))))
  (func $keeps_splat (export "keeps_splat") (result i32)
    (i32x4.extract_lane 1 (i32x4.splat (i32.const 5))))

  ;; CHECK-LABEL: (func $constant_right (export "constant_right") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.gt_s (local.get $x) (i32.const 5)))
  (func $constant_right (export "constant_right") (param $x i32) (result i32)
    (i32.lt_s (i32.const 5) (local.get $x)))

  ;; Constants meet through a shift and a difference.
  ;; CHECK-LABEL: (func $gathers (export "gathers") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.add (i32.sub (local.get $y) (i32.shl (local.get $x) (i32.const 2))) (i32.const 8)))
  (func $gathers (export "gathers") (param $x i32) (param $y i32) (result i32)
    (i32.add
      (i32.sub (local.get $y) (i32.shl (i32.add (local.get $x) (i32.const 3)) (i32.const 2)))
      (i32.const 20)))

  ;; Left alone: one constant has nothing to meet.
  ;; CHECK-LABEL: (func $lone_addend (export "lone_addend") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.add (i32.add (local.get $x) (i32.const 3)) (local.get $y)))
  (func $lone_addend (export "lone_addend") (param $x i32) (param $y i32) (result i32)
    (i32.add (i32.add (local.get $x) (i32.const 3)) (local.get $y)))

  ;; CHECK-LABEL: (func $negations (export "negations") (param $x i64) (param $y i64) (result i64)
  ;; CHECK-NEXT:    (i64.sub (i64.mul (local.get $y) (i64.const -3)) (local.get $x)))
  (func $negations (export "negations") (param $x i64) (param $y i64) (result i64)
    (i64.add
      (i64.sub (i64.const 0) (local.get $x))
      (i64.mul (i64.sub (i64.const 0) (local.get $y)) (i64.const 3))))

  ;; Left alone: the second operand changes the first.
  ;; CHECK-LABEL: (func $negation_order (export "negation_order") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.add (i32.sub (i32.const 0) (local.get $x)) (local.tee $x (i32.const 9))))
  (func $negation_order (export "negation_order") (param $x i32) (result i32)
    (i32.add (i32.sub (i32.const 0) (local.get $x)) (local.tee $x (i32.const 9))))

  ;; CHECK-LABEL: (func $complement (export "complement") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.sub (i32.const 0) (local.get $x)))
  (func $complement (export "complement") (param $x i32) (result i32)
    (i32.add (i32.xor (local.get $x) (i32.const -1)) (i32.const 1)))

  ;; CHECK-LABEL: (func $cancels (export "cancels") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (local.get $x))
  (func $cancels (export "cancels") (param $x i32) (param $y i32) (result i32)
    (i32.sub (i32.add (local.get $x) (local.get $y)) (local.get $y)))

  ;; Left alone: the local changes in between.
  ;; CHECK-LABEL: (func $not_the_same (export "not_the_same") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.sub
  ;; CHECK-NEXT:      (i32.add (local.get $x) (local.tee $x (local.get $y)))
  ;; CHECK-NEXT:      (i32.mul (local.get $x) (i32.const 3))))
  (func $not_the_same (export "not_the_same") (param $x i32) (param $y i32) (result i32)
    (i32.sub
      (i32.add (local.get $x) (local.tee $x (local.get $y)))
      (i32.mul (local.get $x) (i32.const 3))))

  ;; The division stays, for its trap.
  ;; CHECK-LABEL: (func $times_zero (export "times_zero") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (drop (i32.div_u (i32.const 1) (local.get $x)))
  ;; CHECK-NEXT:    (i32.const 0))
  (func $times_zero (export "times_zero") (param $x i32) (result i32)
    (i32.mul (i32.div_u (i32.const 1) (local.get $x)) (i32.const 0)))

  ;; CHECK-LABEL: (func $powers_of_two (export "powers_of_two") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.add
  ;; CHECK-NEXT:      (i32.shl (i32.shr_u (local.get $x) (i32.const 4)) (i32.const 3))
  ;; CHECK-NEXT:      (i32.and (local.get $x) (i32.const 3))))
  (func $powers_of_two (export "powers_of_two") (param $x i32) (result i32)
    (i32.add
      (i32.mul (i32.div_u (local.get $x) (i32.const 16)) (i32.const 8))
      (i32.rem_u (local.get $x) (i32.const 4))))

  ;; Left alone: it rounds toward zero.
  ;; CHECK-LABEL: (func $signed_division (export "signed_division") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.div_s (local.get $x) (i32.const 8)))
  (func $signed_division (export "signed_division") (param $x i32) (result i32)
    (i32.div_s (local.get $x) (i32.const 8)))

  ;; CHECK-LABEL: (func $small_dividend (export "small_dividend") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.shr_u (local.get $x) (i32.const 27)))
  (func $small_dividend (export "small_dividend") (param $x i32) (result i32)
    (i32.div_s (i32.shr_u (local.get $x) (i32.const 24)) (i32.const 8)))

  ;; A mask only where zero is all that matters.
  ;; CHECK-LABEL: (func $signed_remainder (export "signed_remainder") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.add
  ;; CHECK-NEXT:      (i32.eqz (i32.and (local.get $x) (i32.const 3)))
  ;; CHECK-NEXT:      (i32.rem_s (local.get $x) (i32.const 4))))
  (func $signed_remainder (export "signed_remainder") (param $x i32) (result i32)
    (i32.add
      (i32.eqz (i32.rem_s (local.get $x) (i32.const 4)))
      (i32.rem_s (local.get $x) (i32.const 4))))

  ;; CHECK-LABEL: (func $large_divisor (export "large_divisor") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.gt_u (local.get $x) (i32.const -3)))
  (func $large_divisor (export "large_divisor") (param $x i32) (result i32)
    (i32.div_u (local.get $x) (i32.const -2))))

(assert_return (invoke "folds") (i32.const 35))
(assert_trap (invoke "keeps_trap") "integer overflow")
(assert_return (invoke "keeps_nan") (i32.const 0))
(assert_return (invoke "keeps_splat") (i32.const 5))
(assert_return (invoke "constant_right" (i32.const 5)) (i32.const 0))
(assert_return (invoke "constant_right" (i32.const 6)) (i32.const 1))
(assert_return (invoke "gathers" (i32.const 1) (i32.const 2)) (i32.const 6))
(assert_return (invoke "gathers" (i32.const -3) (i32.const 0x7fffffff)) (i32.const -2147483629))
(assert_return (invoke "lone_addend" (i32.const 1) (i32.const 2)) (i32.const 6))
(assert_return (invoke "negations" (i64.const 5) (i64.const 7)) (i64.const -26))
(assert_return (invoke "negation_order" (i32.const 4)) (i32.const 5))
(assert_return (invoke "complement" (i32.const 7)) (i32.const -7))
(assert_return (invoke "cancels" (i32.const 3) (i32.const 4)) (i32.const 3))
(assert_return (invoke "not_the_same" (i32.const 1) (i32.const 2)) (i32.const -3))
(assert_trap (invoke "times_zero" (i32.const 0)) "integer divide by zero")
(assert_return (invoke "times_zero" (i32.const 1)) (i32.const 0))
(assert_return (invoke "powers_of_two" (i32.const -1)) (i32.const 2147483643))
(assert_return (invoke "powers_of_two" (i32.const 37)) (i32.const 17))
(assert_return (invoke "signed_division" (i32.const -7)) (i32.const 0))
(assert_return (invoke "small_dividend" (i32.const -7)) (i32.const 31))
(assert_return (invoke "signed_remainder" (i32.const -5)) (i32.const -1))
(assert_return (invoke "signed_remainder" (i32.const -8)) (i32.const 1))
(assert_return (invoke "large_divisor" (i32.const -1)) (i32.const 1))
(assert_return (invoke "large_divisor" (i32.const -3)) (i32.const 0))
