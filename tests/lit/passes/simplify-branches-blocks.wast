;; RUN: wopt %s --simplify-branches -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --simplify-branches %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (global $trace (mut i32) (i32.const 0))
  ;; Adds a digit to the trace, which `$notes` returns and clears.
  (func $note (param $digit i32)
    (global.set $trace (i32.add (i32.mul (global.get $trace) (i32.const 10)) (local.get $digit))))
  (func $notes (export "notes") (result i32)
    (global.get $trace)
    (global.set $trace (i32.const 0)))
  (tag $oops)

  ;; The first branch becomes an `if`, and the second uses its label.
  ;; CHECK-LABEL: (func $branches_over_code (export "branches_over_code") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (call $note (i32.const 1))
  ;; CHECK-NEXT:    (if $out (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 2))
  ;; CHECK-NEXT:        (br_if $out (local.get $y))
  ;; CHECK-NEXT:        (call $note (i32.const 3))))
  ;; CHECK-NEXT:    (call $notes))
  (func $branches_over_code (export "branches_over_code") (param $x i32) (param $y i32) (result i32)
    (block $out (call $note (i32.const 1)) (br_if $out (i32.eqz (local.get $x))) (call $note (i32.const 2)) (br_if $out (local.get $y)) (call $note (i32.const 3)))
    (call $notes))

  ;; CHECK-LABEL: (func $diamond (export "diamond") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 2)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (call $note (i32.const 1))))
  ;; CHECK-NEXT:    (call $notes))
  (func $diamond (export "diamond") (param $x i32) (result i32)
    (block $join
      (block $else (br_if $else (local.get $x)) (call $note (i32.const 1)) (br $join))
      (call $note (i32.const 2)))
    (call $notes))

  ;; CHECK-LABEL: (func $branch_with_value (export "branch_with_value") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (call $note
  ;; CHECK-NEXT:      (if (result i32) (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (i32.const 1))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (call $note (i32.const 2))
  ;; CHECK-NEXT:          (i32.const 3))))
  ;; CHECK-NEXT:    (call $notes))
  (func $branch_with_value (export "branch_with_value") (param $x i32) (result i32)
    (call $note (block $out (result i32) (drop (br_if $out (i32.const 1) (local.get $x))) (call $note (i32.const 2)) (i32.const 3)))
    (call $notes))

  ;; Left alone: the value has an effect, which both ways must keep.
  ;; CHECK-LABEL: (func $branch_with_effect (export "branch_with_effect") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (call $note
  ;; CHECK-NEXT:      (block $out (result i32)
  ;; CHECK-NEXT:        (drop (br_if $out (local.tee $x (i32.const 1)) (local.get $x)))
  ;; CHECK-NEXT:        (call $note (i32.const 2))
  ;; CHECK-NEXT:        (i32.const 3)))
  ;; CHECK-NEXT:    (call $notes))
  (func $branch_with_effect (export "branch_with_effect") (param $x i32) (result i32)
    (call $note (block $out (result i32) (drop (br_if $out (local.tee $x (i32.const 1)) (local.get $x))) (call $note (i32.const 2)) (i32.const 3)))
    (call $notes))

  ;; The second jump stays for merge-tails to see; finish-branches makes an `else` of it.
  ;; CHECK-LABEL: (func $chain_of_cases (export "chain_of_cases") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if $out (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (if (i32.eq (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (call $note (i32.const 2))
  ;; CHECK-NEXT:            (br $out)))
  ;; CHECK-NEXT:        (call $note (i32.const 3)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (call $note (i32.const 1))))
  ;; CHECK-NEXT:    (call $notes))
  (func $chain_of_cases (export "chain_of_cases") (param $x i32) (result i32)
    (block $out
      (if (i32.eqz (local.get $x)) (then (call $note (i32.const 1)) (br $out)))
      (if (i32.eq (local.get $x) (i32.const 1)) (then (call $note (i32.const 2)) (br $out)))
      (call $note (i32.const 3)))
    (call $notes))

  ;; CHECK-LABEL: (func $early_return_of_value (export "early_return_of_value") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (select (i32.const 1) (i32.const 2) (local.get $x)))
  (func $early_return_of_value (export "early_return_of_value") (param $x i32) (result i32)
    (if (local.get $x) (then (return (i32.const 1))))
    (i32.const 2))

  ;; CHECK-LABEL: (func $while_loop (export "while_loop") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (if (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (call $note (local.get $x))
  ;; CHECK-NEXT:          (local.set $x (i32.sub (local.get $x) (i32.const 1)))
  ;; CHECK-NEXT:          (br $again))))
  ;; CHECK-NEXT:    (call $notes))
  (func $while_loop (export "while_loop") (param $x i32) (result i32)
    (block $done
      (loop $again
        (br_if $done (i32.eqz (local.get $x)))
        (call $note (local.get $x))
        (local.set $x (i32.sub (local.get $x) (i32.const 1)))
        (br $again)))
    (call $notes))

  ;; CHECK-LABEL: (func $do_while_loop (export "do_while_loop") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (call $note (local.get $x))
  ;; CHECK-NEXT:      (br_if $again (local.tee $x (i32.sub (local.get $x) (i32.const 1)))))
  ;; CHECK-NEXT:    (call $notes))
  (func $do_while_loop (export "do_while_loop") (param $x i32) (result i32)
    (block $done
      (loop $again
        (call $note (local.get $x))
        (br_if $done (i32.eqz (local.tee $x (i32.sub (local.get $x) (i32.const 1)))))
        (br $again)))
    (call $notes))

  ;; CHECK-LABEL: (func $way_out_of_loop (export "way_out_of_loop") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (call $note (local.get $x))
  ;; CHECK-NEXT:      (br_if $again (local.tee $x (i32.sub (local.get $x) (i32.const 1)))))
  ;; CHECK-NEXT:    (call $note (i32.const 9))
  ;; CHECK-NEXT:    (call $notes))
  (func $way_out_of_loop (export "way_out_of_loop") (param $x i32) (result i32)
    (loop $again
      (call $note (local.get $x))
      (if (i32.eqz (local.tee $x (i32.sub (local.get $x) (i32.const 1)))) (then (call $note (i32.const 9)) (return (call $notes))))
      (br $again))
    (unreachable))

  ;; CHECK-LABEL: (func $one_way_in (export "one_way_in") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1))
  ;; CHECK-NEXT:        (if (local.get $y)
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (call $note (i32.const 2))
  ;; CHECK-NEXT:            (unreachable)))))
  ;; CHECK-NEXT:    (call $notes))
  (func $one_way_in (export "one_way_in") (param $x i32) (param $y i32) (result i32)
    (block $fail
      (if (local.get $x) (then (call $note (i32.const 1)) (br_if $fail (local.get $y))))
      (return (call $notes)))
    (call $note (i32.const 2))
    (unreachable))

  ;; CHECK-LABEL: (func $one_jump_in (export "one_jump_in") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (if (local.get $y)
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (call $note (i32.const 1))
  ;; CHECK-NEXT:            (call $note (i32.const 3))
  ;; CHECK-NEXT:            (return (call $notes))))
  ;; CHECK-NEXT:        (call $note (i32.const 2))))
  ;; CHECK-NEXT:    (i32.const 0))
  (func $one_jump_in (export "one_jump_in") (param $x i32) (param $y i32) (result i32)
    (block $rest
      (if (local.get $x) (then (if (local.get $y) (then (call $note (i32.const 1)) (br $rest))) (call $note (i32.const 2))))
      (return (i32.const 0)))
    (call $note (i32.const 3))
    (call $notes))

  ;; CHECK-LABEL: (func $block_in_operand (export "block_in_operand") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (call $note (i32.const 1))
  ;; CHECK-NEXT:    (i32.add
  ;; CHECK-NEXT:      (if (result i32) (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (call $note (i32.const 2))
  ;; CHECK-NEXT:          (call $notes))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (call $note (i32.const 3))
  ;; CHECK-NEXT:          (call $notes)))
  ;; CHECK-NEXT:      (i32.const 1)))
  (func $block_in_operand (export "block_in_operand") (param $x i32) (result i32)
    (i32.add
      (block $out (result i32) (call $note (i32.const 1)) (if (local.get $x) (then (call $note (i32.const 2)) (br $out (call $notes)))) (call $note (i32.const 3)) (call $notes))
      (i32.const 1)))

  ;; CHECK-LABEL: (func $block_around_try (export "block_around_try") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $caught
  ;; CHECK-NEXT:      (call $note (i32.const 1))
  ;; CHECK-NEXT:      (try_table $out (catch_all $caught)
  ;; CHECK-NEXT:        (br_if $out (local.get $x))
  ;; CHECK-NEXT:        (throw $oops))
  ;; CHECK-NEXT:      (call $note (i32.const 2)))
  ;; CHECK-NEXT:    (call $notes))
  (func $block_around_try (export "block_around_try") (param $x i32) (result i32)
    (block $caught
      (block $out (call $note (i32.const 1)) (try_table (catch_all $caught) (br_if $out (local.get $x)) (throw $oops)))
      (call $note (i32.const 2)))
    (call $notes))

  ;; Left alone: inside the `try_table`, the exception would be caught.
  ;; CHECK-LABEL: (func $one_way_in_from_try (export "one_way_in_from_try") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $caught
  ;; CHECK-NEXT:      (block $fail
  ;; CHECK-NEXT:        (try_table (catch_all $caught)
  ;; CHECK-NEXT:          (call $note (i32.const 1))
  ;; CHECK-NEXT:          (br_if $fail (local.get $x))
  ;; CHECK-NEXT:          (call $note (i32.const 2)))
  ;; CHECK-NEXT:        (return (call $notes)))
  ;; CHECK-NEXT:      (throw $oops))
  ;; CHECK-NEXT:    (i32.const -1))
  (func $one_way_in_from_try (export "one_way_in_from_try") (param $x i32) (result i32)
    (block $caught
      (block $fail
        (try_table (catch_all $caught) (call $note (i32.const 1)) (br_if $fail (local.get $x)) (call $note (i32.const 2)))
        (return (call $notes)))
      (throw $oops))
    (i32.const -1))

  ;; Left alone: nothing that holds the first branch can hold the rest of the block.
  ;; CHECK-LABEL: (func $crossing_branches (export "crossing_branches") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (block $out
  ;; CHECK-NEXT:      (if (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (call $note (i32.const 1))
  ;; CHECK-NEXT:          (br_if $out (local.get $y))
  ;; CHECK-NEXT:          (call $note (i32.const 2))))
  ;; CHECK-NEXT:      (call $note (i32.const 3)))
  ;; CHECK-NEXT:    (call $notes))
  (func $crossing_branches (export "crossing_branches") (param $x i32) (param $y i32) (result i32)
    (block $out
      (if (local.get $x) (then (call $note (i32.const 1)) (br_if $out (local.get $y)) (call $note (i32.const 2))))
      (call $note (i32.const 3)))
    (call $notes)))
