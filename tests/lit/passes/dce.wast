;; RUN: wopt %s --dce -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --dce %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (global $trace (mut i32) (i32.const 0))
  ;; Adds a digit to the trace, which `$notes` returns and clears.
  (func $note (param $digit i32)
    (global.set $trace (i32.add (i32.mul (global.get $trace) (i32.const 10)) (local.get $digit))))
  (func $notes (export "notes") (result i32)
    (global.get $trace)
    (global.set $trace (i32.const 0)))
  (memory 1)
  (tag $oops)

  ;; Removing the read of $a leaves its own set unread. The call and the load, which may trap, stay.
  ;; CHECK-LABEL: (func $unread_locals (export "unread_locals") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (drop (call $notes))
  ;; CHECK-NEXT:    (drop (i32.load (local.get $p)))
  ;; CHECK-NEXT:    (i32.const 7))
  (func $unread_locals (export "unread_locals") (param $p i32) (result i32)
    (local $a i32) (local $b i32) (local $c i32)
    (local.set $a (i32.add (call $notes) (i32.const 1)))
    (local.set $b (i32.mul (local.get $a) (i32.load (local.get $p))))
    (local.set $c (i32.add (i32.mul (local.get $p) (local.get $p)) (i32.const 1)))
    (local.tee $b (i32.const 7)))

  ;; CHECK-LABEL: (func $dropped_tee (export "dropped_tee") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local.tee $x (i32.add (local.get $x) (i32.const 1))))
  (func $dropped_tee (export "dropped_tee") (param $x i32) (result i32)
    (drop (i32.eqz (local.tee $x (i32.add (local.get $x) (i32.const 1)))))
    (local.get $x))

  ;; CHECK-LABEL: (func $dropped_tee_alone (export "dropped_tee_alone") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local.tee $x (i32.add (local.get $x) (i32.const 1)))
  ;; CHECK-NEXT:    (call $note (i32.const 1))
  ;; CHECK-NEXT:    (i32.mul (local.get $x)))
  (func $dropped_tee_alone (export "dropped_tee_alone") (param $x i32) (result i32)
    (drop (local.tee $x (i32.add (local.get $x) (i32.const 1))))
    (call $note (i32.const 1))
    (i32.mul (local.get $x) (local.get $x)))

  ;; The inner `if` empties the outer one, whose condition still runs.
  ;; CHECK-LABEL: (func $empty_ifs (export "empty_ifs") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (call $note (i32.const 1))
  ;; CHECK-NEXT:    (drop (call $notes))
  ;; CHECK-NEXT:    (drop (i32.load (local.get $x)))
  ;; CHECK-NEXT:    (call $notes))
  (func $empty_ifs (export "empty_ifs") (param $x i32) (result i32)
    (local $unread i32)
    (call $note (i32.const 1))
    (if (call $notes) (then (if (local.get $x) (then (local.set $unread (i32.const 1))))))
    (if (i32.load (local.get $x)) (then) (else))
    (call $notes))

  ;; CHECK-LABEL: (func $dropped_block (export "dropped_block") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (block $out
  ;; CHECK-NEXT:      (br_if $out (local.get $x))
  ;; CHECK-NEXT:      (if (local.get $y)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (call $note (i32.const 1))
  ;; CHECK-NEXT:          (br $out)))
  ;; CHECK-NEXT:      (call $note (i32.const 2)))
  ;; CHECK-NEXT:    (call $notes))
  (func $dropped_block (export "dropped_block") (param $x i32) (param $y i32) (result i32)
    (drop
      (block $out (result i32)
        (drop (br_if $out (i32.const 1) (local.get $x)))
        (if (local.get $y) (then (call $note (i32.const 1)) (br $out (i32.add (local.get $y) (i32.const 2)))))
        (call $note (i32.const 2))
        (i32.const 3)))
    (call $notes))

  ;; Left alone: the value of the `br_if` is wanted where it falls through.
  ;; CHECK-LABEL: (func $dropped_block_in_use (export "dropped_block_in_use") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (drop
  ;; CHECK-NEXT:      (block $out (result i32)
  ;; CHECK-NEXT:        (call $note (br_if $out (i32.const 1) (local.get $x)))
  ;; CHECK-NEXT:        (i32.const 2)))
  ;; CHECK-NEXT:    (call $notes))
  (func $dropped_block_in_use (export "dropped_block_in_use") (param $x i32) (result i32)
    (drop (block $out (result i32) (call $note (br_if $out (i32.const 1) (local.get $x))) (i32.const 2)))
    (call $notes))

  ;; CHECK-LABEL: (func $dropped_if (export "dropped_if") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (drop (i32.load (local.get $x)))))
  ;; CHECK-NEXT:    (call $notes))
  (func $dropped_if (export "dropped_if") (param $x i32) (result i32)
    (drop (if (result i32) (local.get $x) (then (call $note (i32.const 1)) (i32.const 1)) (else (i32.load (local.get $x)))))
    (call $notes))

  ;; Left alone: two drops would be longer than one.
  ;; CHECK-LABEL: (func $dropped_if_of_loads (export "dropped_if_of_loads") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (drop
  ;; CHECK-NEXT:      (if (result i32) (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (i32.load (local.get $x)))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (i32.load8_u (local.get $x)))))
  ;; CHECK-NEXT:    (i32.const 0))
  (func $dropped_if_of_loads (export "dropped_if_of_loads") (param $x i32) (result i32)
    (drop (if (result i32) (local.get $x) (then (i32.load (local.get $x))) (else (i32.load8_u (local.get $x)))))
    (i32.const 0))

  ;; Left alone: the loop may never end.
  ;; CHECK-LABEL: (func $idle_loop (export "idle_loop") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (br_if $again (local.get $x)))
  ;; CHECK-NEXT:    (i32.const 0))
  (func $idle_loop (export "idle_loop") (param $x i32) (result i32)
    (loop $again (br_if $again (local.get $x)))
    (i32.const 0))

  ;; CHECK-LABEL: (func $nothing_to_catch (export "nothing_to_catch") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (return (i32.load (local.get $x))))
  (func $nothing_to_catch (export "nothing_to_catch") (param $x i32) (result i32)
    (block $caught
      (try_table (catch_all $caught) (return (i32.load (local.get $x)))))
    (i32.const -1))

  ;; CHECK-LABEL: (func $nothing_to_catch_legacy (export "nothing_to_catch_legacy") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.load (local.get $x)))
  (func $nothing_to_catch_legacy (export "nothing_to_catch_legacy") (param $x i32) (result i32)
    (try (result i32) (do (i32.load (local.get $x))) (catch $oops (i32.const -1)) (catch_all (i32.const -2))))

  ;; Left alone: the exception gets to the outer handler past the one between.
  ;; CHECK-LABEL: (func $delegated (export "delegated") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (try (result i32)
  ;; CHECK-NEXT:      (do
  ;; CHECK-NEXT:        (try
  ;; CHECK-NEXT:          (do
  ;; CHECK-NEXT:            (try
  ;; CHECK-NEXT:              (do
  ;; CHECK-NEXT:                (if (local.get $x)
  ;; CHECK-NEXT:                  (then
  ;; CHECK-NEXT:                    (throw $oops))))
  ;; CHECK-NEXT:              (delegate 1)))
  ;; CHECK-NEXT:          (catch_all
  ;; CHECK-NEXT:            (unreachable)))
  ;; CHECK-NEXT:        (i32.const 1))
  ;; CHECK-NEXT:      (catch $oops
  ;; CHECK-NEXT:        (i32.const 2))))
  (func $delegated (export "delegated") (param $x i32) (result i32)
    (try $outer (result i32)
      (do
        (try
          (do (try (do (if (local.get $x) (then (throw $oops)))) (delegate $outer)))
          (catch_all (unreachable)))
        (i32.const 1))
      (catch $oops (i32.const 2))))

  ;; The outer handler stays for as long as the inner one names it.
  ;; CHECK-LABEL: (func $idle_delegate (export "idle_delegate") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (try (result i32)
  ;; CHECK-NEXT:      (do
  ;; CHECK-NEXT:        (i32.load (local.get $x)))
  ;; CHECK-NEXT:      (catch_all
  ;; CHECK-NEXT:        (i32.const -1))))
  (func $idle_delegate (export "idle_delegate") (param $x i32) (result i32)
    (try $outer (result i32)
      (do (try (result i32) (do (i32.load (local.get $x))) (delegate $outer)))
      (catch_all (i32.const -1))))

  ;; Left alone: without the promise, a trap is an effect.
  ;; CHECK-LABEL: (func $path_to_trap (export "path_to_trap") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (global.set $trace (i32.const 1))
  ;; CHECK-NEXT:        (unreachable)))
  ;; CHECK-NEXT:    (i32.const 0))
  (func $path_to_trap (export "path_to_trap") (param $x i32) (result i32)
    (if (local.get $x) (then (global.set $trace (i32.const 1)) (unreachable)))
    (i32.const 0)))
