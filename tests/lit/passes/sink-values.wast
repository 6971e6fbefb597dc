;; RUN: wopt %s --sink-values -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --sink-values %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (memory 1)
  (tag $oops)
  (global $calls (export "calls") (mut i32) (i32.const 0))
  ;; CHECK-LABEL: (func $next (result i32)
  ;; CHECK-NEXT:    (global.set $calls (i32.add (global.get $calls) (i32.const 1)))
  ;; CHECK-NEXT:    (global.get $calls))
  (func $next (result i32)
    (global.set $calls (i32.add (global.get $calls) (i32.const 1)))
    (global.get $calls))
  ;; CHECK-LABEL: (func $throws (result i32)
  ;; CHECK-NEXT:    (throw $oops))
  (func $throws (result i32) (throw $oops))

  ;; CHECK-LABEL: (func $only_get (export "only_get") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (i32.sub (i32.const 1) (i32.load (local.get $p))))
  (func $only_get (export "only_get") (param $p i32) (result i32)
    (local $x i32)
    (local.set $x (i32.load (local.get $p)))
    (i32.sub (i32.const 1) (local.get $x)))

  ;; CHECK-LABEL: (func $several_gets (export "several_gets") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (i32.store (i32.const 8) (local.tee $x (i32.add (local.get $p) (i32.const 1))))
  ;; CHECK-NEXT:    (local.get $x))
  (func $several_gets (export "several_gets") (param $p i32) (result i32)
    (local $x i32)
    (local.set $x (i32.add (local.get $p) (i32.const 1)))
    (i32.store (i32.const 8) (local.get $x))
    (local.get $x))

  ;; Once $b has gone, $a is free to follow.
  ;; CHECK-LABEL: (func $in_order (export "in_order") (result i32)
  ;; CHECK-NEXT:    (i32.mul (i32.const 2) (i32.sub (call $next) (call $next))))
  (func $in_order (export "in_order") (result i32)
    (local $a i32) (local $b i32)
    (local.set $a (call $next))
    (local.set $b (call $next))
    (i32.mul (i32.const 2) (i32.sub (local.get $a) (local.get $b))))

  ;; Left alone: the store comes between.
  ;; CHECK-LABEL: (func $past_store (export "past_store") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (local.set $x (i32.load (local.get $p)))
  ;; CHECK-NEXT:    (i32.store (local.get $p) (i32.const 5))
  ;; CHECK-NEXT:    (i32.sub (i32.const 0) (local.get $x)))
  (func $past_store (export "past_store") (param $p i32) (result i32)
    (local $x i32)
    (local.set $x (i32.load (local.get $p)))
    (i32.store (local.get $p) (i32.const 5))
    (i32.sub (i32.const 0) (local.get $x)))

  ;; The calls must keep their order, so the comparison turns around.
  ;; CHECK-LABEL: (func $turns_around (export "turns_around") (result i32)
  ;; CHECK-NEXT:    (i32.lt_s (call $next) (call $next)))
  (func $turns_around (export "turns_around") (result i32)
    (local $x i32)
    (local.set $x (call $next))
    (i32.gt_s (call $next) (local.get $x)))

  ;; CHECK-LABEL: (func $into_arm (export "into_arm") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (if (result i32) (local.get $p)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (i32.mul (local.get $p) (i32.const 3)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (i32.const -1))))
  (func $into_arm (export "into_arm") (param $p i32) (result i32)
    (local $x i32)
    (local.set $x (i32.mul (local.get $p) (i32.const 3)))
    (if (result i32) (local.get $p) (then (local.get $x)) (else (i32.const -1))))

  ;; Left alone: the load must trap on both paths.
  ;; CHECK-LABEL: (func $trap_stays (export "trap_stays") (param $p i32) (param $c i32) (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (local.set $x (i32.load (local.get $p)))
  ;; CHECK-NEXT:    (if (result i32) (local.get $c)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (local.get $x))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (i32.const -1))))
  (func $trap_stays (export "trap_stays") (param $p i32) (param $c i32) (result i32)
    (local $x i32)
    (local.set $x (i32.load (local.get $p)))
    (if (result i32) (local.get $c) (then (local.get $x)) (else (i32.const -1))))

  ;; CHECK-LABEL: (func $not_into_loop (export "not_into_loop") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (local $sum i32)
  ;; CHECK-NEXT:    (local.set $x (i32.add (local.get $n) (i32.const 1)))
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (local.set $sum (i32.add (local.get $sum) (local.get $x)))
  ;; CHECK-NEXT:      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  ;; CHECK-NEXT:    (local.get $sum))
  (func $not_into_loop (export "not_into_loop") (param $n i32) (result i32)
    (local $x i32) (local $sum i32)
    (local.set $x (i32.add (local.get $n) (i32.const 1)))
    (loop $again
      (local.set $sum (i32.add (local.get $sum) (local.get $x)))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $sum))

  ;; Left alone: inside, the exception would be caught.
  ;; CHECK-LABEL: (func $not_into_try (export "not_into_try") (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (local.set $x (call $throws))
  ;; CHECK-NEXT:    (try (result i32)
  ;; CHECK-NEXT:      (do
  ;; CHECK-NEXT:        (i32.add (local.get $x) (call $throws)))
  ;; CHECK-NEXT:      (catch_all
  ;; CHECK-NEXT:        (i32.const 0))))
  (func $not_into_try (export "not_into_try") (result i32)
    (local $x i32)
    (local.set $x (call $throws))
    (try (result i32) (do (i32.add (local.get $x) (call $throws))) (catch_all (i32.const 0)))))
(assert_return (invoke "only_get" (i32.const 0)) (i32.const 1))
(assert_return (invoke "several_gets" (i32.const 2)) (i32.const 3))
(assert_return (invoke "in_order") (i32.const -2))
(assert_return (invoke "past_store" (i32.const 8)) (i32.const -3))
(assert_return (invoke "turns_around") (i32.const 1))
(assert_return (invoke "into_arm" (i32.const 2)) (i32.const 6))
(assert_trap (invoke "trap_stays" (i32.const 65536) (i32.const 0)) "out of bounds")
(assert_return (invoke "not_into_loop" (i32.const 3)) (i32.const 12))
(assert_exception (invoke "not_into_try"))