(assert_return (invoke "branches_over_code" (i32.const 0) (i32.const 0)) (i32.const 1))
(assert_return (invoke "branches_over_code" (i32.const 1) (i32.const 0)) (i32.const 123))
(assert_return (invoke "branches_over_code" (i32.const 1) (i32.const 1)) (i32.const 12))
(assert_return (invoke "diamond" (i32.const 0)) (i32.const 1))
(assert_return (invoke "diamond" (i32.const 1)) (i32.const 2))
(assert_return (invoke "branch_with_value" (i32.const 0)) (i32.const 23))
(assert_return (invoke "branch_with_value" (i32.const 1)) (i32.const 1))
(assert_return (invoke "branch_with_effect" (i32.const 0)) (i32.const 1))
(assert_return (invoke "branch_with_effect" (i32.const 1)) (i32.const 1))
(assert_return (invoke "chain_of_cases" (i32.const 0)) (i32.const 1))
(assert_return (invoke "chain_of_cases" (i32.const 1)) (i32.const 2))
(assert_return (invoke "chain_of_cases" (i32.const 2)) (i32.const 3))
(assert_return (invoke "early_return_of_value" (i32.const 0)) (i32.const 2))
(assert_return (invoke "early_return_of_value" (i32.const 1)) (i32.const 1))
(assert_return (invoke "while_loop" (i32.const 0)) (i32.const 0))
(assert_return (invoke "while_loop" (i32.const 2)) (i32.const 21))
(assert_return (invoke "do_while_loop" (i32.const 2)) (i32.const 21))
(assert_return (invoke "way_out_of_loop" (i32.const 2)) (i32.const 219))
(assert_return (invoke "one_way_in" (i32.const 0) (i32.const 0)) (i32.const 0))
(assert_return (invoke "one_way_in" (i32.const 1) (i32.const 0)) (i32.const 1))
(assert_trap (invoke "one_way_in" (i32.const 1) (i32.const 1)) "unreachable")
(assert_return (invoke "notes") (i32.const 12))
(assert_return (invoke "one_jump_in" (i32.const 0) (i32.const 0)) (i32.const 0))
(assert_return (invoke "one_jump_in" (i32.const 1) (i32.const 0)) (i32.const 0))
(assert_return (invoke "notes") (i32.const 2))
(assert_return (invoke "one_jump_in" (i32.const 1) (i32.const 1)) (i32.const 13))
(assert_return (invoke "block_in_operand" (i32.const 0)) (i32.const 14))
(assert_return (invoke "block_in_operand" (i32.const 1)) (i32.const 13))
(assert_return (invoke "block_around_try" (i32.const 0)) (i32.const 1))
(assert_return (invoke "block_around_try" (i32.const 1)) (i32.const 12))
(assert_return (invoke "one_way_in_from_try" (i32.const 0)) (i32.const 12))
(assert_exception (invoke "one_way_in_from_try" (i32.const 1)))
(assert_return (invoke "notes") (i32.const 1))
(assert_return (invoke "crossing_branches" (i32.const 0) (i32.const 0)) (i32.const 3))
(assert_return (invoke "crossing_branches" (i32.const 1) (i32.const 0)) (i32.const 123))
(assert_return (invoke "crossing_branches" (i32.const 1) (i32.const 1)) (i32.const 1))
