;; RUN: wopt %s --finish-branches -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --finish-branches %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (global $trace (mut i32) (i32.const 0))
  ;; Adds a digit to the trace, which `$notes` returns and clears.
  (func $note (param $digit i32)
    (global.set $trace (i32.add (i32.mul (global.get $trace) (i32.const 10)) (local.get $digit))))
  (func $notes (export "notes") (result i32)
    (global.get $trace)
    (global.set $trace (i32.const 0)))

  ;; CHECK-LABEL: (func $if_at_end_of_arm (export "if_at_end_of_arm") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1))
  ;; CHECK-NEXT:        (br_if 0 (local.get $y))
  ;; CHECK-NEXT:        (call $note (i32.const 2))))
  ;; CHECK-NEXT:    (call $notes))
  (func $if_at_end_of_arm (export "if_at_end_of_arm") (param $x i32) (param $y i32) (result i32)
    (if (local.get $x) (then (call $note (i32.const 1)) (if (i32.eqz (local.get $y)) (then (call $note (i32.const 2))))))
    (call $notes))

  ;; Left alone: with an `eqz` it would be no shorter.
  ;; CHECK-LABEL: (func $costly_negation (export "costly_negation") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1))
  ;; CHECK-NEXT:        (if (local.get $y)
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (call $note (i32.const 2))))))
  ;; CHECK-NEXT:    (call $notes))
  (func $costly_negation (export "costly_negation") (param $x i32) (param $y i32) (result i32)
    (if (local.get $x) (then (call $note (i32.const 1)) (if (local.get $y) (then (call $note (i32.const 2))))))
    (call $notes))

  ;; CHECK-LABEL: (func $chain_of_cases (export "chain_of_cases") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (if (i32.eq (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (call $note (i32.const 2)))
  ;; CHECK-NEXT:          (else
  ;; CHECK-NEXT:            (call $note (i32.const 3)))))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (call $note (i32.const 1))))
  ;; CHECK-NEXT:    (call $notes))
  (func $chain_of_cases (export "chain_of_cases") (param $x i32) (result i32)
    (block $out
      (if (i32.eqz (local.get $x)) (then (call $note (i32.const 1)) (br $out)))
      (if (i32.eq (local.get $x) (i32.const 1)) (then (call $note (i32.const 2)) (br $out)))
      (call $note (i32.const 3)))
    (call $notes))

  ;; CHECK-LABEL: (func $two_jumps_back (export "two_jumps_back") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (if (local.tee $x (i32.sub (local.get $x) (i32.const 1)))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (if (i32.and (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:            (then
  ;; CHECK-NEXT:              (call $note (i32.const 1)))
  ;; CHECK-NEXT:            (else
  ;; CHECK-NEXT:              (call $note (i32.const 2))))
  ;; CHECK-NEXT:          (br $again))))
  ;; CHECK-NEXT:    (call $notes))
  (func $two_jumps_back (export "two_jumps_back") (param $x i32) (result i32)
    (loop $again
      (if (i32.eqz (local.tee $x (i32.sub (local.get $x) (i32.const 1)))) (then (return (call $notes))))
      (if (i32.and (local.get $x) (i32.const 1)) (then (call $note (i32.const 1)) (br $again)))
      (call $note (i32.const 2))
      (br $again))
    (unreachable))

  ;; CHECK-LABEL: (func $return_behind_negation (export "return_behind_negation") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (result i32) (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 2))
  ;; CHECK-NEXT:        (call $notes))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (call $note (i32.const 1))
  ;; CHECK-NEXT:        (call $notes))))
  (func $return_behind_negation (export "return_behind_negation") (param $x i32) (result i32)
    (if (i32.eqz (local.get $x)) (then (call $note (i32.const 1)) (return (call $notes))))
    (call $note (i32.const 2))
    (call $notes))

  ;; CHECK-LABEL: (func $early_return (export "early_return") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (drop (br_if 0 (i32.const 7) (local.get $x)))
  ;; CHECK-NEXT:    (call $note (i32.const 1))
  ;; CHECK-NEXT:    (call $notes))
  (func $early_return (export "early_return") (param $x i32) (result i32)
    (if (local.get $x) (then (return (i32.const 7))))
    (call $note (i32.const 1))
    (call $notes))

  ;; CHECK-LABEL: (func $early_return_of_tested_value (export "early_return_of_tested_value") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (drop
  ;; CHECK-NEXT:      (br_if 0
  ;; CHECK-NEXT:        (local.tee $x (i32.mul (local.get $x) (local.get $x)))
  ;; CHECK-NEXT:        (i32.gt_u (local.get $x) (i32.const 9))))
  ;; CHECK-NEXT:    (call $note (local.get $x))
  ;; CHECK-NEXT:    (call $notes))
  (func $early_return_of_tested_value (export "early_return_of_tested_value") (param $x i32) (result i32)
    (if (i32.gt_u (local.tee $x (i32.mul (local.get $x) (local.get $x))) (i32.const 9)) (then (return (local.get $x))))
    (call $note (local.get $x))
    (call $notes))

  ;; Left alone: the condition sets the local once more.
  ;; CHECK-LABEL: (func $early_return_of_later_value (export "early_return_of_later_value") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if
  ;; CHECK-NEXT:      (i32.gt_u (local.tee $x (i32.mul (local.get $x) (local.get $x))) (local.tee $x (i32.const 9)))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (return (local.get $x))))
  ;; CHECK-NEXT:    (call $note (local.get $x))
  ;; CHECK-NEXT:    (call $notes))
  (func $early_return_of_later_value (export "early_return_of_later_value") (param $x i32) (result i32)
    (if (i32.gt_u (local.tee $x (i32.mul (local.get $x) (local.get $x))) (local.tee $x (i32.const 9))) (then (return (local.get $x))))
    (call $note (local.get $x))
    (call $notes))

  ;; Left alone: the value may trap.
  ;; CHECK-LABEL: (func $early_return_of_quotient (export "early_return_of_quotient") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (return (i32.div_u (i32.const 8) (local.get $x)))))
  ;; CHECK-NEXT:    (call $note (i32.const 1))
  ;; CHECK-NEXT:    (call $notes))
  (func $early_return_of_quotient (export "early_return_of_quotient") (param $x i32) (result i32)
    (if (local.get $x) (then (return (i32.div_u (i32.const 8) (local.get $x)))))
    (call $note (i32.const 1))
    (call $notes)))
