;; RUN: wopt %s --merge-tails --shrink-level=2 -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --merge-tails --shrink-level=2 %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (global $trace (mut i32) (i32.const 0))
  ;; Adds a digit to the trace, which `$notes` returns and clears.
  (func $note (param $digit i32)
    (global.set $trace (i32.add (i32.mul (global.get $trace) (i32.const 10)) (local.get $digit))))
  (func $notes (export "notes") (result i32)
    (global.get $trace)
    (global.set $trace (i32.const 0)))
  (tag $oops)
  (tag $other)
  (memory 1)
  ;; CHECK-LABEL: (func $fail
  ;; CHECK-NEXT:    (throw $oops))
  (func $fail (throw $oops))

  ;; CHECK-LABEL: (func $arms (export "arms") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (call $note
  ;; CHECK-NEXT:      (if (result i32) (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (i32.const 1))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (i32.const 2))))
  ;; CHECK-NEXT:    (call $note (i32.const 3))
  ;; CHECK-NEXT:    (call $note (i32.const 4))
  ;; CHECK-NEXT:    (call $notes))
  (func $arms (export "arms") (param $x i32) (result i32)
    (if (local.get $x) (then (call $note (i32.const 1)) (call $note (i32.const 3)) (call $note (i32.const 4))) (else (call $note (i32.const 2)) (call $note (i32.const 3)) (call $note (i32.const 4))))
    (call $notes))

  ;; CHECK-LABEL: (func $arms_that_differ_in_a_value (export "arms_that_differ_in_a_value") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.add
  ;; CHECK-NEXT:      (local.tee $y
  ;; CHECK-NEXT:        (i32.add
  ;; CHECK-NEXT:          (if (result i32) (local.get $x)
  ;; CHECK-NEXT:            (then
  ;; CHECK-NEXT:              (call $note (i32.const 1))
  ;; CHECK-NEXT:              (local.get $x))
  ;; CHECK-NEXT:            (else
  ;; CHECK-NEXT:              (call $note (i32.const 2))
  ;; CHECK-NEXT:              (i32.load (local.get $y))))
  ;; CHECK-NEXT:          (i32.const 5)))
  ;; CHECK-NEXT:      (call $notes)))
  (func $arms_that_differ_in_a_value (export "arms_that_differ_in_a_value") (param $x i32) (param $y i32) (result i32)
    (if (local.get $x)
      (then (call $note (i32.const 1)) (local.set $y (i32.add (local.get $x) (i32.const 5))))
      (else (call $note (i32.const 2)) (local.set $y (i32.add (i32.load (local.get $y)) (i32.const 5)))))
    (i32.add (local.get $y) (call $notes)))

  ;; Their labels differ, but stand in the same places.
  ;; CHECK-LABEL: (func $arms_with_loops (export "arms_with_loops") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (call $note
  ;; CHECK-NEXT:      (if (result i32) (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (i32.const 1))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (i32.const 2))))
  ;; CHECK-NEXT:    (loop $b
  ;; CHECK-NEXT:      (call $note (i32.const 3))
  ;; CHECK-NEXT:      (br_if $b (local.tee $y (i32.sub (local.get $y) (i32.const 1)))))
  ;; CHECK-NEXT:    (call $notes))
  (func $arms_with_loops (export "arms_with_loops") (param $x i32) (param $y i32) (result i32)
    (if (local.get $x)
      (then (call $note (i32.const 1)) (loop $a (call $note (i32.const 3)) (br_if $a (local.tee $y (i32.sub (local.get $y) (i32.const 1))))))
      (else (call $note (i32.const 2)) (loop $b (call $note (i32.const 3)) (br_if $b (local.tee $y (i32.sub (local.get $y) (i32.const 1)))))))
    (call $notes))

  ;; Left alone: the branches go to different labels.
  ;; CHECK-LABEL: (func $arms_with_branches (export "arms_with_branches") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (block $a
  ;; CHECK-NEXT:      (block $b
  ;; CHECK-NEXT:        (if (local.get $x)
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (call $note (i32.const 1))
  ;; CHECK-NEXT:            (br_if $a (local.get $y)))
  ;; CHECK-NEXT:          (else
  ;; CHECK-NEXT:            (call $note (i32.const 2))
  ;; CHECK-NEXT:            (br_if $b (local.get $y))))
  ;; CHECK-NEXT:        (call $note (i32.const 3)))
  ;; CHECK-NEXT:      (call $note (i32.const 4)))
  ;; CHECK-NEXT:    (call $notes))
  (func $arms_with_branches (export "arms_with_branches") (param $x i32) (param $y i32) (result i32)
    (block $a
      (block $b
        (if (local.get $x) (then (call $note (i32.const 1)) (br_if $a (local.get $y))) (else (call $note (i32.const 2)) (br_if $b (local.get $y))))
        (call $note (i32.const 3)))
      (call $note (i32.const 4)))
    (call $notes))

  ;; Left alone: only one of the two catches this tag.
  ;; CHECK-LABEL: (func $arms_with_other_handlers (export "arms_with_other_handlers") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $caught
  ;; CHECK-NEXT:      (if (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (call $note (i32.const 1))
  ;; CHECK-NEXT:          (try_table (catch $oops $caught)
  ;; CHECK-NEXT:            (call $note (i32.const 3))
  ;; CHECK-NEXT:            (call $fail)))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (call $note (i32.const 2))
  ;; CHECK-NEXT:          (try_table (catch $other $caught)
  ;; CHECK-NEXT:            (call $note (i32.const 3))
  ;; CHECK-NEXT:            (call $fail))))
  ;; CHECK-NEXT:      (call $note (i32.const 4)))
  ;; CHECK-NEXT:    (call $notes))
  (func $arms_with_other_handlers (export "arms_with_other_handlers") (param $x i32) (result i32)
    (block $caught
      (if (local.get $x)
        (then (call $note (i32.const 1)) (try_table (catch $oops $caught) (call $note (i32.const 3)) (call $fail)))
        (else (call $note (i32.const 2)) (try_table (catch $other $caught) (call $note (i32.const 3)) (call $fail))))
      (call $note (i32.const 4)))
    (call $notes))

  ;; CHECK-LABEL: (func $heads (export "heads") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (call $note (i32.const 1))
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 2))
  ;; CHECK-NEXT:        (i32.store (local.get $x) (local.get $x)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (call $note (i32.const 3))))
  ;; CHECK-NEXT:    (call $notes))
  (func $heads (export "heads") (param $x i32) (result i32)
    (if (local.get $x) (then (call $note (i32.const 1)) (call $note (i32.const 2)) (i32.store (local.get $x) (local.get $x))) (else (call $note (i32.const 1)) (call $note (i32.const 3))))
    (call $notes))

  ;; Left alone: the condition reads what the first statement writes.
  ;; CHECK-LABEL: (func $heads_after_condition (export "heads_after_condition") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (i32.store (local.tee $x (i32.const 5)) (local.get $x)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (local.set $x (i32.const 5))
  ;; CHECK-NEXT:        (call $note (i32.const 3))))
  ;; CHECK-NEXT:    (i32.add (local.get $x) (call $notes)))
  (func $heads_after_condition (export "heads_after_condition") (param $x i32) (result i32)
    (if (local.get $x) (then (local.set $x (i32.const 5)) (i32.store (local.get $x) (local.get $x))) (else (local.set $x (i32.const 5)) (call $note (i32.const 3))))
    (i32.add (local.get $x) (call $notes)))

  ;; CHECK-LABEL: (func $all_ways_to_a_label (export "all_ways_to_a_label") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $out
  ;; CHECK-NEXT:      (block $b
  ;; CHECK-NEXT:        (block $a
  ;; CHECK-NEXT:          (br_table $a $b $b (local.get $x)))
  ;; CHECK-NEXT:        (call $note (i32.const 1))
  ;; CHECK-NEXT:        (br $out))
  ;; CHECK-NEXT:      (if (i32.eq (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (call $note (i32.const 2)))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (i32.store (local.get $x) (local.get $x)))))
  ;; CHECK-NEXT:    (call $note (i32.const 9))
  ;; CHECK-NEXT:    (call $notes))
  (func $all_ways_to_a_label (export "all_ways_to_a_label") (param $x i32) (result i32)
    (block $out
      (block $b
        (block $a (br_table $a $b $b (local.get $x)))
        (call $note (i32.const 1)) (call $note (i32.const 9)) (br $out))
      (if (i32.eq (local.get $x) (i32.const 1)) (then (call $note (i32.const 2)) (call $note (i32.const 9))) (else (i32.store (local.get $x) (local.get $x)) (call $note (i32.const 9)))))
    (call $notes))

  ;; The `br_if` has to get past the tail.
  ;; CHECK-LABEL: (func $some_ways_to_a_label (export "some_ways_to_a_label") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $out
  ;; CHECK-NEXT:      (block
  ;; CHECK-NEXT:        (br_if $out (i32.eqz (local.get $x)))
  ;; CHECK-NEXT:        (if (i32.eq (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (i32.store (local.get $x) (local.get $x))
  ;; CHECK-NEXT:            (br 1)))
  ;; CHECK-NEXT:        (local.set $x (i32.const 0)))
  ;; CHECK-NEXT:      (call $note (i32.const 8))
  ;; CHECK-NEXT:      (call $note (i32.const 9)))
  ;; CHECK-NEXT:    (call $notes))
  (func $some_ways_to_a_label (export "some_ways_to_a_label") (param $x i32) (result i32)
    (block $out
      (br_if $out (i32.eqz (local.get $x)))
      (if (i32.eq (local.get $x) (i32.const 1)) (then (i32.store (local.get $x) (local.get $x)) (call $note (i32.const 8)) (call $note (i32.const 9)) (br $out)))
      (local.set $x (i32.const 0)) (call $note (i32.const 8)) (call $note (i32.const 9)))
    (call $notes))

  ;; CHECK-LABEL: (func $returns (export "returns") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block
  ;; CHECK-NEXT:      (if (i32.eqz (local.get $x))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (local.set $x (i32.const 5))
  ;; CHECK-NEXT:          (br 1)))
  ;; CHECK-NEXT:      (if (i32.eq (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (i32.store (local.get $x) (local.get $x))
  ;; CHECK-NEXT:          (br 1)))
  ;; CHECK-NEXT:      (return (i32.const 7)))
  ;; CHECK-NEXT:    (call $note (i32.const 9))
  ;; CHECK-NEXT:    (i32.add (call $notes) (local.get $x)))
  (func $returns (export "returns") (param $x i32) (result i32)
    (if (i32.eqz (local.get $x)) (then (local.set $x (i32.const 5)) (call $note (i32.const 9)) (return (i32.add (call $notes) (local.get $x)))))
    (if (i32.eq (local.get $x) (i32.const 1)) (then (i32.store (local.get $x) (local.get $x)) (call $note (i32.const 9)) (return (i32.add (call $notes) (local.get $x)))))
    (i32.const 7))

  ;; CHECK-LABEL: (func $traps (export "traps") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block
  ;; CHECK-NEXT:      (if (i32.eq (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (br 1)))
  ;; CHECK-NEXT:      (call $note (i32.const 1))
  ;; CHECK-NEXT:      (if (i32.eq (local.get $x) (i32.const 2))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (br 1)))
  ;; CHECK-NEXT:      (return (call $notes)))
  ;; CHECK-NEXT:    (call $note (i32.const 8))
  ;; CHECK-NEXT:    (call $note (i32.const 9))
  ;; CHECK-NEXT:    (unreachable))
  (func $traps (export "traps") (param $x i32) (result i32)
    (if (i32.eq (local.get $x) (i32.const 1)) (then (call $note (i32.const 8)) (call $note (i32.const 9)) (unreachable)))
    (call $note (i32.const 1))
    (if (i32.eq (local.get $x) (i32.const 2)) (then (call $note (i32.const 8)) (call $note (i32.const 9)) (unreachable)))
    (call $notes))

  ;; The first two share the copy in the outer arm, which is then shared with the third.
  ;; CHECK-LABEL: (func $nested_returns (export "nested_returns") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (block
  ;; CHECK-NEXT:      (if (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (if (local.get $y)
  ;; CHECK-NEXT:            (then
  ;; CHECK-NEXT:              (local.set $x (i32.const 5))
  ;; CHECK-NEXT:              (br 2)))
  ;; CHECK-NEXT:          (i32.store (local.get $x) (local.get $x))
  ;; CHECK-NEXT:          (br 1)))
  ;; CHECK-NEXT:      (if (local.get $y)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (local.set $y (i32.const 5))
  ;; CHECK-NEXT:          (br 1)))
  ;; CHECK-NEXT:      (return (i32.const 7)))
  ;; CHECK-NEXT:    (call $note (i32.const 8))
  ;; CHECK-NEXT:    (call $note (i32.const 9))
  ;; CHECK-NEXT:    (call $notes))
  (func $nested_returns (export "nested_returns") (param $x i32) (param $y i32) (result i32)
    (if (local.get $x)
      (then
        (if (local.get $y) (then (local.set $x (i32.const 5)) (call $note (i32.const 8)) (call $note (i32.const 9)) (return (call $notes))))
        (i32.store (local.get $x) (local.get $x)) (call $note (i32.const 8)) (call $note (i32.const 9)) (return (call $notes))))
    (if (local.get $y) (then (local.set $y (i32.const 5)) (call $note (i32.const 8)) (call $note (i32.const 9)) (return (call $notes))))
    (i32.const 7))

  ;; CHECK-LABEL: (func $ways_through_arms (export "ways_through_arms") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $out
  ;; CHECK-NEXT:      (block
  ;; CHECK-NEXT:        (if (i32.eqz (local.get $x))
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (local.set $x (i32.const 5))
  ;; CHECK-NEXT:            (br 1)))
  ;; CHECK-NEXT:        (if (i32.eq (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (i32.store (local.get $x) (local.get $x))
  ;; CHECK-NEXT:            (br 1))
  ;; CHECK-NEXT:          (else
  ;; CHECK-NEXT:            (local.set $x (i32.const 0))))
  ;; CHECK-NEXT:        (br $out))
  ;; CHECK-NEXT:      (call $note (i32.const 7))
  ;; CHECK-NEXT:      (call $note (i32.const 8))
  ;; CHECK-NEXT:      (call $note (i32.const 9)))
  ;; CHECK-NEXT:    (call $notes))
  (func $ways_through_arms (export "ways_through_arms") (param $x i32) (result i32)
    (block $out
      (if (i32.eqz (local.get $x)) (then (local.set $x (i32.const 5)) (call $note (i32.const 7)) (call $note (i32.const 8)) (call $note (i32.const 9)) (br $out)))
      (if (i32.eq (local.get $x) (i32.const 1)) (then (i32.store (local.get $x) (local.get $x)) (call $note (i32.const 7)) (call $note (i32.const 8)) (call $note (i32.const 9))) (else (local.set $x (i32.const 0)))))
    (call $notes))

  ;; Left alone: a block and its branches would cost more than the tail.
  ;; CHECK-LABEL: (func $short_traps (export "short_traps") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (i32.eq (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (local.set $x (i32.const 0))
  ;; CHECK-NEXT:        (unreachable)))
  ;; CHECK-NEXT:    (if (i32.eq (local.get $x) (i32.const 2))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (i32.store (local.get $x) (local.get $x))
  ;; CHECK-NEXT:        (unreachable)))
  ;; CHECK-NEXT:    (i32.const 0))
  (func $short_traps (export "short_traps") (param $x i32) (result i32)
    (if (i32.eq (local.get $x) (i32.const 1)) (then (local.set $x (i32.const 0)) (unreachable)))
    (if (i32.eq (local.get $x) (i32.const 2)) (then (i32.store (local.get $x) (local.get $x)) (unreachable)))
    (i32.const 0))

  ;; Left alone: only one of the two is caught.
  ;; CHECK-LABEL: (func $under_different_handlers (export "under_different_handlers") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $caught
  ;; CHECK-NEXT:      (try_table (catch_all $caught)
  ;; CHECK-NEXT:        (if (local.get $x)
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (call $note (i32.const 8))
  ;; CHECK-NEXT:            (call $note (i32.const 9))
  ;; CHECK-NEXT:            (throw $oops))))
  ;; CHECK-NEXT:      (call $note (i32.const 8))
  ;; CHECK-NEXT:      (call $note (i32.const 9))
  ;; CHECK-NEXT:      (throw $oops))
  ;; CHECK-NEXT:    (call $notes))
  (func $under_different_handlers (export "under_different_handlers") (param $x i32) (result i32)
    (block $caught
      (try_table (catch_all $caught)
        (if (local.get $x) (then (call $note (i32.const 8)) (call $note (i32.const 9)) (throw $oops))))
      (call $note (i32.const 8)) (call $note (i32.const 9)) (throw $oops))
    (call $notes))

  ;; The tail cannot move past $out, because it branches to the loop inside.
  ;; CHECK-LABEL: (func $needs_inner_label (export "needs_inner_label") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (block $out
  ;; CHECK-NEXT:      (loop $again
  ;; CHECK-NEXT:        (block
  ;; CHECK-NEXT:          (local.set $y (i32.sub (local.get $y) (i32.const 1)))
  ;; CHECK-NEXT:          (if (local.get $x)
  ;; CHECK-NEXT:            (then
  ;; CHECK-NEXT:              (i32.store (local.get $x) (local.get $x))
  ;; CHECK-NEXT:              (br 1)))
  ;; CHECK-NEXT:          (local.set $x (i32.const 1)))
  ;; CHECK-NEXT:        (call $note (i32.const 9))
  ;; CHECK-NEXT:        (br_if $again (local.get $y))
  ;; CHECK-NEXT:        (br $out)))
  ;; CHECK-NEXT:    (call $notes))
  (func $needs_inner_label (export "needs_inner_label") (param $x i32) (param $y i32) (result i32)
    (block $out
      (loop $again
        (local.set $y (i32.sub (local.get $y) (i32.const 1)))
        (if (local.get $x) (then (i32.store (local.get $x) (local.get $x)) (call $note (i32.const 9)) (br_if $again (local.get $y)) (br $out)))
        (local.set $x (i32.const 1)) (call $note (i32.const 9)) (br_if $again (local.get $y)) (br $out)))
    (call $notes)))
