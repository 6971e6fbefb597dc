;; RUN: wopt %s --inlining --remove-unused-module-elements -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --inlining %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (type $unary (func (param i32) (result i32)))
  (tag $error)
  (table funcref (elem $check))
  ;; CHECK-LABEL: (func $check (export "check") (param i32) (result i32)
  ;; CHECK-NEXT:    (if (i32.eqz (local.get 0))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (throw $error)))
  ;; CHECK-NEXT:    (i32.mul (local.get 0) (i32.const 1000)))
  (func $check (export "check") (type $unary)
    (if (i32.eqz (local.get 0)) (then (throw $error)))
    (i32.mul (local.get 0) (i32.const 1000)))

  (func $leaves (param $x i32) (result i32)
    (if (i32.eq (local.get $x) (i32.const 1)) (then (return_call $check (local.get $x))))
    (if (i32.eq (local.get $x) (i32.const 2))
      (then (return_call_indirect (type $unary) (local.get $x) (i32.const 0))))
    (return_call_ref $unary (local.get $x) (ref.func $check)))
  ;; The callee's tail calls must come back here.
  ;; CHECK-LABEL: (func $plain (export "plain") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $x.1 (@name "x") i32)
  ;; CHECK-NEXT:    (local.set $x.1 (local.get $x))
  ;; CHECK-NEXT:    (i32.add
  ;; CHECK-NEXT:      (block (result i32)
  ;; CHECK-NEXT:        (if (i32.eq (local.get $x.1) (i32.const 1))
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (br 1 (call $check (local.get $x.1)))))
  ;; CHECK-NEXT:        (if (i32.eq (local.get $x.1) (i32.const 2))
  ;; CHECK-NEXT:          (then
  ;; CHECK-NEXT:            (br 1 (call_indirect (type $unary) (local.get $x.1) (i32.const 0)))))
  ;; CHECK-NEXT:        (br 0 (call_ref $unary (local.get $x.1) (ref.func $check))))
  ;; CHECK-NEXT:      (i32.const 1)))
  (func $plain (export "plain") (param $x i32) (result i32)
    (i32.add (call $leaves (local.get $x)) (i32.const 1)))

  ;; In the place of a tail call they stay, so the loop needs no stack.
  ;; CHECK-LABEL: (func $spin (export "spin") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (local $n.1 (@name "n") i32)
  ;; CHECK-NEXT:    (if (i32.eqz (local.tee $n.1 (local.get $n)))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (return (i32.const 5))))
  ;; CHECK-NEXT:    (return_call $spin (i32.sub (local.get $n.1) (i32.const 1))))
  (func $spin (export "spin") (param $n i32) (result i32) (return_call $step (local.get $n)))
  (func $step (param $n i32) (result i32)
    (if (i32.eqz (local.get $n)) (then (return (i32.const 5))))
    (return_call $spin (i32.sub (local.get $n) (i32.const 1))))

  ;; CHECK-LABEL: (func $throws (result i32)
  ;; CHECK-NEXT:    (throw $error))
  (func $throws (result i32) (throw $error))
  ;; Left: the handler is gone by the time that $throws runs.
  ;; CHECK-LABEL: (func $from_try (export "from_try") (result i32)
  ;; CHECK-NEXT:    (block $caught
  ;; CHECK-NEXT:      (try_table (catch_all $caught)
  ;; CHECK-NEXT:        (return_call $throws)))
  ;; CHECK-NEXT:    (i32.const -1))
  (func $from_try (export "from_try") (result i32)
    (block $caught (try_table (catch_all $caught) (return_call $throws)))
    (i32.const -1))

  ;; CHECK-LABEL: (func $past_handler (param $x i32) (result i32)
  ;; CHECK-NEXT:    (block $caught
  ;; CHECK-NEXT:      (try_table (catch_all $caught)
  ;; CHECK-NEXT:        (return_call $check (local.get $x))))
  ;; CHECK-NEXT:    (i32.const -1))
  (func $past_handler (param $x i32) (result i32)
    (block $caught (try_table (catch_all $caught) (return_call $check (local.get $x))))
    (i32.const -1))
  ;; Left: as a plain call, the callee's tail call would be covered by its handler.
  ;; CHECK-LABEL: (func $to_try (export "to_try") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.eqz (call $past_handler (local.get $x))))
  (func $to_try (export "to_try") (param $x i32) (result i32)
    (i32.eqz (call $past_handler (local.get $x))))

  (func $delegates (result i32)
    try (result i32)
      try (result i32) (call $check (i32.const 0)) delegate 1
    catch_all (i32.const -1) end)
  ;; The exception skips the callee's handler, and not the caller's.
  ;; CHECK-LABEL: (func $delegated (export "delegated") (result i32)
  ;; CHECK-NEXT:    (try (result i32)
  ;; CHECK-NEXT:      (do
  ;; CHECK-NEXT:        (try (result i32)
  ;; CHECK-NEXT:          (do
  ;; CHECK-NEXT:            (try (result i32)
  ;; CHECK-NEXT:              (do
  ;; CHECK-NEXT:                (call $check (i32.const 0)))
  ;; CHECK-NEXT:              (delegate 1)))
  ;; CHECK-NEXT:          (catch_all
  ;; CHECK-NEXT:            (i32.const -1))))
  ;; CHECK-NEXT:      (catch $error
  ;; CHECK-NEXT:        (i32.const 42))))
  (func $delegated (export "delegated") (result i32)
    try (result i32) (call $delegates) catch $error (i32.const 42) end)

  (func $delegates_too (result i32) try (result i32) (call $check (i32.const 0)) delegate 0)
  ;; A catch clause is not covered by its own `try`.
  ;; CHECK-LABEL: (func $in_clause (export "in_clause") (result i32)
  ;; CHECK-NEXT:    (try (result i32)
  ;; CHECK-NEXT:      (do
  ;; CHECK-NEXT:        (call $check (i32.const 0)))
  ;; CHECK-NEXT:      (catch_all
  ;; CHECK-NEXT:        (try (result i32)
  ;; CHECK-NEXT:          (do
  ;; CHECK-NEXT:            (call $check (i32.const 0)))
  ;; CHECK-NEXT:          (delegate 1)))))
  (func $in_clause (export "in_clause") (result i32)
    try (result i32) (call $check (i32.const 0)) catch_all (call $delegates_too) end))
(assert_return (invoke "plain" (i32.const 1)) (i32.const 1001))
(assert_return (invoke "plain" (i32.const 2)) (i32.const 2001))
(assert_return (invoke "plain" (i32.const 3)) (i32.const 3001))
(assert_return (invoke "spin" (i32.const 300000)) (i32.const 5))
(assert_exception (invoke "from_try"))
(assert_exception (invoke "to_try" (i32.const 0)))
(assert_return (invoke "delegated") (i32.const 42))
(assert_exception (invoke "in_clause"))
