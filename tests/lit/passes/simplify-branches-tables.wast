;; RUN: wopt %s --simplify-branches --shrink-level=2 -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --simplify-branches --shrink-level=2 %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (global $trace (mut i32) (i32.const 0))
  ;; Adds a digit to the trace, which `$notes` returns and clears.
  (func $note (param $digit i32)
    (global.set $trace (i32.add (i32.mul (global.get $trace) (i32.const 10)) (local.get $digit))))
  (func $notes (export "notes") (result i32)
    (global.get $trace)
    (global.set $trace (i32.const 0)))

  ;; CHECK-LABEL: (func $constant_index (export "constant_index") (result i32)
  ;; CHECK-NEXT:    (call $notes))
  (func $constant_index (export "constant_index") (result i32)
    (block $b (block $a (br_table $a $b $a (i32.const 1))) (call $note (i32.const 1)))
    (call $notes))

  ;; CHECK-LABEL: (func $one_target (export "one_target") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (call $note (i32.const 1))
  ;; CHECK-NEXT:    (drop (i32.div_u (i32.const 1) (local.get $x)))
  ;; CHECK-NEXT:    (call $notes))
  (func $one_target (export "one_target") (param $x i32) (result i32)
    (block $a (call $note (i32.const 1)) (br_table $a $a (i32.div_u (i32.const 1) (local.get $x))))
    (call $notes))

  ;; CHECK-LABEL: (func $defaults_at_both_ends (export "defaults_at_both_ends") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $d
  ;; CHECK-NEXT:      (block $c
  ;; CHECK-NEXT:        (block $b
  ;; CHECK-NEXT:          (block $a
  ;; CHECK-NEXT:            (br_table $a $b $c $a $d (i32.sub (local.get $x) (i32.const 5))))
  ;; CHECK-NEXT:          (call $note (i32.const 1)))
  ;; CHECK-NEXT:        (call $note (i32.const 2)))
  ;; CHECK-NEXT:      (call $note (i32.const 3)))
  ;; CHECK-NEXT:    (call $notes))
  (func $defaults_at_both_ends (export "defaults_at_both_ends") (param $x i32) (result i32)
    (block $d
      (block $c
        (block $b
          (block $a (br_table $d $d $d $d $d $a $b $c $a $d $d (local.get $x)))
          (call $note (i32.const 1)))
        (call $note (i32.const 2)))
      (call $note (i32.const 3)))
    (call $notes))

  ;; CHECK-LABEL: (func $with_value (export "with_value") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (call $note
  ;; CHECK-NEXT:      (block $a (result i32)
  ;; CHECK-NEXT:        (br_table $a 1 (i32.const 1) (local.get $x))))
  ;; CHECK-NEXT:    (call $notes))
  (func $with_value (export "with_value") (param $x i32) (result i32)
    (block $b (result i32)
      (call $note (block $a (result i32) (br_table $a $b $b $b (i32.const 1) (local.get $x))))
      (call $notes)))

  ;; CHECK-LABEL: (func $one_range (export "one_range") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (i32.lt_u (i32.sub (local.get $x) (i32.const 10)) (i32.const 4))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1))))
  ;; CHECK-NEXT:    (call $notes))
  (func $one_range (export "one_range") (param $x i32) (result i32)
    (block $b
      (block $a (br_table $a $a $a $a $b (i32.sub (local.get $x) (i32.const 10))))
      (call $note (i32.const 1)))
    (call $notes))

  ;; CHECK-LABEL: (func $sparse (export "sparse") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local i32)
  ;; CHECK-NEXT:    (block $c
  ;; CHECK-NEXT:      (if (i32.ne (local.tee 1 (i32.and (local.get $x) (i32.const 255))) (i32.const 20))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (br_if $c (local.get 1))
  ;; CHECK-NEXT:          (call $note (i32.const 1))))
  ;; CHECK-NEXT:      (call $note (i32.const 2)))
  ;; CHECK-NEXT:    (call $notes))
  (func $sparse (export "sparse") (param $x i32) (result i32)
    (block $c
      (block $b
        (block $a
          (br_table $a $c $c $c $c $c $c $c $c $c $c $c $c $c $c $c $c $c $c $c $b $c
            (i32.and (local.get $x) (i32.const 255))))
        (call $note (i32.const 1)))
      (call $note (i32.const 2)))
    (call $notes))

  ;; CHECK-LABEL: (func $long_run_first (export "long_run_first") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $c
  ;; CHECK-NEXT:      (block $b
  ;; CHECK-NEXT:        (if $a (i32.ge_u (local.get $x) (i32.const 16))
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (br_table $b $a $b $a $c (i32.sub (local.get $x) (i32.const 16)))))
  ;; CHECK-NEXT:        (call $note (i32.const 1)))
  ;; CHECK-NEXT:      (call $note (i32.const 2)))
  ;; CHECK-NEXT:    (call $notes))
  (func $long_run_first (export "long_run_first") (param $x i32) (result i32)
    (block $c
      (block $b
        (block $a
          (br_table $a $a $a $a $a $a $a $a $a $a $a $a $a $a $a $a $b $a $b $a $c (local.get $x)))
        (call $note (i32.const 1)))
      (call $note (i32.const 2)))
    (call $notes))

  ;; Of two tests for 11, the first wins.
  ;; CHECK-LABEL: (func $comparisons (export "comparisons") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $c
  ;; CHECK-NEXT:      (block $b
  ;; CHECK-NEXT:        (block $a
  ;; CHECK-NEXT:          (block
  ;; CHECK-NEXT:            (br_table $a $b 0 $c 0 (i32.sub (local.get $x) (i32.const 10))))
  ;; CHECK-NEXT:          (call $note (i32.const 1)))
  ;; CHECK-NEXT:        (call $note (i32.const 2)))
  ;; CHECK-NEXT:      (call $note (i32.const 3)))
  ;; CHECK-NEXT:    (call $notes))
  (func $comparisons (export "comparisons") (param $x i32) (result i32)
    (block $c
      (block $b
        (block $a
          (br_if $a (i32.eq (local.get $x) (i32.const 10)))
          (br_if $b (i32.eq (local.get $x) (i32.const 11)))
          (br_if $a (i32.eq (local.get $x) (i32.const 11)))
          (br_if $c (i32.eq (local.get $x) (i32.const 13)))
          (call $note (i32.const 1)))
        (call $note (i32.const 2)))
      (call $note (i32.const 3)))
    (call $notes))

  ;; CHECK-LABEL: (func $comparisons_in_a_range (export "comparisons_in_a_range") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $out
  ;; CHECK-NEXT:      (br_if $out (i32.lt_u (i32.sub (local.get $x) (i32.const 100)) (i32.const 3)))
  ;; CHECK-NEXT:      (call $note (i32.const 1)))
  ;; CHECK-NEXT:    (call $notes))
  (func $comparisons_in_a_range (export "comparisons_in_a_range") (param $x i32) (result i32)
    (block $out
      (br_if $out (i32.eq (local.get $x) (i32.const 101)))
      (br_if $out (i32.eq (local.get $x) (i32.const 100)))
      (br_if $out (i32.eq (local.get $x) (i32.const 102)))
      (call $note (i32.const 1)))
    (call $notes))

  ;; No table: it would be longer than the tests.
  ;; CHECK-LABEL: (func $distant_comparisons (export "distant_comparisons") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $c
  ;; CHECK-NEXT:      (block $b
  ;; CHECK-NEXT:        (if (i32.ne (local.get $x) (i32.const 10))
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (br_if $b (i32.eq (local.get $x) (i32.const 20)))
  ;; CHECK-NEXT:            (br_if $c (i32.eq (local.get $x) (i32.const 50)))
  ;; CHECK-NEXT:            (call $note (i32.const 1))))
  ;; CHECK-NEXT:        (call $note (i32.const 2)))
  ;; CHECK-NEXT:      (call $note (i32.const 3)))
  ;; CHECK-NEXT:    (call $notes))
  (func $distant_comparisons (export "distant_comparisons") (param $x i32) (result i32)
    (block $c
      (block $b
        (block $a
          (br_if $a (i32.eq (local.get $x) (i32.const 10)))
          (br_if $b (i32.eq (local.get $x) (i32.const 20)))
          (br_if $c (i32.eq (local.get $x) (i32.const 50)))
          (call $note (i32.const 1)))
        (call $note (i32.const 2)))
      (call $note (i32.const 3)))
    (call $notes)))
