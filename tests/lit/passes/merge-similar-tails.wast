;; RUN: wopt %s --merge-similar-tails --shrink-level=2 -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --merge-similar-tails --shrink-level=2 %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (global $trace (mut i32) (i32.const 0))
  ;; Adds a digit to the trace, which `$notes` returns and clears.
  (func $note (param $digit i32)
    (global.set $trace (i32.add (i32.mul (global.get $trace) (i32.const 10)) (local.get $digit))))
  (func $notes (export "notes") (result i32)
    (global.get $trace)
    (global.set $trace (i32.const 0)))
  (memory 1)
  ;; CHECK-LABEL: (func $note_both (param $a i32) (param $b i32)
  ;; CHECK-NEXT:    (call $note (local.get $a))
  ;; CHECK-NEXT:    (call $note (local.get $b)))
  (func $note_both (param $a i32) (param $b i32)
    (call $note (local.get $a))
    (call $note (local.get $b)))

  ;; CHECK-LABEL: (func $one_constant (export "one_constant") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local i32)
  ;; CHECK-NEXT:    (local.set 1
  ;; CHECK-NEXT:      (if (result i32) (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (i32.store (local.get $x) (local.get $x))
  ;; CHECK-NEXT:          (i32.const 1))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (local.set $x (i32.const 4))
  ;; CHECK-NEXT:          (i32.const 2))))
  ;; CHECK-NEXT:    (call $note_both (local.get $x) (local.get 1))
  ;; CHECK-NEXT:    (call $note (i32.const 9))
  ;; CHECK-NEXT:    (call $notes))
  (func $one_constant (export "one_constant") (param $x i32) (result i32)
    (if (local.get $x)
      (then (i32.store (local.get $x) (local.get $x)) (call $note_both (local.get $x) (i32.const 1)) (call $note (i32.const 9)))
      (else (local.set $x (i32.const 4)) (call $note_both (local.get $x) (i32.const 2)) (call $note (i32.const 9))))
    (call $notes))

  ;; The arguments are set before the test, which can then become a `br_if`.
  ;; CHECK-LABEL: (func $failed_checks (export "failed_checks") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (local i32)
  ;; CHECK-NEXT:    (block (result i32)
  ;; CHECK-NEXT:      (local.set 2 (i32.const 5))
  ;; CHECK-NEXT:      (if (i32.eq (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (br 1 (local.get $y))))
  ;; CHECK-NEXT:      (call $note (i32.const 1))
  ;; CHECK-NEXT:      (local.set 2 (i32.const 6))
  ;; CHECK-NEXT:      (if (i32.eq (local.get $x) (i32.const 2))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (br 1 (local.get $x))))
  ;; CHECK-NEXT:      (return (call $notes)))
  ;; CHECK-NEXT:    (call $note (i32.const 9))
  ;; CHECK-NEXT:    (call $note (i32.const 8))
  ;; CHECK-NEXT:    (call $note (i32.const 7))
  ;; CHECK-NEXT:    (call $note_both (local.get 2))
  ;; CHECK-NEXT:    (unreachable))
  (func $failed_checks (export "failed_checks") (param $x i32) (param $y i32) (result i32)
    (if (i32.eq (local.get $x) (i32.const 1)) (then (call $note (i32.const 9)) (call $note (i32.const 8)) (call $note (i32.const 7)) (call $note_both (local.get $y) (i32.const 5)) (unreachable)))
    (call $note (i32.const 1))
    (if (i32.eq (local.get $x) (i32.const 2)) (then (call $note (i32.const 9)) (call $note (i32.const 8)) (call $note (i32.const 7)) (call $note_both (local.get $x) (i32.const 6)) (unreachable)))
    (call $notes))

  ;; CHECK-LABEL: (func $repeated_argument (export "repeated_argument") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (local i32)
  ;; CHECK-NEXT:    (local.tee 2
  ;; CHECK-NEXT:      (if (result i32) (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (i32.store (local.get $x) (local.get $x))
  ;; CHECK-NEXT:          (local.get $y))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (local.tee $x (i32.const 4)))))
  ;; CHECK-NEXT:    (call $note (i32.const 9))
  ;; CHECK-NEXT:    (call $note_both (local.get 2))
  ;; CHECK-NEXT:    (call $note_both (i32.const 7) (local.get 2))
  ;; CHECK-NEXT:    (call $notes))
  (func $repeated_argument (export "repeated_argument") (param $x i32) (param $y i32) (result i32)
    (if (local.get $x)
      (then (i32.store (local.get $x) (local.get $x)) (call $note (i32.const 9)) (call $note_both (local.get $y) (local.get $y)) (call $note_both (i32.const 7) (local.get $y)))
      (else (local.set $x (i32.const 4)) (call $note (i32.const 9)) (call $note_both (local.get $x) (local.get $x)) (call $note_both (i32.const 7) (local.get $x))))
    (call $notes))

  ;; The tail stops short of the set, which $y has to be read after.
  ;; CHECK-LABEL: (func $argument_is_set_first (export "argument_is_set_first") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (local i32)
  ;; CHECK-NEXT:    (local.set 2
  ;; CHECK-NEXT:      (if (result i32) (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (i32.const 5))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (local.set $y (i32.const 5))
  ;; CHECK-NEXT:          (local.get $x))))
  ;; CHECK-NEXT:    (call $note (i32.const 9))
  ;; CHECK-NEXT:    (call $note_both (i32.const 7) (local.get 2))
  ;; CHECK-NEXT:    (call $notes))
  (func $argument_is_set_first (export "argument_is_set_first") (param $x i32) (param $y i32) (result i32)
    (if (local.get $x)
      (then (local.set $y (i32.const 5)) (call $note (i32.const 9)) (call $note_both (i32.const 7) (local.get $y)))
      (else (local.set $y (i32.const 5)) (call $note (i32.const 9)) (call $note_both (i32.const 7) (local.get $x))))
    (call $notes))

  ;; The divisions differ in more than a value: one of them may trap, so it cannot come first.
  ;; CHECK-LABEL: (func $divisors_differ (export "divisors_differ") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (local i32)
  ;; CHECK-NEXT:    (block $out
  ;; CHECK-NEXT:      (local.set 2
  ;; CHECK-NEXT:        (block (result i32)
  ;; CHECK-NEXT:          (if (i32.eqz (local.get $x))
  ;; CHECK-NEXT:            (then
  ;; CHECK-NEXT:              (br 1 (i32.div_u (i32.const 8) (i32.const 4)))))
  ;; CHECK-NEXT:          (if (i32.eq (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:            (then
  ;; CHECK-NEXT:              (br 1 (local.get $x))))
  ;; CHECK-NEXT:          (call $note (i32.const 9))
  ;; CHECK-NEXT:          (call $note (i32.const 8))
  ;; CHECK-NEXT:          (call $note_both (i32.const 7) (i32.div_u (i32.const 8) (local.get $y)))
  ;; CHECK-NEXT:          (br $out)))
  ;; CHECK-NEXT:      (call $note (i32.const 9))
  ;; CHECK-NEXT:      (call $note (i32.const 8))
  ;; CHECK-NEXT:      (call $note_both (i32.const 7) (local.get 2)))
  ;; CHECK-NEXT:    (call $notes))
  (func $divisors_differ (export "divisors_differ") (param $x i32) (param $y i32) (result i32)
    (block $out
      (if (i32.eqz (local.get $x)) (then (call $note (i32.const 9)) (call $note (i32.const 8)) (call $note_both (i32.const 7) (i32.div_u (i32.const 8) (i32.const 4))) (br $out)))
      (if (i32.eq (local.get $x) (i32.const 1)) (then (call $note (i32.const 9)) (call $note (i32.const 8)) (call $note_both (i32.const 7) (local.get $x)) (br $out)))
      (call $note (i32.const 9)) (call $note (i32.const 8)) (call $note_both (i32.const 7) (i32.div_u (i32.const 8) (local.get $y))))
    (call $notes))

  ;; The inner path would overwrite an argument that the outer one had set before its input.
  ;; CHECK-LABEL: (func $path_within_input (export "path_within_input") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (block
  ;; CHECK-NEXT:      (call $note_both
  ;; CHECK-NEXT:        (block $input (result i32)
  ;; CHECK-NEXT:          (if (local.get $x)
  ;; CHECK-NEXT:            (then
  ;; CHECK-NEXT:              (br_if $input (i32.const 3) (local.get $y))
  ;; CHECK-NEXT:              (call $note_both (i32.const 4) (i32.const 1))
  ;; CHECK-NEXT:              (br 2)))
  ;; CHECK-NEXT:          (i32.const 5))
  ;; CHECK-NEXT:        (i32.const 2)))
  ;; CHECK-NEXT:    (call $note (i32.const 9))
  ;; CHECK-NEXT:    (call $note (i32.const 8))
  ;; CHECK-NEXT:    (call $notes))
  (func $path_within_input (export "path_within_input") (param $x i32) (param $y i32) (result i32)
    (call $note_both
      (block $input (result i32)
        (if (local.get $x)
          (then
            (call $note_both (block (result i32) (drop (br_if $input (i32.const 3) (local.get $y))) (i32.const 4)) (i32.const 1))
            (call $note (i32.const 9)) (call $note (i32.const 8)) (return (call $notes))))
        (i32.const 5))
      (i32.const 2))
    (call $note (i32.const 9)) (call $note (i32.const 8)) (call $notes))

  ;; Left alone: a load cannot move before the store.
  ;; CHECK-LABEL: (func $loads_differ (export "loads_differ") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (i32.store (i32.const 0) (i32.const 5))
  ;; CHECK-NEXT:        (call $note_both (i32.const 7) (i32.load (i32.const 0))))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (i32.store (i32.const 0) (i32.const 5))
  ;; CHECK-NEXT:        (call $note_both (i32.const 7) (i32.load8_u (local.get $x)))))
  ;; CHECK-NEXT:    (call $notes))
  (func $loads_differ (export "loads_differ") (param $x i32) (result i32)
    (if (local.get $x)
      (then (i32.store (i32.const 0) (i32.const 5)) (call $note_both (i32.const 7) (i32.load (i32.const 0))))
      (else (i32.store (i32.const 0) (i32.const 5)) (call $note_both (i32.const 7) (i32.load8_u (local.get $x)))))
    (call $notes))

  ;; Left alone: passing the values would cost more than the call.
  ;; CHECK-LABEL: (func $too_many_differences (export "too_many_differences") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note_both (i32.const 1) (local.get $y))
  ;; CHECK-NEXT:        (call $note_both (i32.const 3) (i32.const 4)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (call $note_both (local.get $x) (i32.const 2))
  ;; CHECK-NEXT:        (call $note_both (i32.const 5) (i32.const 6))))
  ;; CHECK-NEXT:    (call $notes))
  (func $too_many_differences (export "too_many_differences") (param $x i32) (param $y i32) (result i32)
    (if (local.get $x)
      (then (call $note_both (i32.const 1) (local.get $y)) (call $note_both (i32.const 3) (i32.const 4)))
      (else (call $note_both (local.get $x) (i32.const 2)) (call $note_both (i32.const 5) (i32.const 6))))
    (call $notes)))
