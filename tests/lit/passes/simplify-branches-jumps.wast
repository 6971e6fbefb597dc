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
  (type $cell (struct (field i32)))

  ;; The `if` has to take on the type of the values that its arms returned.
  ;; CHECK-LABEL: (func $returns_at_the_end (export "returns_at_the_end") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (result i32) (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1))
  ;; CHECK-NEXT:        (call $notes))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (call $note (i32.const 2))
  ;; CHECK-NEXT:        (call $notes))))
  (func $returns_at_the_end (export "returns_at_the_end") (param $x i32) (result i32)
    (if (local.get $x) (then (call $note (i32.const 1)) (return (call $notes))) (else (call $note (i32.const 2)) (return (call $notes))))
    (unreachable))

  ;; CHECK-LABEL: (func $return_after_loop (export "return_after_loop") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (call $note (local.get $x))
  ;; CHECK-NEXT:      (br_if $again (local.tee $x (i32.sub (local.get $x) (i32.const 1)))))
  ;; CHECK-NEXT:    (call $notes))
  (func $return_after_loop (export "return_after_loop") (param $x i32) (result i32)
    (loop $again
      (call $note (local.get $x))
      (br_if $again (local.tee $x (i32.sub (local.get $x) (i32.const 1))))
      (return (call $notes)))
    (unreachable))

  ;; CHECK-LABEL: (func $blocks_that_end_together (export "blocks_that_end_together") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (call $note (i32.const 1))
  ;; CHECK-NEXT:    (if $outer (i32.ne (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 2))
  ;; CHECK-NEXT:        (br_if $outer (i32.eq (local.get $x) (i32.const 2)))
  ;; CHECK-NEXT:        (call $note (i32.const 3))))
  ;; CHECK-NEXT:    (call $notes))
  (func $blocks_that_end_together (export "blocks_that_end_together") (param $x i32) (result i32)
    (block $outer
      (loop $again
        (block $inner
          (call $note (i32.const 1))
          (br_if $inner (i32.eq (local.get $x) (i32.const 1)))
          (call $note (i32.const 2))
          (br_if $outer (i32.eq (local.get $x) (i32.const 2)))
          (call $note (i32.const 3)))))
    (call $notes))

  ;; CHECK-LABEL: (func $block_before_jump (export "block_before_jump") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (if (local.tee $x (i32.sub (local.get $x) (i32.const 1)))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (call $note (i32.const 1))
  ;; CHECK-NEXT:          (br_if $again (i32.and (local.get $x) (i32.const 1)))
  ;; CHECK-NEXT:          (call $note (i32.const 2))
  ;; CHECK-NEXT:          (br $again))))
  ;; CHECK-NEXT:    (call $notes))
  (func $block_before_jump (export "block_before_jump") (param $x i32) (result i32)
    (block $done
      (loop $again
        (block $continue
          (br_if $done (i32.eqz (local.tee $x (i32.sub (local.get $x) (i32.const 1)))))
          (call $note (i32.const 1))
          (br_if $continue (i32.and (local.get $x) (i32.const 1)))
          (call $note (i32.const 2)))
        (br $again)))
    (call $notes))

  ;; CHECK-LABEL: (func $loops_that_start_together (export "loops_that_start_together") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (loop $outer
  ;; CHECK-NEXT:      (call $note (local.tee $x (i32.sub (local.get $x) (i32.const 1))))
  ;; CHECK-NEXT:      (br_if $outer (i32.and (local.get $x) (i32.const 1)))
  ;; CHECK-NEXT:      (br_if $outer (local.get $x)))
  ;; CHECK-NEXT:    (call $notes))
  (func $loops_that_start_together (export "loops_that_start_together") (param $x i32) (result i32)
    (loop $outer
      (loop $inner
        (call $note (local.tee $x (i32.sub (local.get $x) (i32.const 1))))
        (br_if $inner (i32.and (local.get $x) (i32.const 1))))
      (br_if $outer (local.get $x)))
    (call $notes))

  ;; CHECK-LABEL: (func $block_at_end_of_arm (export "block_at_end_of_arm") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1))
  ;; CHECK-NEXT:        (br_if 0 (local.get $y))
  ;; CHECK-NEXT:        (call $note (i32.const 2))))
  ;; CHECK-NEXT:    (call $notes))
  (func $block_at_end_of_arm (export "block_at_end_of_arm") (param $x i32) (param $y i32) (result i32)
    (if (local.get $x)
      (then
        (block $skip (call $note (i32.const 1)) (br_if $skip (local.get $y)) (call $note (i32.const 2)))))
    (call $notes))

  ;; CHECK-LABEL: (func $branch_to_the_next_instruction (export "branch_to_the_next_instruction") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (call $note (i32.const 1))
  ;; CHECK-NEXT:    (drop (i32.div_u (i32.const 1) (local.get $x)))
  ;; CHECK-NEXT:    (call $notes))
  (func $branch_to_the_next_instruction (export "branch_to_the_next_instruction") (param $x i32) (result i32)
    (block $next (call $note (i32.const 1)) (br_if $next (i32.div_u (i32.const 1) (local.get $x))))
    (call $notes))

  ;; CHECK-LABEL: (func $jump_to_trap (export "jump_to_trap") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (i32.ne (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (if (local.get $x)
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (call $note (i32.const 1))
  ;; CHECK-NEXT:            (unreachable)))
  ;; CHECK-NEXT:        (return (i32.const 0))))
  ;; CHECK-NEXT:    (unreachable))
  (func $jump_to_trap (export "jump_to_trap") (param $x i32) (result i32)
    (block $trap
      (br_if $trap (i32.eq (local.get $x) (i32.const 1)))
      (if (local.get $x) (then (call $note (i32.const 1)) (br $trap)))
      (return (i32.const 0)))
    (unreachable))

  ;; CHECK-LABEL: (func $jump_to_function_label (export "jump_to_function_label") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1))
  ;; CHECK-NEXT:        (return (call $notes))))
  ;; CHECK-NEXT:    (call $note (i32.const 2))
  ;; CHECK-NEXT:    (call $notes))
  (func $jump_to_function_label (export "jump_to_function_label") (param $x i32) (result i32)
    (if (local.get $x) (then (call $note (i32.const 1)) (br 1 (call $notes))))
    (call $note (i32.const 2))
    (call $notes))

  ;; The first jump is forward, and skips the dispatch. The second is to a block that has ended.
  ;; CHECK-LABEL: (func $dispatch_loop (export "dispatch_loop") (param $pc i32) (result i32)
  ;; CHECK-NEXT:    (loop $dispatch (result i32)
  ;; CHECK-NEXT:      (block $two
  ;; CHECK-NEXT:        (block $one
  ;; CHECK-NEXT:          (block $zero
  ;; CHECK-NEXT:            (br_table $zero $one $two (local.get $pc)))
  ;; CHECK-NEXT:          (call $note (i32.const 1))
  ;; CHECK-NEXT:          (local.set $pc (i32.const 2))
  ;; CHECK-NEXT:          (br $two))
  ;; CHECK-NEXT:        (call $note (i32.const 2))
  ;; CHECK-NEXT:        (return (call $notes)))
  ;; CHECK-NEXT:      (call $note (i32.const 3))
  ;; CHECK-NEXT:      (local.set $pc (i32.const 1))
  ;; CHECK-NEXT:      (br $dispatch)))
  (func $dispatch_loop (export "dispatch_loop") (param $pc i32) (result i32)
    (local $rounds i32)
    (loop $dispatch
      (block $two
        (block $one
          (block $zero (br_table $zero $one $two (local.get $pc)))
          (call $note (i32.const 1))
          (local.set $pc (i32.const 2))
          (br $dispatch))
        (call $note (i32.const 2))
        (return (call $notes)))
      (call $note (i32.const 3))
      (local.set $pc (i32.const 1))
      (br $dispatch))
    (unreachable))

  ;; CHECK-LABEL: (func $known_flag (export "known_flag") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (local $flag i32)
  ;; CHECK-NEXT:    (block $out
  ;; CHECK-NEXT:      (if (i32.eqz (local.get $y))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (if (local.get $x)
  ;; CHECK-NEXT:            (then
  ;; CHECK-NEXT:              (local.set $flag (i32.const 5))
  ;; CHECK-NEXT:              (call $note (i32.const 1))
  ;; CHECK-NEXT:              (br $out)))
  ;; CHECK-NEXT:          (call $note (i32.const 2))))
  ;; CHECK-NEXT:      (br_if $out (i32.eq (local.get $flag) (i32.const 5)))
  ;; CHECK-NEXT:      (call $note (i32.const 3)))
  ;; CHECK-NEXT:    (call $notes))
  (func $known_flag (export "known_flag") (param $x i32) (param $y i32) (result i32)
    (local $flag i32)
    (block $out
      (block $test
        (br_if $test (local.get $y))
        (if (local.get $x) (then (local.set $flag (i32.const 5)) (call $note (i32.const 1)) (br $test)))
        (call $note (i32.const 2)))
      (br_if $out (i32.eq (local.get $flag) (i32.const 5)))
      (call $note (i32.const 3)))
    (call $notes))

  ;; Left alone: the flag is set again on the way.
  ;; CHECK-LABEL: (func $unknown_flag (export "unknown_flag") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (local $flag i32)
  ;; CHECK-NEXT:    (if $test (i32.eqz (local.get $y))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (if (local.get $x)
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (local.set $flag (i32.const 5))
  ;; CHECK-NEXT:            (call $note (local.tee $flag (local.get $x)))
  ;; CHECK-NEXT:            (br $test)))
  ;; CHECK-NEXT:        (call $note (i32.const 2))))
  ;; CHECK-NEXT:    (if (i32.ne (local.get $flag) (i32.const 5))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 3))))
  ;; CHECK-NEXT:    (call $notes))
  (func $unknown_flag (export "unknown_flag") (param $x i32) (param $y i32) (result i32)
    (local $flag i32)
    (block $out
      (block $test
        (br_if $test (local.get $y))
        (if (local.get $x) (then (local.set $flag (i32.const 5)) (call $note (local.tee $flag (local.get $x))) (br $test)))
        (call $note (i32.const 2)))
      (br_if $out (i32.eq (local.get $flag) (i32.const 5)))
      (call $note (i32.const 3)))
    (call $notes))

  ;; $inner keeps its branch, whose value has to have the narrower type.
  ;; CHECK-LABEL: (func $narrower_label (export "narrower_label") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (ref.is_null
  ;; CHECK-NEXT:      (if (result anyref) (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (ref.null any))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (block $inner (result (ref $cell))
  ;; CHECK-NEXT:            (call $note
  ;; CHECK-NEXT:              (struct.get $cell 0 (br_if $inner (struct.new $cell (i32.const 1)) (local.get $y))))
  ;; CHECK-NEXT:            (struct.new $cell (i32.const 2)))))))
  (func $narrower_label (export "narrower_label") (param $x i32) (param $y i32) (result i32)
    (ref.is_null
      (block $outer (result anyref)
        (if (local.get $x) (then (br $outer (ref.null any))))
        (block $inner (result (ref $cell))
          (call $note (struct.get $cell 0 (br_if $inner (struct.new $cell (i32.const 1)) (local.get $y))))
          (struct.new $cell (i32.const 2)))))))