(assert_return (invoke "if_at_end_of_arm" (i32.const 0) (i32.const 0)) (i32.const 0))
(assert_return (invoke "if_at_end_of_arm" (i32.const 1) (i32.const 0)) (i32.const 12))
(assert_return (invoke "if_at_end_of_arm" (i32.const 1) (i32.const 1)) (i32.const 1))
(assert_return (invoke "costly_negation" (i32.const 1) (i32.const 0)) (i32.const 1))
(assert_return (invoke "costly_negation" (i32.const 1) (i32.const 1)) (i32.const 12))
(assert_return (invoke "chain_of_cases" (i32.const 0)) (i32.const 1))
(assert_return (invoke "chain_of_cases" (i32.const 1)) (i32.const 2))
(assert_return (invoke "chain_of_cases" (i32.const 2)) (i32.const 3))
(assert_return (invoke "two_jumps_back" (i32.const 3)) (i32.const 21))
(assert_return (invoke "return_behind_negation" (i32.const 0)) (i32.const 1))
(assert_return (invoke "return_behind_negation" (i32.const 1)) (i32.const 2))
(assert_return (invoke "early_return" (i32.const 0)) (i32.const 1))
(assert_return (invoke "early_return" (i32.const 1)) (i32.const 7))
(assert_return (invoke "early_return_of_tested_value" (i32.const 1)) (i32.const 1))
(assert_return (invoke "early_return_of_tested_value" (i32.const 5)) (i32.const 25))
(assert_return (invoke "early_return_of_later_value" (i32.const 0)) (i32.const 9))
(assert_return (invoke "early_return_of_later_value" (i32.const 5)) (i32.const 9))
(assert_return (invoke "early_return_of_quotient" (i32.const 0)) (i32.const 1))
(assert_return (invoke "early_return_of_quotient" (i32.const 2)) (i32.const 4))
