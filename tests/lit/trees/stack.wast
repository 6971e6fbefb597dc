;; With no table, directize changes nothing, so this shows code after lifting and lowering.
;; RUN: wopt %s --directize -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --directize %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (type $box (struct (field i32)))
  (tag $two (param i32 i64))
  (global $count (mut i32) (i32.const 0))
  ;; CHECK-LABEL: (func $bump
  ;; CHECK-NEXT:    (global.set $count (i32.add (global.get $count) (i32.const 1))))
  (func $bump (global.set $count (i32.add (global.get $count) (i32.const 1))))
  ;; CHECK-LABEL: (func $pair (result i32 i32)
  ;; CHECK-NEXT:    (i32.const 10)
  ;; CHECK-NEXT:    (i32.const 3))
  (func $pair (result i32 i32) (i32.const 10) (i32.const 3))

  ;; CHECK-LABEL: (func $across_a_statement (export "across_a_statement") (result i32)
  ;; CHECK-NEXT:    (global.get $count)
  ;; CHECK-NEXT:    (call $bump)
  ;; CHECK-NEXT:    (i32.sub (global.get $count)))
  (func $across_a_statement (export "across_a_statement") (result i32)
    (global.get $count) (call $bump) (global.get $count) (i32.sub))

  ;; CHECK-LABEL: (func $several_results (export "several_results") (result i32)
  ;; CHECK-NEXT:    (i32.sub (call $pair)))
  (func $several_results (export "several_results") (result i32) (call $pair) (i32.sub))

  ;; The values are wanted in the other order, so one of them needs its local.
  ;; CHECK-LABEL: (func $reversed (export "reversed") (result i32)
  ;; CHECK-NEXT:    (local $a i32)
  ;; CHECK-NEXT:    (local $b i32)
  ;; CHECK-NEXT:    (call $pair)
  ;; CHECK-NEXT:    (local.set $b)
  ;; CHECK-NEXT:    (local.set $a)
  ;; CHECK-NEXT:    (i32.sub (local.get $b) (local.get $a)))
  (func $reversed (export "reversed") (result i32)
    (local $a i32) (local $b i32)
    (call $pair) (local.set $b) (local.set $a)
    (i32.sub (local.get $b) (local.get $a)))

  ;; CHECK-LABEL: (func $set_becomes_tee (export "set_becomes_tee") (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (local.tee $x (global.get $count))
  ;; CHECK-NEXT:    (call $bump)
  ;; CHECK-NEXT:    (i32.sub (local.get $x)))
  (func $set_becomes_tee (export "set_becomes_tee") (result i32)
    (local $x i32)
    (local.set $x (global.get $count))
    (call $bump)
    (i32.sub (local.get $x) (local.get $x)))

  ;; Left alone: $x no longer holds the first value.
  ;; CHECK-LABEL: (func $set_again_in_a_block (export "set_again_in_a_block") (param $c i32) (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (local.set $x (i32.const 1))
  ;; CHECK-NEXT:    (if (local.get $c)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (local.set $x (i32.const 2))))
  ;; CHECK-NEXT:    (local.get $x))
  (func $set_again_in_a_block (export "set_again_in_a_block") (param $c i32) (result i32)
    (local $x i32)
    (local.set $x (i32.const 1))
    (if (local.get $c) (then (local.set $x (i32.const 2))))
    (local.get $x))

  ;; CHECK-LABEL: (func $drop_before_return (export "drop_before_return") (result i32)
  ;; CHECK-NEXT:    (global.get $count)
  ;; CHECK-NEXT:    (return (i32.const 1)))
  (func $drop_before_return (export "drop_before_return") (result i32)
    (drop (global.get $count))
    (return (i32.const 1)))

  ;; CHECK-LABEL: (func $block_parameters (export "block_parameters") (param $c i32) (result i32)
  ;; CHECK-NEXT:    (local i32 i32 i32 i32)
  ;; CHECK-NEXT:    (call $pair)
  ;; CHECK-NEXT:    (local.set 1)
  ;; CHECK-NEXT:    (local.set 2)
  ;; CHECK-NEXT:    (local.set 3 (local.get 1))
  ;; CHECK-NEXT:    (if (result i32 i32) (local.get $c)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (local.get 2)
  ;; CHECK-NEXT:        (i32.add (local.get 3) (i32.const 1)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (local.get 2)
  ;; CHECK-NEXT:        (local.get 3)))
  ;; CHECK-NEXT:    (local.set 4)
  ;; CHECK-NEXT:    (i32.mul (local.get 4)))
  (func $block_parameters (export "block_parameters") (param $c i32) (result i32)
    (call $pair)
    (if (param i32 i32) (result i32 i32) (local.get $c) (then (i32.const 1) (i32.add)))
    (block (param i32 i32) (result i32) (i32.mul)))

  ;; CHECK-LABEL: (func $loop_parameters (export "loop_parameters") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (local i32 i32)
  ;; CHECK-NEXT:    (local.set 1 (i32.const 0))
  ;; CHECK-NEXT:    (local.set 2 (local.get $n))
  ;; CHECK-NEXT:    (block (result i32)
  ;; CHECK-NEXT:      (loop (result i32)
  ;; CHECK-NEXT:        (block $again (result i32 i32)
  ;; CHECK-NEXT:          (br_if $again
  ;; CHECK-NEXT:            (i32.add (local.get 1) (local.tee $n (local.get 2)))
  ;; CHECK-NEXT:            (i32.sub (local.get $n) (i32.const 1))
  ;; CHECK-NEXT:            (i32.gt_u (local.get $n) (i32.const 1)))
  ;; CHECK-NEXT:          (drop)
  ;; CHECK-NEXT:          (br 2))
  ;; CHECK-NEXT:        (local.set 2)
  ;; CHECK-NEXT:        (local.set 1)
  ;; CHECK-NEXT:        (br 0))))
  (func $loop_parameters (export "loop_parameters") (param $n i32) (result i32)
    (i32.const 0) (local.get $n)
    (loop $again (param i32 i32) (result i32)
      (local.tee $n) (i32.add)
      (i32.sub (local.get $n) (i32.const 1))
      (br_if $again (i32.gt_u (local.get $n) (i32.const 1)))
      (drop)))

  ;; CHECK-LABEL: (func $payload (export "payload") (result i32)
  ;; CHECK-NEXT:    (try (result i32)
  ;; CHECK-NEXT:      (do
  ;; CHECK-NEXT:        (throw $two (i32.const 7) (i64.const 2)))
  ;; CHECK-NEXT:      (catch $two
  ;; CHECK-NEXT:        (i32.sub (i32.wrap_i64)))))
  (func $payload (export "payload") (result i32)
    try (result i32)
      (throw $two (i32.const 7) (i64.const 2))
    catch $two
      i32.wrap_i64
      i32.sub
    end)

  ;; The `if` takes the function's result type, and needs no `unreachable` after it.
  ;; CHECK-LABEL: (func $both_arms_leave (export "both_arms_leave") (param $c i32) (result i32)
  ;; CHECK-NEXT:    (if (result i32) (local.get $c)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (return (i32.const 1)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (return (i32.const 2)))))
  (func $both_arms_leave (export "both_arms_leave") (param $c i32) (result i32)
    (if (local.get $c) (then (return (i32.const 1))) (else (return (i32.const 2))))
    (unreachable))

  ;; CHECK-LABEL: (func $operand_leaves (export "operand_leaves") (param $c i32) (result i32 i32)
  ;; CHECK-NEXT:    (call $pair)
  ;; CHECK-NEXT:    (drop)
  ;; CHECK-NEXT:    (drop)
  ;; CHECK-NEXT:    (if (local.get $c)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (unreachable))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (return (i32.const 1) (i32.const 2))))
  ;; CHECK-NEXT:    (unreachable))
  (func $operand_leaves (export "operand_leaves") (param $c i32) (result i32 i32)
    (br_if 0 (call $pair)
      (if (result i32) (local.get $c) (then (unreachable)) (else (return (i32.const 1) (i32.const 2))))))

  ;; The parameter's local is set outside the `if` and read in both arms, so it needs no null check.
  ;; CHECK-LABEL: (func $non_nullable (export "non_nullable") (param $c i32) (result i32)
  ;; CHECK-NEXT:    (local (ref $box))
  ;; CHECK-NEXT:    (local.set 1 (struct.new $box (i32.const 6)))
  ;; CHECK-NEXT:    (if (result i32) (local.get $c)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (struct.get $box 0 (local.get 1)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (drop (local.get 1))
  ;; CHECK-NEXT:        (i32.const 0))))
  (func $non_nullable (export "non_nullable") (param $c i32) (result i32)
    (struct.new $box (i32.const 6))
    (if (param (ref $box)) (result i32) (local.get $c)
      (then (struct.get $box 0))
      (else (drop) (i32.const 0)))))
(assert_return (invoke "across_a_statement") (i32.const -1))
(assert_return (invoke "several_results") (i32.const 7))
(assert_return (invoke "reversed") (i32.const -7))
(assert_return (invoke "set_becomes_tee") (i32.const 0))
(assert_return (invoke "set_again_in_a_block" (i32.const 1)) (i32.const 2))
(assert_return (invoke "drop_before_return") (i32.const 1))
(assert_return (invoke "block_parameters" (i32.const 0)) (i32.const 30))
(assert_return (invoke "block_parameters" (i32.const 1)) (i32.const 40))
(assert_return (invoke "loop_parameters" (i32.const 4)) (i32.const 10))
(assert_return (invoke "payload") (i32.const 5))
(assert_return (invoke "both_arms_leave" (i32.const 0)) (i32.const 2))
(assert_return (invoke "operand_leaves" (i32.const 0)) (i32.const 1) (i32.const 2))
(assert_return (invoke "non_nullable" (i32.const 1)) (i32.const 6))
