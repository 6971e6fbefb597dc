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
  (memory 1)

  ;; CHECK-LABEL: (func $constant_conditions (export "constant_conditions") (result i32)
  ;; CHECK-NEXT:    (call $note (i32.const 1))
  ;; CHECK-NEXT:    (call $note (i32.const 4))
  ;; CHECK-NEXT:    (return (call $notes)))
  (func $constant_conditions (export "constant_conditions") (result i32)
    (if (i32.const 1) (then (call $note (i32.const 1))) (else (call $note (i32.const 2))))
    (if (i32.const 0) (then (call $note (i32.const 3))))
    (block $out (result i32)
      (call $note (br_if $out (i32.const 4) (i32.const 0)))
      (drop (br_if $out (call $notes) (i32.const 1)))
      (i32.const 5)))

  ;; CHECK-LABEL: (func $negated_condition (export "negated_condition") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 2)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (call $note (i32.const 1))))
  ;; CHECK-NEXT:    (call $notes))
  (func $negated_condition (export "negated_condition") (param $x i32) (result i32)
    (if (i32.eqz (local.get $x)) (then (call $note (i32.const 1))) (else (call $note (i32.const 2))))
    (call $notes))

  ;; An ordering of floats has no opposite, since NaN fails both.
  ;; CHECK-LABEL: (func $empty_first_arm (export "empty_first_arm") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (i32.ge_u (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1))))
  ;; CHECK-NEXT:    (if (i32.or (i32.eq (local.get $x) (i32.const 0)) (i32.ge_s (local.get $x) (i32.const 3)))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 2))))
  ;; CHECK-NEXT:    (if (i32.eq (local.get $x) (i32.const 2))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 3))))
  ;; CHECK-NEXT:    (if (i32.eqz (f32.lt (f32.reinterpret_i32 (local.get $x)) (f32.const 1)))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 4))))
  ;; CHECK-NEXT:    (call $notes))
  (func $empty_first_arm (export "empty_first_arm") (param $x i32) (result i32)
    (if (i32.lt_u (local.get $x) (i32.const 1)) (then) (else (call $note (i32.const 1))))
    (if (i32.and (i32.ne (local.get $x) (i32.const 0)) (i32.lt_s (local.get $x) (i32.const 3))) (then) (else (call $note (i32.const 2))))
    (if (i32.xor (local.get $x) (i32.const 2)) (then) (else (call $note (i32.const 3))))
    (if (f32.lt (f32.reinterpret_i32 (local.get $x)) (f32.const 1)) (then) (else (call $note (i32.const 4))))
    (call $notes))

  ;; CHECK-LABEL: (func $arm_that_leaves (export "arm_that_leaves") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (i32.eq (local.get $x) (i32.const 1))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $note (i32.const 1))
  ;; CHECK-NEXT:        (unreachable)))
  ;; CHECK-NEXT:    (call $note (i32.const 2))
  ;; CHECK-NEXT:    (if (i32.eq (local.get $x) (i32.const 2))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (return (call $notes))))
  ;; CHECK-NEXT:    (call $note (i32.const 3))
  ;; CHECK-NEXT:    (call $notes))
  (func $arm_that_leaves (export "arm_that_leaves") (param $x i32) (result i32)
    (if (i32.eq (local.get $x) (i32.const 1)) (then (call $note (i32.const 1)) (unreachable)) (else (call $note (i32.const 2))))
    (call $note (if (result i32) (i32.ne (local.get $x) (i32.const 2)) (then (i32.const 3)) (else (return (call $notes)))))
    (call $notes))

  ;; CHECK-LABEL: (func $lone_jump (export "lone_jump") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (call $note (i32.const 1))
  ;; CHECK-NEXT:      (br_if $again (local.tee $x (i32.sub (local.get $x) (i32.const 1)))))
  ;; CHECK-NEXT:    (call $notes))
  (func $lone_jump (export "lone_jump") (param $x i32) (result i32)
    (loop $again
      (call $note (i32.const 1))
      (if (local.tee $x (i32.sub (local.get $x) (i32.const 1))) (then (br $again))))
    (call $notes))

  ;; CHECK-LABEL: (func $values (export "values") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (select (i32.add (local.get $y) (i32.const 1)) (i32.const 2) (local.get $x)))
  (func $values (export "values") (param $x i32) (param $y i32) (result i32)
    (if (result i32) (local.get $x) (then (i32.add (local.get $y) (i32.const 1))) (else (i32.const 2))))

  ;; Left alone: the load may trap, the condition sets $y, and the division is slow.
  ;; CHECK-LABEL: (func $values_that_must_wait (export "values_that_must_wait") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (call $note
  ;; CHECK-NEXT:      (if (result i32) (local.get $x)
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (i32.load (local.get $y)))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (i32.const 2))))
  ;; CHECK-NEXT:    (call $note
  ;; CHECK-NEXT:      (if (result i32) (local.tee $y (local.get $x))
  ;; CHECK-NEXT:        (then
  ;; CHECK-NEXT:          (local.get $y))
  ;; CHECK-NEXT:        (else
  ;; CHECK-NEXT:          (i32.const 3))))
  ;; CHECK-NEXT:    (if (result i32) (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (i32.div_u (local.get $y) (i32.const 3)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (call $notes))))
  (func $values_that_must_wait (export "values_that_must_wait") (param $x i32) (param $y i32) (result i32)
    (call $note (if (result i32) (local.get $x) (then (i32.load (local.get $y))) (else (i32.const 2))))
    (call $note (if (result i32) (local.tee $y (local.get $x)) (then (local.get $y)) (else (i32.const 3))))
    (if (result i32) (local.get $x) (then (i32.div_u (local.get $y) (i32.const 3))) (else (call $notes))))

  ;; CHECK-LABEL: (func $short_circuit_and (export "short_circuit_and") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (if (i32.eqz (i32.load (local.get $y)))
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (call $note (i32.const 1))))))
  ;; CHECK-NEXT:    (call $notes))
  (func $short_circuit_and (export "short_circuit_and") (param $x i32) (param $y i32) (result i32)
    (if (if (result i32) (local.get $x) (then (i32.eqz (i32.load (local.get $y)))) (else (i32.const 0))) (then (call $note (i32.const 1))))
    (call $notes))

  ;; CHECK-LABEL: (func $short_circuit_or (export "short_circuit_or") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (local.tee $x (i32.shr_u (local.get $x) (i32.const 1)))
  ;; CHECK-NEXT:      (call $note (i32.const 1))
  ;; CHECK-NEXT:      (br_if $again)
  ;; CHECK-NEXT:      (br_if $again (i32.load (local.get $y))))
  ;; CHECK-NEXT:    (call $notes))
  (func $short_circuit_or (export "short_circuit_or") (param $x i32) (param $y i32) (result i32)
    (loop $again
      (local.set $x (i32.shr_u (local.get $x) (i32.const 1)))
      (call $note (i32.const 1))
      (br_if $again (if (result i32) (local.get $x) (then (i32.const 1)) (else (i32.load (local.get $y))))))
    (call $notes)))
