;; RUN: wopt %s --peephole -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --peephole %s
;; RUN: wopt-wast --peephole --respell --shrink-level=2 %s
(module
  ;; CHECK-LABEL: (func $negated (export "negated") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.ge_s (local.get $x) (local.get $y)))
  (func $negated (export "negated") (param $x i32) (param $y i32) (result i32)
    (i32.eqz (i32.lt_s (local.get $x) (local.get $y))))

  ;; Left alone: NaN is neither less nor greater.
  ;; CHECK-LABEL: (func $negated_float (export "negated_float") (param $a f32) (param $b f32) (result i32)
  ;; CHECK-NEXT:    (i32.eqz (f32.lt (local.get $a) (local.get $b))))
  (func $negated_float (export "negated_float") (param $a f32) (param $b f32) (result i32)
    (i32.eqz (f32.lt (local.get $a) (local.get $b))))

  ;; CHECK-LABEL: (func $decided (export "decided") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.const 1))
  (func $decided (export "decided") (param $x i32) (result i32)
    (i32.lt_u (i32.and (local.get $x) (i32.const 255)) (i32.const 256)))

  ;; Left alone but for its form.
  ;; CHECK-LABEL: (func $undecided (export "undecided") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.lt_u (i32.and (local.get $x) (i32.const 255)) (i32.const 254)))
  (func $undecided (export "undecided") (param $x i32) (result i32)
    (i32.le_u (i32.and (local.get $x) (i32.const 255)) (i32.const 253)))

  ;; CHECK-LABEL: (func $below_one (export "below_one") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.eqz (local.get $x)))
  (func $below_one (export "below_one") (param $x i32) (result i32)
    (i32.lt_u (local.get $x) (i32.const 1)))

  ;; CHECK-LABEL: (func $solved (export "solved") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.eq (local.get $x) (i32.const -2)))
  (func $solved (export "solved") (param $x i32) (result i32)
    (i32.eq (i32.add (local.get $x) (i32.const 6)) (i32.const 4)))

  ;; Left alone.
  ;; CHECK-LABEL: (func $sum_may_wrap (export "sum_may_wrap") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.gt_u (i32.add (local.get $x) (i32.const 6)) (i32.const 9)))
  (func $sum_may_wrap (export "sum_may_wrap") (param $x i32) (result i32)
    (i32.gt_u (i32.add (local.get $x) (i32.const 6)) (i32.const 9)))

  ;; CHECK-LABEL: (func $as_condition (export "as_condition") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (i32.and (local.get $x) (i32.const 4))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (return (i32.const 7))))
  ;; CHECK-NEXT:    (i32.const 8))
  (func $as_condition (export "as_condition") (param $x i32) (result i32)
    (if
      (i32.and (i32.ne (i32.and (local.get $x) (i32.const 4)) (i32.const 0)) (i32.const 1))
      (then (return (i32.const 7))))
    (i32.const 8))

  ;; Left alone: the result must be 0 or 1.
  ;; CHECK-LABEL: (func $as_value (export "as_value") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.ne (i32.and (local.get $x) (i32.const 4)) (i32.const 0)))
  (func $as_value (export "as_value") (param $x i32) (result i32)
    (i32.ne (i32.and (local.get $x) (i32.const 4)) (i32.const 0)))

  ;; CHECK-LABEL: (func $joined (export "joined") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.le_u (local.get $x) (local.get $y)))
  (func $joined (export "joined") (param $x i32) (param $y i32) (result i32)
    (i32.or (i32.lt_u (local.get $x) (local.get $y)) (i32.eq (local.get $x) (local.get $y))))

  ;; Left alone.
  ;; CHECK-LABEL: (func $two_orders (export "two_orders") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.or (i32.lt_u (local.get $x) (local.get $y)) (i32.gt_s (local.get $x) (local.get $y))))
  (func $two_orders (export "two_orders") (param $x i32) (param $y i32) (result i32)
    (i32.or (i32.lt_u (local.get $x) (local.get $y)) (i32.gt_s (local.get $x) (local.get $y))))

  ;; CHECK-LABEL: (func $select_negated (export "select_negated") (param $x i32) (param $y i32) (param $z i32) (result i32)
  ;; CHECK-NEXT:    (select (local.get $y) (local.get $x) (local.get $z)))
  (func $select_negated (export "select_negated")
    (param $x i32) (param $y i32) (param $z i32) (result i32)
    (select (local.get $x) (local.get $y) (i32.eqz (local.get $z))))

  ;; CHECK-LABEL: (func $select_flag (export "select_flag") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.sub (i32.const 5) (i32.lt_u (local.get $x) (local.get $y))))
  (func $select_flag (export "select_flag") (param $x i32) (param $y i32) (result i32)
    (select (i32.const 4) (i32.const 5) (i32.lt_u (local.get $x) (local.get $y))))

  ;; CHECK-LABEL: (func $select_logic (export "select_logic") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.and (i32.eqz (local.get $x)) (i32.gt_u (local.get $y) (i32.const 3))))
  (func $select_logic (export "select_logic") (param $x i32) (param $y i32) (result i32)
    (select (i32.eqz (local.get $x)) (i32.const 0) (i32.gt_u (local.get $y) (i32.const 3))))

  ;; Left alone: the condition may be 2.
  ;; CHECK-LABEL: (func $select_wide_condition (export "select_wide_condition") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (select (i32.eqz (local.get $x)) (i32.const 0) (local.get $y)))
  (func $select_wide_condition (export "select_wide_condition")
    (param $x i32) (param $y i32) (result i32)
    (select (i32.eqz (local.get $x)) (i32.const 0) (local.get $y)))

  ;; CHECK-LABEL: (func $select_keeps_trap (export "select_keeps_trap") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (drop (i32.div_u (i32.const 1) (local.get $x)))
  ;; CHECK-NEXT:    (i32.const 5))
  (func $select_keeps_trap (export "select_keeps_trap") (param $x i32) (result i32)
    (select (i32.div_u (i32.const 1) (local.get $x)) (i32.const 5) (i32.const 0)))

  ;; CHECK-LABEL: (func $select_hoists (export "select_hoists") (param $x i32) (param $y i32) (param $z i32) (result i32)
  ;; CHECK-NEXT:    (i32.mul (select (local.get $x) (local.get $y) (local.get $z)) (i32.const 3)))
  (func $select_hoists (export "select_hoists")
    (param $x i32) (param $y i32) (param $z i32) (result i32)
    (select
      (i32.mul (local.get $x) (i32.const 3))
      (i32.mul (local.get $y) (i32.const 3))
      (local.get $z)))

  ;; Left alone: either division may trap.
  ;; CHECK-LABEL: (func $select_both_trap (export "select_both_trap") (param $x i32) (param $y i32) (param $z i32) (result i32)
  ;; CHECK-NEXT:    (select
  ;; CHECK-NEXT:      (i32.div_u (i32.const 6) (local.get $x))
  ;; CHECK-NEXT:      (i32.div_u (i32.const 6) (local.get $y))
  ;; CHECK-NEXT:      (local.get $z)))
  (func $select_both_trap (export "select_both_trap")
    (param $x i32) (param $y i32) (param $z i32) (result i32)
    (select
      (i32.div_u (i32.const 6) (local.get $x))
      (i32.div_u (i32.const 6) (local.get $y))
      (local.get $z)))

  ;; In an `if` only one of them ran.
  ;; CHECK-LABEL: (func $if_hoists (export "if_hoists") (param $x i32) (param $y i32) (param $z i32) (result i32)
  ;; CHECK-NEXT:    (i32.div_u
  ;; CHECK-NEXT:      (i32.const 6)
  ;; CHECK-NEXT:      (if (result i32) (local.get $z)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (local.get $x))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (local.get $y)))))
  (func $if_hoists (export "if_hoists") (param $x i32) (param $y i32) (param $z i32) (result i32)
    (if (result i32)
      (local.get $z)
      (then (i32.div_u (i32.const 6) (local.get $x)))
      (else (i32.div_u (i32.const 6) (local.get $y)))))

  ;; Left alone: one arm reads the local after changing it.
  ;; CHECK-LABEL: (func $if_changes_operand (export "if_changes_operand") (param $x i32) (param $z i32) (result i32)
  ;; CHECK-NEXT:    (if (result i32) (local.get $z)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (i32.sub (local.tee $x (i32.const 9)) (local.get $z)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (i32.sub (local.get $x) (i32.clz (local.get $z))))))
  (func $if_changes_operand (export "if_changes_operand") (param $x i32) (param $z i32) (result i32)
    (if (result i32)
      (local.get $z)
      (then (local.set $x (i32.const 9)) (i32.sub (local.get $x) (local.get $z)))
      (else (i32.sub (local.get $x) (i32.clz (local.get $z)))))))