(assert_return (invoke "one_constant" (i32.const 0)) (i32.const 429))
(assert_return (invoke "one_constant" (i32.const 1)) (i32.const 119))
(assert_return (invoke "failed_checks" (i32.const 0) (i32.const 0)) (i32.const 1))
(assert_trap (invoke "failed_checks" (i32.const 1) (i32.const 3)) "unreachable")
(assert_return (invoke "notes") (i32.const 98735))
(assert_trap (invoke "failed_checks" (i32.const 2) (i32.const 3)) "unreachable")
(assert_return (invoke "notes") (i32.const 198726))
(assert_return (invoke "repeated_argument" (i32.const 0) (i32.const 3)) (i32.const 94474))
(assert_return (invoke "repeated_argument" (i32.const 1) (i32.const 3)) (i32.const 93373))
(assert_return (invoke "argument_is_set_first" (i32.const 0) (i32.const 3)) (i32.const 970))
(assert_return (invoke "argument_is_set_first" (i32.const 1) (i32.const 3)) (i32.const 975))
(assert_return (invoke "divisors_differ" (i32.const 0) (i32.const 0)) (i32.const 9872))
(assert_return (invoke "divisors_differ" (i32.const 1) (i32.const 0)) (i32.const 9871))
(assert_trap (invoke "divisors_differ" (i32.const 2) (i32.const 0)) "integer divide by zero")
(assert_return (invoke "notes") (i32.const 98))
(assert_return (invoke "divisors_differ" (i32.const 2) (i32.const 2)) (i32.const 9874))
(assert_return (invoke "path_within_input" (i32.const 0) (i32.const 0)) (i32.const 5298))
(assert_return (invoke "path_within_input" (i32.const 1) (i32.const 0)) (i32.const 4198))
(assert_return (invoke "path_within_input" (i32.const 1) (i32.const 1)) (i32.const 3298))
(assert_return (invoke "loads_differ" (i32.const 0)) (i32.const 75))
(assert_return (invoke "loads_differ" (i32.const 1)) (i32.const 75))
(assert_return (invoke "too_many_differences" (i32.const 0) (i32.const 3)) (i32.const 256))
(assert_return (invoke "too_many_differences" (i32.const 1) (i32.const 3)) (i32.const 1334))