(assert_return (invoke "constant_conditions") (i32.const 14))
(assert_return (invoke "negated_condition" (i32.const 0)) (i32.const 1))
(assert_return (invoke "negated_condition" (i32.const 1)) (i32.const 2))
(assert_return (invoke "empty_first_arm" (i32.const 0)) (i32.const 2))
(assert_return (invoke "empty_first_arm" (i32.const 2)) (i32.const 13))
(assert_return (invoke "empty_first_arm" (i32.const -1)) (i32.const 14))
(assert_return (invoke "arm_that_leaves" (i32.const 0)) (i32.const 23))
(assert_trap (invoke "arm_that_leaves" (i32.const 1)) "unreachable")
(assert_return (invoke "notes") (i32.const 1))
(assert_return (invoke "arm_that_leaves" (i32.const 2)) (i32.const 2))
(assert_return (invoke "lone_jump" (i32.const 2)) (i32.const 11))
(assert_return (invoke "values" (i32.const 0) (i32.const 5)) (i32.const 2))
(assert_return (invoke "values" (i32.const 1) (i32.const 5)) (i32.const 6))
(assert_return (invoke "values_that_must_wait" (i32.const 0) (i32.const 65536)) (i32.const 23))
(assert_return (invoke "values_that_must_wait" (i32.const 1) (i32.const 8)) (i32.const 0))
(assert_return (invoke "notes") (i32.const 1))
(assert_return (invoke "short_circuit_and" (i32.const 0) (i32.const 65536)) (i32.const 0))
(assert_return (invoke "short_circuit_and" (i32.const 1) (i32.const 0)) (i32.const 1))
(assert_return (invoke "short_circuit_or" (i32.const 0) (i32.const 0)) (i32.const 1))
(assert_trap (invoke "short_circuit_or" (i32.const 2) (i32.const 65536)) "out of bounds memory access")
(assert_return (invoke "notes") (i32.const 11))