(assert_return (invoke "arms" (i32.const 0)) (i32.const 234))
(assert_return (invoke "arms" (i32.const 1)) (i32.const 134))
(assert_return (invoke "arms_that_differ_in_a_value" (i32.const 0) (i32.const 0)) (i32.const 7))
(assert_return (invoke "arms_that_differ_in_a_value" (i32.const 1) (i32.const 0)) (i32.const 7))
(assert_return (invoke "arms_with_loops" (i32.const 0) (i32.const 2)) (i32.const 233))
(assert_return (invoke "arms_with_loops" (i32.const 1) (i32.const 1)) (i32.const 13))
(assert_return (invoke "arms_with_branches" (i32.const 0) (i32.const 1)) (i32.const 24))
(assert_return (invoke "arms_with_branches" (i32.const 1) (i32.const 1)) (i32.const 1))
(assert_exception (invoke "arms_with_other_handlers" (i32.const 0)))
(assert_return (invoke "notes") (i32.const 23))
(assert_return (invoke "arms_with_other_handlers" (i32.const 1)) (i32.const 13))
(assert_return (invoke "heads" (i32.const 0)) (i32.const 13))
(assert_return (invoke "heads" (i32.const 1)) (i32.const 12))
(assert_return (invoke "heads_after_condition" (i32.const 0)) (i32.const 8))
(assert_return (invoke "heads_after_condition" (i32.const 1)) (i32.const 5))
(assert_return (invoke "all_ways_to_a_label" (i32.const 0)) (i32.const 19))
(assert_return (invoke "all_ways_to_a_label" (i32.const 1)) (i32.const 29))
(assert_return (invoke "all_ways_to_a_label" (i32.const 2)) (i32.const 9))
(assert_return (invoke "some_ways_to_a_label" (i32.const 0)) (i32.const 0))
(assert_return (invoke "some_ways_to_a_label" (i32.const 1)) (i32.const 89))
(assert_return (invoke "some_ways_to_a_label" (i32.const 2)) (i32.const 89))
(assert_return (invoke "returns" (i32.const 0)) (i32.const 14))
(assert_return (invoke "returns" (i32.const 1)) (i32.const 10))
(assert_return (invoke "returns" (i32.const 2)) (i32.const 7))
(assert_return (invoke "traps" (i32.const 0)) (i32.const 1))
(assert_trap (invoke "traps" (i32.const 1)) "unreachable")
(assert_return (invoke "notes") (i32.const 89))
(assert_trap (invoke "traps" (i32.const 2)) "unreachable")
(assert_return (invoke "notes") (i32.const 189))
(assert_return (invoke "nested_returns" (i32.const 0) (i32.const 0)) (i32.const 7))
(assert_return (invoke "nested_returns" (i32.const 1) (i32.const 0)) (i32.const 89))
(assert_return (invoke "nested_returns" (i32.const 1) (i32.const 1)) (i32.const 89))
(assert_return (invoke "nested_returns" (i32.const 0) (i32.const 1)) (i32.const 89))
(assert_return (invoke "ways_through_arms" (i32.const 0)) (i32.const 789))
(assert_return (invoke "ways_through_arms" (i32.const 1)) (i32.const 789))
(assert_return (invoke "ways_through_arms" (i32.const 2)) (i32.const 0))
(assert_return (invoke "short_traps" (i32.const 0)) (i32.const 0))
(assert_trap (invoke "short_traps" (i32.const 1)) "unreachable")
(assert_trap (invoke "short_traps" (i32.const 2)) "unreachable")
(assert_exception (invoke "under_different_handlers" (i32.const 0)))
(assert_return (invoke "notes") (i32.const 89))
(assert_return (invoke "under_different_handlers" (i32.const 1)) (i32.const 89))
(assert_return (invoke "needs_inner_label" (i32.const 0) (i32.const 2)) (i32.const 99))
(assert_return (invoke "needs_inner_label" (i32.const 1) (i32.const 2)) (i32.const 99))
