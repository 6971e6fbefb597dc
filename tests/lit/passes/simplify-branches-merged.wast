;; RUN: wopt %s --simplify-branches --shrink-level=2 -S -o - | FileCheck %s
;; RUN: wopt %s --simplify-branches -S -o - | not grep -E 'i32.(and|or)'
;; RUN: wopt-wast %s && wopt-wast --simplify-branches --shrink-level=2 %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (global $trace (mut i32) (i32.const 0))
  ;; Adds a digit to the trace, which `$notes` returns and clears.
  (func $note (param $digit i32)
    (global.set $trace (i32.add (i32.mul (global.get $trace) (i32.const 10)) (local.get $digit))))
  (func $notes (export "notes") (result i32)
    (global.get $trace)
    (global.set $trace (i32.const 0)))
  (memory 1)

  ;; CHECK-LABEL: (func $nested_ifs (export "nested_ifs") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (if (i32.and (i32.eq (local.get $x) (i32.const 1)) (i32.eq (local.get $y) (i32.const 2)))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1))))
  ;; CHECK-NEXT:    (call $notes))
  (func $nested_ifs (export "nested_ifs") (param $x i32) (param $y i32) (result i32)
    (if (i32.eq (local.get $x) (i32.const 1)) (then (if (i32.eq (local.get $y) (i32.const 2)) (then (call $note (i32.const 1))))))
    (call $notes))

  ;; Left alone: 1 and 2 are both true, but have no bit in common.
  ;; CHECK-LABEL: (func $nested_ifs_of_numbers (export "nested_ifs_of_numbers") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (if (local.get $y)
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (call $note (i32.const 1))))))
  ;; CHECK-NEXT:    (call $notes))
  (func $nested_ifs_of_numbers (export "nested_ifs_of_numbers") (param $x i32) (param $y i32) (result i32)
    (if (local.get $x) (then (if (local.get $y) (then (call $note (i32.const 1))))))
    (call $notes))

  ;; CHECK-LABEL: (func $branches_to_one_label (export "branches_to_one_label") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (if $out (i32.eqz (i32.or (local.get $x) (local.get $y)))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1))
  ;; CHECK-NEXT:        (br_if $out (i32.eqz (local.get $x)))
  ;; CHECK-NEXT:        (br_if $out (i32.load (local.get $y)))
  ;; CHECK-NEXT:        (call $note (i32.const 2))))
  ;; CHECK-NEXT:    (call $notes))
  (func $branches_to_one_label (export "branches_to_one_label") (param $x i32) (param $y i32) (result i32)
    (block $out
      (br_if $out (local.get $x))
      (br_if $out (local.get $y))
      (call $note (i32.const 1))
      (br_if $out (i32.eqz (local.get $x)))
      (br_if $out (i32.load (local.get $y)))
      (call $note (i32.const 2)))
    (call $notes)))
(assert_return (invoke "nested_ifs" (i32.const 0) (i32.const 0)) (i32.const 0))
(assert_return (invoke "nested_ifs" (i32.const 1) (i32.const 1)) (i32.const 0))
(assert_return (invoke "nested_ifs" (i32.const 1) (i32.const 2)) (i32.const 1))
(assert_return (invoke "nested_ifs_of_numbers" (i32.const 1) (i32.const 2)) (i32.const 1))
(assert_return (invoke "branches_to_one_label" (i32.const 0) (i32.const 0)) (i32.const 1))
(assert_return (invoke "branches_to_one_label" (i32.const 1) (i32.const 0)) (i32.const 0))
(assert_return (invoke "branches_to_one_label" (i32.const 0) (i32.const 2)) (i32.const 0))
