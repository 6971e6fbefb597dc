;; Each `throw` makes an exception of its own, and a host can tell two of them apart.
;; RUN: wopt %s --value-numbering -S -o - | FileCheck %s
;; RUN: wopt-wast --value-numbering %s
(module
  (tag $failure (param i32))
  (global $first (mut exnref) (ref.null exn))
  (global $second (mut exnref) (ref.null exn))
  (func $make (param $code i32) (result exnref)
    (try_table (catch_all_ref 0) (throw $failure (local.get $code)))
    (unreachable))
  ;; CHECK-LABEL: (func $make-two
  ;; CHECK-NEXT:    (global.set $first (call $make (i32.const 1000000)))
  ;; CHECK-NEXT:    (global.set $second (call $make (i32.const 1000000)))
  (func $make-two (export "make-two")
    (global.set $first (call $make (i32.const 1000000)))
    (global.set $second (call $make (i32.const 1000000))))
  (func (export "throw-first") (throw_ref (global.get $first)))
  (func (export "throw-second") (throw_ref (global.get $second))))
(invoke "make-two")
(assert_exception (invoke "throw-first"))
(assert_exception (invoke "throw-second"))
