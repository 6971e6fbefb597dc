;; RUN: wopt %s --split-locals -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --split-locals %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (memory 1)
  (tag $oops)
  ;; CHECK-LABEL: (func $pair (result i32 i32)
  ;; CHECK-NEXT:    (i32.const 3)
  ;; CHECK-NEXT:    (i32.const 4))
  (func $pair (result i32 i32) (i32.const 3) (i32.const 4))
  ;; CHECK-LABEL: (func $throw_if (param $c i32)
  ;; CHECK-NEXT:    (if (local.get $c)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (throw $oops))))
  (func $throw_if (param $c i32) (if (local.get $c) (then (throw $oops))))

  ;; CHECK-LABEL: (func $copy (export "copy") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.mul (local.get $x) (local.get $x)))
  (func $copy (export "copy") (param $x i32) (result i32)
    (local $y i32)
    (local.set $y (local.get $x))
    (i32.mul (local.get $y) (local.get $y)))

  ;; Left alone: $x has changed by the second read, so the copy has to stay.
  ;; CHECK-LABEL: (func $source_changes (export "source_changes") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $y i32)
  ;; CHECK-NEXT:    (local.tee $y (local.get $x))
  ;; CHECK-NEXT:    (i32.store (i32.const 0) (local.get $y))
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (local.set $x (i32.const 7))))
  ;; CHECK-NEXT:    (i32.sub (local.get $x)))
  (func $source_changes (export "source_changes") (param $x i32) (result i32)
    (local $y i32)
    (local.set $y (local.get $x))
    (i32.store (i32.const 0) (local.get $y))
    (if (local.get $x) (then (local.set $x (i32.const 7))))
    (i32.sub (local.get $y) (local.get $x)))

  ;; Left alone: the set comes later in the text, but the loop brings it before the read.
  ;; CHECK-LABEL: (func $source_changes_in_loop (export "source_changes_in_loop") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $y i32)
  ;; CHECK-NEXT:    (local $sum i32)
  ;; CHECK-NEXT:    (local.set $y (local.get $x))
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (local.set $sum (i32.add (local.get $sum) (local.get $y)))
  ;; CHECK-NEXT:      (br_if $again (local.tee $x (i32.sub (local.get $x) (i32.const 1)))))
  ;; CHECK-NEXT:    (local.get $sum))
  (func $source_changes_in_loop (export "source_changes_in_loop") (param $x i32) (result i32)
    (local $y i32) (local $sum i32)
    (local.set $y (local.get $x))
    (loop $again
      (local.set $sum (i32.add (local.get $sum) (local.get $y)))
      (br_if $again (local.tee $x (i32.sub (local.get $x) (i32.const 1)))))
    (local.get $sum))

  ;; The first set is overwritten unread. Its load may trap, so that stays.
  ;; CHECK-LABEL: (func $overwritten (export "overwritten") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (drop (i32.load (local.get $p)))
  ;; CHECK-NEXT:    (i32.add (local.tee $x (i32.const 2)) (local.get $x)))
  (func $overwritten (export "overwritten") (param $p i32) (result i32)
    (local $x i32)
    (local.set $x (i32.load (local.get $p)))
    (local.set $x (i32.const 2))
    (i32.add (local.get $x) (local.get $x)))

  ;; $unused is read only to make its own next value.
  ;; CHECK-LABEL: (func $dead_cycle (export "dead_cycle") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  ;; CHECK-NEXT:    (local.get $n))
  (func $dead_cycle (export "dead_cycle") (param $n i32) (result i32)
    (local $unused i32)
    (loop $again
      (local.set $unused (i32.add (local.get $unused) (i32.const 1)))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $n))

  ;; CHECK-LABEL: (func $two_purposes (export "two_purposes") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (local $x.2 (@name "x") i32)
  ;; CHECK-NEXT:    (i32.store (local.tee $x (i32.add (local.get $p) (i32.const 1))) (local.get $x))
  ;; CHECK-NEXT:    (i32.add (local.tee $x.2 (i32.load (i32.const 4))) (local.get $x.2)))
  (func $two_purposes (export "two_purposes") (param $p i32) (result i32)
    (local $x i32)
    (local.set $x (i32.add (local.get $p) (i32.const 1)))
    (i32.store (local.get $x) (local.get $x))
    (local.set $x (i32.load (i32.const 4)))
    (i32.add (local.get $x) (local.get $x)))

  ;; CHECK-LABEL: (func $unused_result (export "unused_result") (result i32)
  ;; CHECK-NEXT:    (call $pair)
  ;; CHECK-NEXT:    (drop))
  (func $unused_result (export "unused_result") (result i32)
    (local $a i32) (local $b i32)
    (call $pair)
    (local.set $b)
    (local.set $a)
    (local.get $a))

  ;; Left alone: the handler reads the first set.
  ;; CHECK-LABEL: (func $read_by_handler (export "read_by_handler") (param $c i32) (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (block $caught
  ;; CHECK-NEXT:      (try_table (catch_all $caught)
  ;; CHECK-NEXT:        (local.set $x (i32.const 1))
  ;; CHECK-NEXT:        (call $throw_if (local.get $c))
  ;; CHECK-NEXT:        (local.set $x (i32.const 2))))
  ;; CHECK-NEXT:    (local.get $x))
  (func $read_by_handler (export "read_by_handler") (param $c i32) (result i32)
    (local $x i32)
    (block $caught
      (try_table (catch_all $caught)
        (local.set $x (i32.const 1))
        (call $throw_if (local.get $c))
        (local.set $x (i32.const 2))))
    (local.get $x))

  ;; CHECK-LABEL: (func $read_past_delegate (export "read_past_delegate") (param $c i32) (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (local $x.2 (@name "x") i32)
  ;; CHECK-NEXT:    (try
  ;; CHECK-NEXT:      (do
  ;; CHECK-NEXT:        (try
  ;; CHECK-NEXT:          (do
  ;; CHECK-NEXT:            (try
  ;; CHECK-NEXT:              (do
  ;; CHECK-NEXT:                (local.set $x (i32.const 1))
  ;; CHECK-NEXT:                (call $throw_if (local.get $c)))
  ;; CHECK-NEXT:              (delegate 1)))
  ;; CHECK-NEXT:          (catch_all))
  ;; CHECK-NEXT:        (local.set $x.2 (i32.const 2)))
  ;; CHECK-NEXT:      (catch $oops
  ;; CHECK-NEXT:        (return (i32.add (local.get $x) (i32.const 10)))))
  ;; CHECK-NEXT:    (local.get $x.2))
  (func $read_past_delegate (export "read_past_delegate") (param $c i32) (result i32)
    (local $x i32)
    (try $outer
      (do
        (try
          (do (try (do (local.set $x (i32.const 1)) (call $throw_if (local.get $c))) (delegate $outer)))
          (catch_all (local.set $x (i32.const 9))))
        (local.set $x (i32.const 2)))
      (catch $oops (return (i32.add (local.get $x) (i32.const 10)))))
    (local.get $x)))
(assert_return (invoke "copy" (i32.const 5)) (i32.const 25))
(assert_return (invoke "source_changes" (i32.const 9)) (i32.const 2))
(assert_return (invoke "source_changes_in_loop" (i32.const 3)) (i32.const 9))
(assert_return (invoke "overwritten" (i32.const 0)) (i32.const 4))
(assert_trap (invoke "overwritten" (i32.const 65536)) "out of bounds")
(assert_return (invoke "dead_cycle" (i32.const 4)) (i32.const 0))
(assert_return (invoke "two_purposes" (i32.const 3)) (i32.const 8))
(assert_return (invoke "unused_result") (i32.const 3))
(assert_return (invoke "read_by_handler" (i32.const 1)) (i32.const 1))
(assert_return (invoke "read_by_handler" (i32.const 0)) (i32.const 2))
(assert_return (invoke "read_past_delegate" (i32.const 1)) (i32.const 11))
(assert_return (invoke "read_past_delegate" (i32.const 0)) (i32.const 2))