(assert_return (invoke "returns_at_the_end" (i32.const 0)) (i32.const 2))
(assert_return (invoke "returns_at_the_end" (i32.const 1)) (i32.const 1))
(assert_return (invoke "return_after_loop" (i32.const 2)) (i32.const 21))
(assert_return (invoke "blocks_that_end_together" (i32.const 0)) (i32.const 123))
(assert_return (invoke "blocks_that_end_together" (i32.const 1)) (i32.const 1))
(assert_return (invoke "blocks_that_end_together" (i32.const 2)) (i32.const 12))
(assert_return (invoke "block_before_jump" (i32.const 3)) (i32.const 121))
(assert_return (invoke "loops_that_start_together" (i32.const 4)) (i32.const 3210))
(assert_return (invoke "block_at_end_of_arm" (i32.const 0) (i32.const 0)) (i32.const 0))
(assert_return (invoke "block_at_end_of_arm" (i32.const 1) (i32.const 0)) (i32.const 12))
(assert_return (invoke "block_at_end_of_arm" (i32.const 1) (i32.const 1)) (i32.const 1))
(assert_trap (invoke "branch_to_the_next_instruction" (i32.const 0)) "integer divide by zero")
(assert_return (invoke "notes") (i32.const 1))
(assert_return (invoke "branch_to_the_next_instruction" (i32.const 1)) (i32.const 1))
(assert_return (invoke "jump_to_trap" (i32.const 0)) (i32.const 0))
(assert_trap (invoke "jump_to_trap" (i32.const 1)) "unreachable")
(assert_trap (invoke "jump_to_trap" (i32.const 2)) "unreachable")
(assert_return (invoke "notes") (i32.const 1))
(assert_return (invoke "jump_to_function_label" (i32.const 0)) (i32.const 2))
(assert_return (invoke "jump_to_function_label" (i32.const 1)) (i32.const 1))
(assert_return (invoke "dispatch_loop" (i32.const 0)) (i32.const 132))
(assert_return (invoke "dispatch_loop" (i32.const 1)) (i32.const 2))
(assert_return (invoke "dispatch_loop" (i32.const 2)) (i32.const 32))
(assert_return (invoke "known_flag" (i32.const 0) (i32.const 0)) (i32.const 23))
(assert_return (invoke "known_flag" (i32.const 1) (i32.const 0)) (i32.const 1))
(assert_return (invoke "known_flag" (i32.const 0) (i32.const 1)) (i32.const 3))
(assert_return (invoke "unknown_flag" (i32.const 1) (i32.const 0)) (i32.const 13))
(assert_return (invoke "unknown_flag" (i32.const 0) (i32.const 1)) (i32.const 3))
(assert_return (invoke "narrower_label" (i32.const 0) (i32.const 0)) (i32.const 0))
(assert_return (invoke "notes") (i32.const 1))
(assert_return (invoke "narrower_label" (i32.const 0) (i32.const 1)) (i32.const 0))
(assert_return (invoke "narrower_label" (i32.const 1) (i32.const 0)) (i32.const 1))
