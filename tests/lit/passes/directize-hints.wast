;; RUN: wopt %s --optimize-level=3 --directize --directize -S -o - | FileCheck %s
;; RUN: wopt %s --directize -S -o - | not grep '(if'
;; RUN: wopt-wast --optimize-level=3 --directize %s && wopt-wast -O3 %s
(module
  (type $step (func (param i32) (result i32)))
  (table $fixed 3 funcref)
  (elem (table $fixed) (i32.const 0) func $rare $common $common)
  (table $public (export "table") 1 funcref)
  (elem (table $public) (i32.const 0) func $common)
  ;; CHECK-LABEL: (func $rare (param i32) (result i32)
  ;; CHECK-NEXT:    (i32.sub (local.get 0) (i32.const 1)))
  (func $rare (type $step) (i32.sub (local.get 0) (i32.const 1)))
  ;; CHECK-LABEL: (func $common (param i32) (result i32)
  ;; CHECK-NEXT:    (i32.add (local.get 0) (i32.const 1)))
  (func $common (type $step) (i32.add (local.get 0) (i32.const 1)))

  ;; A second run adds no second guard.
  ;; CHECK-LABEL: (func $dominant (export "dominant") (param $slot i32) (result i32)
  ;; CHECK-NEXT:    (local i32)
  ;; CHECK-NEXT:    (if (result i32) (i32.eq (local.tee 1 (local.get $slot)) (i32.const 1))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $common (i32.const 10)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (call_indirect (type $step) (i32.const 10) (local.get 1)))))
  (func $dominant (export "dominant") (param $slot i32) (result i32)
    i32.const 10
    local.get $slot
    (@metadata.code.call_targets (target $rare 0.1) (target $common 0.8))
    call_indirect $fixed (type $step))

  ;; CHECK-LABEL: (func $even (export "even") (param $slot i32) (result i32)
  ;; CHECK-NEXT:    (@metadata.code.call_targets (target $rare 0.50) (target $common 0.50)) (call_indirect (type $step)
  ;; CHECK-NEXT:      (i32.const 10)
  ;; CHECK-NEXT:      (local.get $slot)))
  (func $even (export "even") (param $slot i32) (result i32)
    i32.const 10
    local.get $slot
    (@metadata.code.call_targets (target $rare 0.5) (target $common 0.5))
    call_indirect $fixed (type $step))

  ;; CHECK-LABEL: (func $may-change (export "may-change") (param $slot i32) (result i32)
  ;; CHECK-NEXT:    (@metadata.code.call_targets (target $common 0.90)) (call_indirect $public (type $step)
  ;; CHECK-NEXT:      (i32.const 10)
  ;; CHECK-NEXT:      (local.get $slot)))
  (func $may-change (export "may-change") (param $slot i32) (result i32)
    i32.const 10
    local.get $slot
    (@metadata.code.call_targets (target $common 0.9))
    call_indirect $public (type $step)))

(assert_return (invoke "dominant" (i32.const 0)) (i32.const 9))
(assert_return (invoke "dominant" (i32.const 1)) (i32.const 11))
(assert_return (invoke "dominant" (i32.const 2)) (i32.const 11))
(assert_trap (invoke "dominant" (i32.const 3)) "undefined element")
(assert_return (invoke "even" (i32.const 0)) (i32.const 9))
(assert_return (invoke "may-change" (i32.const 0)) (i32.const 11))