(assert_return (invoke "constant_index") (i32.const 0))
(assert_trap (invoke "one_target" (i32.const 0)) "integer divide by zero")
(assert_return (invoke "notes") (i32.const 1))
(assert_return (invoke "one_target" (i32.const 1)) (i32.const 1))
(assert_return (invoke "defaults_at_both_ends" (i32.const 0)) (i32.const 0))
(assert_return (invoke "defaults_at_both_ends" (i32.const 5)) (i32.const 123))
(assert_return (invoke "defaults_at_both_ends" (i32.const 6)) (i32.const 23))
(assert_return (invoke "defaults_at_both_ends" (i32.const 7)) (i32.const 3))
(assert_return (invoke "defaults_at_both_ends" (i32.const 8)) (i32.const 123))
(assert_return (invoke "defaults_at_both_ends" (i32.const 9)) (i32.const 0))
(assert_return (invoke "defaults_at_both_ends" (i32.const -1)) (i32.const 0))
(assert_return (invoke "with_value" (i32.const 0)) (i32.const 1))
(assert_return (invoke "with_value" (i32.const 1)) (i32.const 1))
(assert_return (invoke "with_value" (i32.const 2)) (i32.const 1))
(assert_return (invoke "one_range" (i32.const 9)) (i32.const 0))
(assert_return (invoke "one_range" (i32.const 10)) (i32.const 1))
(assert_return (invoke "one_range" (i32.const 13)) (i32.const 1))
(assert_return (invoke "one_range" (i32.const 14)) (i32.const 0))
(assert_return (invoke "sparse" (i32.const 0)) (i32.const 12))
(assert_return (invoke "sparse" (i32.const 1)) (i32.const 0))
(assert_return (invoke "sparse" (i32.const 20)) (i32.const 2))
(assert_return (invoke "sparse" (i32.const 21)) (i32.const 0))
(assert_return (invoke "long_run_first" (i32.const 0)) (i32.const 12))
(assert_return (invoke "long_run_first" (i32.const 15)) (i32.const 12))
(assert_return (invoke "long_run_first" (i32.const 16)) (i32.const 2))
(assert_return (invoke "long_run_first" (i32.const 17)) (i32.const 12))
(assert_return (invoke "long_run_first" (i32.const 18)) (i32.const 2))
(assert_return (invoke "long_run_first" (i32.const 19)) (i32.const 12))
(assert_return (invoke "long_run_first" (i32.const 20)) (i32.const 0))
(assert_return (invoke "comparisons" (i32.const 9)) (i32.const 123))
(assert_return (invoke "comparisons" (i32.const 10)) (i32.const 23))
(assert_return (invoke "comparisons" (i32.const 11)) (i32.const 3))
(assert_return (invoke "comparisons" (i32.const 12)) (i32.const 123))
(assert_return (invoke "comparisons" (i32.const 13)) (i32.const 0))
(assert_return (invoke "comparisons" (i32.const 14)) (i32.const 123))
(assert_return (invoke "comparisons_in_a_range" (i32.const 99)) (i32.const 1))
(assert_return (invoke "comparisons_in_a_range" (i32.const 100)) (i32.const 0))
(assert_return (invoke "comparisons_in_a_range" (i32.const 102)) (i32.const 0))
(assert_return (invoke "comparisons_in_a_range" (i32.const 103)) (i32.const 1))
(assert_return (invoke "distant_comparisons" (i32.const 0)) (i32.const 123))
(assert_return (invoke "distant_comparisons" (i32.const 10)) (i32.const 23))
(assert_return (invoke "distant_comparisons" (i32.const 20)) (i32.const 3))
(assert_return (invoke "distant_comparisons" (i32.const 50)) (i32.const 0))
