;; RUN: wopt %s --coalesce-locals -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --coalesce-locals %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (memory 1)

  ;; $a takes the place of the parameter once that is dead, and $b the place of $a.
  ;; CHECK-LABEL: (func $one_after_another (export "one_after_another") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (i32.store (i32.const 0) (local.tee $p (i32.add (local.get $p) (i32.const 1))))
  ;; CHECK-NEXT:    (i32.store (i32.const 4) (local.tee $p (i32.mul (local.get $p) (i32.const 2))))
  ;; CHECK-NEXT:    (local.get $p))
  (func $one_after_another (export "one_after_another") (param $p i32) (result i32)
    (local $a i32) (local $b i32)
    (i32.store (i32.const 0) (local.tee $a (i32.add (local.get $p) (i32.const 1))))
    (i32.store (i32.const 4) (local.tee $b (i32.mul (local.get $a) (i32.const 2))))
    (local.get $b))

  ;; Both are live after the copy, but with one value.
  ;; CHECK-LABEL: (func $copy (export "copy") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (if (i32.gt_s (local.get $p) (i32.const 9))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (local.set $p (i32.const 9))))
  ;; CHECK-NEXT:    (local.get $p))
  (func $copy (export "copy") (param $p i32) (result i32)
    (local $x i32)
    (local.set $x (local.get $p))
    (if (i32.gt_s (local.get $p) (i32.const 9)) (then (local.set $x (i32.const 9))))
    (local.get $x))

  ;; Left alone: each is set while the other is still wanted.
  ;; CHECK-LABEL: (func $swap (export "swap") (param $a i32) (param $n i32) (result i32)
  ;; CHECK-NEXT:    (local $old i32)
  ;; CHECK-NEXT:    (local $b i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (i32.store (i32.const 0) (local.tee $old (local.get $a)))
  ;; CHECK-NEXT:      (local.set $a (local.get $b))
  ;; CHECK-NEXT:      (local.set $b (local.get $old))
  ;; CHECK-NEXT:      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  ;; CHECK-NEXT:    (i32.sub (local.get $a) (local.get $b)))
  (func $swap (export "swap") (param $a i32) (param $n i32) (result i32)
    (local $b i32) (local $old i32)
    (loop $again
      (i32.store (i32.const 0) (local.tee $old (local.get $a)))
      (local.set $a (local.get $b))
      (local.set $b (local.get $old))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (i32.sub (local.get $a) (local.get $b)))

  ;; The zero goes, so $sum must not share with the parameter that nothing reads.
  ;; CHECK-LABEL: (func $zero (export "zero") (param $unread i32) (param $n i32) (result i32)
  ;; CHECK-NEXT:    (local $sum i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (local.set $sum (i32.add (local.get $sum) (local.get $n)))
  ;; CHECK-NEXT:      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  ;; CHECK-NEXT:    (local.get $sum))
  (func $zero (export "zero") (param $unread i32) (param $n i32) (result i32)
    (local $sum i32)
    (local.set $sum (i32.const 0))
    (loop $again
      (local.set $sum (i32.add (local.get $sum) (local.get $n)))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $sum))

  ;; Left alone: a later turn finds $x set.
  ;; CHECK-LABEL: (func $zero_in_loop (export "zero_in_loop") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (local.set $x (i32.const 0))
  ;; CHECK-NEXT:      (if (i32.gt_u (local.get $n) (i32.const 1))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (local.set $x (local.get $n))))
  ;; CHECK-NEXT:      (i32.store (i32.const 0) (local.get $x))
  ;; CHECK-NEXT:      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  ;; CHECK-NEXT:    (i32.load (i32.const 0)))
  (func $zero_in_loop (export "zero_in_loop") (param $n i32) (result i32)
    (local $x i32)
    (loop $again
      (local.set $x (i32.const 0))
      (if (i32.gt_u (local.get $n) (i32.const 1)) (then (local.set $x (local.get $n))))
      (i32.store (i32.const 0) (local.get $x))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (i32.load (i32.const 0)))

  ;; Locals of a type end up next to each other.
  ;; CHECK-LABEL: (func $by_type (export "by_type") (result i64)
  ;; CHECK-NEXT:    (local $c i64)
  ;; CHECK-NEXT:    (local $a i64)
  ;; CHECK-NEXT:    (local $b f32)
  ;; CHECK-NEXT:    (i64.store (i32.const 0) (local.tee $a (i64.const 1)))
  ;; CHECK-NEXT:    (f32.store (i32.const 0) (local.tee $b (f32.const 2)))
  ;; CHECK-NEXT:    (i64.store (i32.const 0) (local.tee $c (i64.const 3)))
  ;; CHECK-NEXT:    (i64.add (i64.add (local.get $a) (local.get $c)) (i64.trunc_f32_s (local.get $b))))
  (func $by_type (export "by_type") (result i64)
    (local $a i64) (local $b f32) (local $c i64)
    (i64.store (i32.const 0) (local.tee $a (i64.const 1)))
    (f32.store (i32.const 0) (local.tee $b (f32.const 2)))
    (i64.store (i32.const 0) (local.tee $c (i64.const 3)))
    (i64.add (i64.add (local.get $a) (local.get $c)) (i64.trunc_f32_s (local.get $b)))))
(assert_return (invoke "one_after_another" (i32.const 2)) (i32.const 6))
(assert_return (invoke "copy" (i32.const 3)) (i32.const 3))
(assert_return (invoke "copy" (i32.const 30)) (i32.const 9))
(assert_return (invoke "swap" (i32.const 5) (i32.const 3)) (i32.const -5))
(assert_return (invoke "zero" (i32.const 100) (i32.const 3)) (i32.const 6))
(assert_return (invoke "zero_in_loop" (i32.const 3)) (i32.const 0))
(assert_return (invoke "by_type") (i64.const 6))
