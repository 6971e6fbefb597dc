;; RUN: wopt %s --dce --traps-never-happen -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --dce --traps-never-happen %s
;; RUN: wopt-wast -Oz --traps-never-happen %s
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

  ;; CHECK-LABEL: (func $unused_load (export "unused_load") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local.get $x))
  (func $unused_load (export "unused_load") (param $x i32) (result i32)
    (drop (i32.load (local.get $x)))
    (local.get $x))

  ;; CHECK-LABEL: (func $arm_that_traps (export "arm_that_traps") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (call $note (i32.const 1))
  ;; CHECK-NEXT:    (call $notes))
  (func $arm_that_traps (export "arm_that_traps") (param $x i32) (result i32)
    (if (local.get $x) (then (global.set $trace (i32.const 1)) (unreachable)))
    (if (result i32) (i32.eqz (local.get $x)) (then (call $note (i32.const 1)) (call $notes)) (else (unreachable))))

  ;; CHECK-LABEL: (func $branch_to_trap (export "branch_to_trap") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (return (i32.const 1)))
  (func $branch_to_trap (export "branch_to_trap") (param $x i32) (result i32)
    (block $trap
      (br_if $trap (local.get $x))
      (return (i32.const 1)))
    (unreachable))

  ;; The call stays, since it may throw or never come back.
  ;; CHECK-LABEL: (func $call_before_trap (export "call_before_trap") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $fail)
  ;; CHECK-NEXT:        (unreachable)))
  ;; CHECK-NEXT:    (i32.const 0))
  (func $call_before_trap (export "call_before_trap") (param $x i32) (result i32)
    (if (local.get $x) (then (call $fail) (global.set $trace (i32.const 1)) (unreachable)))
    (i32.const 0))

  ;; CHECK-LABEL: (func $fail
  ;; CHECK-NEXT:    (throw $oops))
  (func $fail (throw $oops)))
(assert_return (invoke "unused_load" (i32.const 0)) (i32.const 0))
(assert_return (invoke "arm_that_traps" (i32.const 0)) (i32.const 1))
(assert_return (invoke "branch_to_trap" (i32.const 0)) (i32.const 1))
(assert_return (invoke "call_before_trap" (i32.const 0)) (i32.const 0))
(assert_exception (invoke "call_before_trap" (i32.const 1)))
