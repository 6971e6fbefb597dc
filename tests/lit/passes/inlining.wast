;; RUN: wopt %s --inlining --remove-unused-module-elements -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --inlining %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (type $box (struct (field i32)))
  (global $log (export "log") (mut i32) (i32.const 0))

  ;; No larger than a call, so it is inlined although it is exported and stays.
  ;; CHECK-LABEL: (func $minus (export "minus") (param $a i32) (param $b i32) (result i32)
  ;; CHECK-NEXT:    (i32.sub (local.get $a) (local.get $b)))
  (func $minus (export "minus") (param $a i32) (param $b i32) (result i32)
    (i32.sub (local.get $a) (local.get $b)))
  ;; CHECK-LABEL: (func $note (export "note") (param $digit i32) (result i32)
  ;; CHECK-NEXT:    (global.set $log (i32.add (i32.mul (global.get $log) (i32.const 10)) (local.get $digit)))
  ;; CHECK-NEXT:    (local.get $digit))
  (func $note (export "note") (param $digit i32) (result i32)
    (global.set $log (i32.add (i32.mul (global.get $log) (i32.const 10)) (local.get $digit)))
    (local.get $digit))
  ;; The arguments stay in order. $note is longer than a call and has to stay, so it is left.
  ;; CHECK-LABEL: (func $in_order (export "in_order") (result i32)
  ;; CHECK-NEXT:    (i32.sub (call $note (i32.const 1)) (call $note (i32.const 2))))
  (func $in_order (export "in_order") (result i32)
    (call $minus (call $note (i32.const 1)) (call $note (i32.const 2))))

  (func $sum (param $n i32) (result i32) (local $total i32)
    (local.tee $total (i32.add (local.get $total) (local.get $n))))
  ;; $total starts at zero on each trip.
  ;; CHECK-LABEL: (func $in_loop (export "in_loop") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (local $last i32)
  ;; CHECK-NEXT:    (local $total i32)
  ;; CHECK-NEXT:    (local $n.3 (@name "n") i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (local.set $n.3 (local.get $n))
  ;; CHECK-NEXT:      (local.set $last (local.tee $total (i32.add (i32.const 0) (local.get $n.3))))
  ;; CHECK-NEXT:      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  ;; CHECK-NEXT:    (local.get $last))
  (func $in_loop (export "in_loop") (param $n i32) (result i32) (local $last i32)
    (loop $again
      (local.set $last (call $sum (local.get $n)))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $last))

  (func $ordered (param $a i32) (param $b i32) (result i32 i32)
    (if (i32.lt_s (local.get $a) (local.get $b)) (then (return (local.get $a) (local.get $b))))
    (local.get $b) (local.get $a))
  ;; CHECK-LABEL: (func $several (export "several") (param $a i32) (param $b i32) (result i32)
  ;; CHECK-NEXT:    (local $a.2 (@name "a") i32)
  ;; CHECK-NEXT:    (local $b.3 (@name "b") i32)
  ;; CHECK-NEXT:    (local.set $a.2 (local.get $a))
  ;; CHECK-NEXT:    (local.set $b.3 (local.get $b))
  ;; CHECK-NEXT:    (i32.sub
  ;; CHECK-NEXT:      (block (result i32 i32)
  ;; CHECK-NEXT:        (if (i32.lt_s (local.get $a.2) (local.get $b.3))
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (br 1 (local.get $a.2) (local.get $b.3))))
  ;; CHECK-NEXT:        (local.get $b.3)
  ;; CHECK-NEXT:        (local.get $a.2))))
  (func $several (export "several") (param $a i32) (param $b i32) (result i32)
    (i32.sub (call $ordered (local.get $a) (local.get $b))))

  (func $boxed (param $n i32) (param $unused i32) (result i32) (local $box (ref $box))
    (local.set $box (struct.new $box (local.get $n)))
    (struct.get $box 0 (local.get $box)))
  ;; A local without a default is not zeroed, and an unused argument still runs.
  ;; CHECK-LABEL: (func $non_null (export "non_null") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (local $last i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (local.get $n)
  ;; CHECK-NEXT:      (drop (call $note (local.get $n)))
  ;; CHECK-NEXT:      (local.set $last (struct.get $box 0 (struct.new $box)))
  ;; CHECK-NEXT:      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  ;; CHECK-NEXT:    (local.get $last))
  (func $non_null (export "non_null") (param $n i32) (result i32) (local $last i32)
    (loop $again
      (local.set $last (call $boxed (local.get $n) (call $note (local.get $n))))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $last))

  ;; It would stay for its own sake.
  ;; CHECK-LABEL: (func $recursive (param $n i32) (result i32)
  ;; CHECK-NEXT:    (if (result i32) (local.get $n)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $recursive (i32.sub (local.get $n) (i32.const 1))))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (i32.const 7))))
  (func $recursive (param $n i32) (result i32)
    (if (result i32) (local.get $n)
      (then (call $recursive (i32.sub (local.get $n) (i32.const 1))))
      (else (i32.const 7))))
  ;; CHECK-LABEL: (func $recurs (export "recurs") (result i32)
  ;; CHECK-NEXT:    (call $recursive (i32.const 3)))
  (func $recurs (export "recurs") (result i32) (call $recursive (i32.const 3)))

  (func $quintuple (param $x i32) (result i32) (i32.mul (local.get $x) (i32.const 5)))
  ;; CHECK-LABEL: (func $longer (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.xor (i32.mul (i32.add (local.get $x) (i32.const 10000)) (i32.const 50000)) (i32.const 99)))
  (func $longer (param $x i32) (result i32)
    (i32.xor (i32.mul (i32.add (local.get $x) (i32.const 10000)) (i32.const 50000)) (i32.const 99)))
  ;; Two copies of $quintuple are smaller than it and two calls. Two of $longer are not.
  ;; CHECK-LABEL: (func $twice (export "twice") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.mul (i32.mul (call $longer (call $longer (local.get $x))) (i32.const 5)) (i32.const 5)))
  (func $twice (export "twice") (param $x i32) (result i32)
    (call $quintuple (call $quintuple (call $longer (call $longer (local.get $x)))))))
(assert_return (invoke "in_order") (i32.const -1))
(assert_return (get "log") (i32.const 12))
(assert_return (invoke "in_loop" (i32.const 4)) (i32.const 1))
(assert_return (invoke "several" (i32.const 2) (i32.const 5)) (i32.const -3))
(assert_return (invoke "several" (i32.const 9) (i32.const 5)) (i32.const -4))
(assert_return (invoke "non_null" (i32.const 2)) (i32.const 1))
(assert_return (get "log") (i32.const 1221))
(assert_return (invoke "recurs") (i32.const 7))
(assert_return (invoke "twice" (i32.const -10000)) (i32.const -261154213))