(assert_return (invoke "unread_locals" (i32.const 0)) (i32.const 7))
(assert_trap (invoke "unread_locals" (i32.const 65536)) "out of bounds memory access")
(assert_return (invoke "dropped_tee" (i32.const 4)) (i32.const 5))
(assert_return (invoke "dropped_tee_alone" (i32.const 4)) (i32.const 25))
(assert_return (invoke "notes") (i32.const 1))
(assert_return (invoke "empty_ifs" (i32.const 0)) (i32.const 0))
(assert_return (invoke "empty_ifs" (i32.const 1)) (i32.const 0))
(assert_return (invoke "dropped_block" (i32.const 1) (i32.const 0)) (i32.const 0))
(assert_return (invoke "dropped_block" (i32.const 0) (i32.const 1)) (i32.const 1))
(assert_return (invoke "dropped_block" (i32.const 0) (i32.const 0)) (i32.const 2))
(assert_return (invoke "dropped_block_in_use" (i32.const 0)) (i32.const 1))
(assert_return (invoke "dropped_block_in_use" (i32.const 1)) (i32.const 0))
(assert_return (invoke "dropped_if" (i32.const 0)) (i32.const 0))
(assert_return (invoke "dropped_if" (i32.const 1)) (i32.const 1))
(assert_return (invoke "dropped_if_of_loads" (i32.const 0)) (i32.const 0))
(assert_trap (invoke "dropped_if_of_loads" (i32.const 65536)) "out of bounds memory access")
(assert_return (invoke "idle_loop" (i32.const 0)) (i32.const 0))
(assert_return (invoke "nothing_to_catch" (i32.const 0)) (i32.const 0))
(assert_trap (invoke "nothing_to_catch" (i32.const 65536)) "out of bounds memory access")
(assert_return (invoke "nothing_to_catch_legacy" (i32.const 0)) (i32.const 0))
(assert_return (invoke "delegated" (i32.const 0)) (i32.const 1))
(assert_return (invoke "delegated" (i32.const 1)) (i32.const 2))
(assert_return (invoke "idle_delegate" (i32.const 0)) (i32.const 0))
(assert_return (invoke "path_to_trap" (i32.const 0)) (i32.const 0))
(assert_trap (invoke "path_to_trap" (i32.const 1)) "unreachable")
(assert_return (invoke "notes") (i32.const 1))
