;; RUN: wopt %s --form-results -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --form-results %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (global $trace (mut i32) (i32.const 0))
  ;; Adds a digit to the trace, which `$notes` returns and clears.
  (func $note (param $digit i32)
    (global.set $trace (i32.add (i32.mul (global.get $trace) (i32.const 10)) (local.get $digit))))
  (func $notes (export "notes") (result i32)
    (global.get $trace)
    (global.set $trace (i32.const 0)))
  (memory 1)

  ;; CHECK-LABEL: (func $set_in_both_arms (export "set_in_both_arms") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $v i32)
  ;; CHECK-NEXT:    (local.set $v
  ;; CHECK-NEXT:      (if (result i32) (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (call $note (i32.const 3))
  ;; CHECK-NEXT:          (i32.const 1))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (call $note (i32.const 4))
  ;; CHECK-NEXT:          (i32.const 2))))
  ;; CHECK-NEXT:    (call $note (i32.const 5))
  ;; CHECK-NEXT:    (i32.add (call $notes) (local.get $v)))
  (func $set_in_both_arms (export "set_in_both_arms") (param $x i32) (result i32)
    (local $v i32)
    (if (local.get $x) (then (local.set $v (i32.const 1)) (call $note (i32.const 3))) (else (call $note (i32.const 4)) (local.set $v (i32.const 2))))
    (call $note (i32.const 5))
    (i32.add (call $notes) (local.get $v)))

  ;; CHECK-LABEL: (func $constant_before (export "constant_before") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $v i32)
  ;; CHECK-NEXT:    (local.set $v (i32.const 7))
  ;; CHECK-NEXT:    (if (result i32) (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (i32.load (local.get $x)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (i32.const 7))))
  (func $constant_before (export "constant_before") (param $x i32) (result i32)
    (local $v i32)
    (local.set $v (i32.const 7))
    (if (local.get $x) (then (local.set $v (i32.load (local.get $x)))))
    (local.get $v))

  ;; CHECK-LABEL: (func $still_zero (export "still_zero") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (result i32) (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1))
  ;; CHECK-NEXT:        (call $notes))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (i32.const 0))))
  (func $still_zero (export "still_zero") (param $x i32) (result i32)
    (local $v i32)
    (if (local.get $x) (then (call $note (i32.const 1)) (local.set $v (call $notes))))
    (local.get $v))

  ;; The second round starts with what the first one left, which is not zero.
  ;; CHECK-LABEL: (func $not_zero_in_loop (export "not_zero_in_loop") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $v i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (call $note
  ;; CHECK-NEXT:        (local.tee $v
  ;; CHECK-NEXT:          (if (result i32) (i32.eq (local.get $x) (i32.const 2))
  ;; CHECK-NEXT:            (then
  ;; CHECK-NEXT:              (i32.add (local.get $x) (i32.const 1)))
  ;; CHECK-NEXT:            (else
  ;; CHECK-NEXT:              (local.get $v)))))
  ;; CHECK-NEXT:      (br_if $again (local.tee $x (i32.sub (local.get $x) (i32.const 1)))))
  ;; CHECK-NEXT:    (call $notes))
  (func $not_zero_in_loop (export "not_zero_in_loop") (param $x i32) (result i32)
    (local $v i32)
    (loop $again
      (if (i32.eq (local.get $x) (i32.const 2)) (then (local.set $v (i32.add (local.get $x) (i32.const 1)))))
      (call $note (local.get $v))
      (br_if $again (local.tee $x (i32.sub (local.get $x) (i32.const 1)))))
    (call $notes))

  ;; CHECK-LABEL: (func $branches (export "branches") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $v i32)
  ;; CHECK-NEXT:    (block $out (result i32)
  ;; CHECK-NEXT:      (block $b
  ;; CHECK-NEXT:        (block $a
  ;; CHECK-NEXT:          (br_table $a $b $b (local.get $x)))
  ;; CHECK-NEXT:        (br $out (i32.const 1)))
  ;; CHECK-NEXT:      (local.set $v (i32.const 2))
  ;; CHECK-NEXT:      (drop (br_if $out (i32.const 2) (i32.eq (local.get $x) (i32.const 1))))
  ;; CHECK-NEXT:      (if (result i32) (i32.eq (local.get $x) (i32.const 2))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (i32.const 3))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (call $note (i32.const 1))
  ;; CHECK-NEXT:          (call $notes)))))
  (func $branches (export "branches") (param $x i32) (result i32)
    (local $v i32)
    (block $out
      (block $b
        (block $a (br_table $a $b $b (local.get $x)))
        (local.set $v (i32.const 1)) (br $out))
      (local.set $v (i32.const 2))
      (br_if $out (i32.eq (local.get $x) (i32.const 1)))
      (if (i32.eq (local.get $x) (i32.const 2)) (then (local.set $v (i32.const 3))) (else (call $note (i32.const 1)) (local.set $v (call $notes)))))
    (local.get $v))

  ;; Left alone: an `else` and a get would cost more than they save.
  ;; CHECK-LABEL: (func $unknown_on_one_path (export "unknown_on_one_path") (param $x i32) (param $v i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (local.set $v (i32.load (local.get $x)))))
  ;; CHECK-NEXT:    (i32.mul (local.get $v) (local.get $v)))
  (func $unknown_on_one_path (export "unknown_on_one_path") (param $x i32) (param $v i32) (result i32)
    (if (local.get $x) (then (local.set $v (i32.load (local.get $x)))))
    (i32.mul (local.get $v) (local.get $v)))

  ;; Left alone: each arm reads the local after it sets it.
  ;; CHECK-LABEL: (func $read_in_arms (export "read_in_arms") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $v i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (local.tee $v (i32.load (local.get $x)))))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (call $note (local.tee $v (i32.load8_u (local.get $x))))))
  ;; CHECK-NEXT:    (i32.add (local.get $v) (call $notes)))
  (func $read_in_arms (export "read_in_arms") (param $x i32) (result i32)
    (local $v i32)
    (if (local.get $x)
      (then (local.set $v (i32.load (local.get $x))) (call $note (local.get $v)))
      (else (local.set $v (i32.load8_u (local.get $x))) (call $note (local.get $v))))
    (i32.add (local.get $v) (call $notes))))
(assert_return (invoke "set_in_both_arms" (i32.const 0)) (i32.const 47))
(assert_return (invoke "set_in_both_arms" (i32.const 1)) (i32.const 36))
(assert_return (invoke "constant_before" (i32.const 0)) (i32.const 7))
(assert_return (invoke "constant_before" (i32.const 1)) (i32.const 0))
(assert_return (invoke "still_zero" (i32.const 0)) (i32.const 0))
(assert_return (invoke "still_zero" (i32.const 1)) (i32.const 1))
(assert_return (invoke "not_zero_in_loop" (i32.const 2)) (i32.const 33))
(assert_return (invoke "branches" (i32.const 0)) (i32.const 1))
(assert_return (invoke "branches" (i32.const 1)) (i32.const 2))
(assert_return (invoke "branches" (i32.const 2)) (i32.const 3))
(assert_return (invoke "branches" (i32.const 3)) (i32.const 1))
(assert_return (invoke "unknown_on_one_path" (i32.const 0) (i32.const 5)) (i32.const 25))
(assert_return (invoke "unknown_on_one_path" (i32.const 1) (i32.const 5)) (i32.const 0))
(assert_return (invoke "read_in_arms" (i32.const 0)) (i32.const 0))
(assert_return (invoke "read_in_arms" (i32.const 1)) (i32.const 0))