(assert_return (invoke "negated" (i32.const 1) (i32.const 2)) (i32.const 0))
(assert_return (invoke "negated" (i32.const 2) (i32.const 2)) (i32.const 1))
(assert_return (invoke "negated_float" (f32.const nan) (f32.const 1)) (i32.const 1))
(assert_return (invoke "decided" (i32.const -1)) (i32.const 1))
(assert_return (invoke "undecided" (i32.const 253)) (i32.const 1))
(assert_return (invoke "undecided" (i32.const 254)) (i32.const 0))
(assert_return (invoke "below_one" (i32.const 0)) (i32.const 1))
(assert_return (invoke "below_one" (i32.const -1)) (i32.const 0))
(assert_return (invoke "solved" (i32.const -2)) (i32.const 1))
(assert_return (invoke "solved" (i32.const 2)) (i32.const 0))
(assert_return (invoke "sum_may_wrap" (i32.const -2)) (i32.const 0))
(assert_return (invoke "sum_may_wrap" (i32.const 4)) (i32.const 1))
(assert_return (invoke "as_condition" (i32.const 4)) (i32.const 7))
(assert_return (invoke "as_condition" (i32.const 3)) (i32.const 8))
(assert_return (invoke "as_value" (i32.const 4)) (i32.const 1))
(assert_return (invoke "joined" (i32.const 1) (i32.const 1)) (i32.const 1))
(assert_return (invoke "joined" (i32.const -1) (i32.const 1)) (i32.const 0))
(assert_return (invoke "two_orders" (i32.const -1) (i32.const 1)) (i32.const 0))
(assert_return (invoke "two_orders" (i32.const 1) (i32.const 1)) (i32.const 0))
(assert_return (invoke "select_negated" (i32.const 1) (i32.const 2) (i32.const 0)) (i32.const 1))
(assert_return (invoke "select_negated" (i32.const 1) (i32.const 2) (i32.const 3)) (i32.const 2))
(assert_return (invoke "select_flag" (i32.const 1) (i32.const 2)) (i32.const 4))
(assert_return (invoke "select_flag" (i32.const 2) (i32.const 1)) (i32.const 5))
(assert_return (invoke "select_logic" (i32.const 0) (i32.const 4)) (i32.const 1))
(assert_return (invoke "select_logic" (i32.const 0) (i32.const 3)) (i32.const 0))
(assert_return (invoke "select_wide_condition" (i32.const 0) (i32.const 2)) (i32.const 1))
(assert_trap (invoke "select_keeps_trap" (i32.const 0)) "integer divide by zero")
(assert_return (invoke "select_keeps_trap" (i32.const 1)) (i32.const 5))
(assert_return (invoke "select_hoists" (i32.const 1) (i32.const 2) (i32.const 0)) (i32.const 6))
(assert_trap (invoke "select_both_trap" (i32.const 0) (i32.const 2) (i32.const 0))
  "integer divide by zero")
(assert_return (invoke "if_hoists" (i32.const 0) (i32.const 2) (i32.const 0)) (i32.const 3))
(assert_trap (invoke "if_hoists" (i32.const 0) (i32.const 2) (i32.const 1))
  "integer divide by zero")
(assert_return (invoke "if_changes_operand" (i32.const 1) (i32.const 2)) (i32.const 7))
