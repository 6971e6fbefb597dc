;; The size of a shared memory is an atomic access, also in a callee that has loaded before.
;; RUN: wopt %s --value-numbering -S -o - | FileCheck %s
;; RUN: wopt-wast --value-numbering %s
(module
  (memory 1 2 shared)
  (func $room (result i32)
    (i32.sub (i32.load (i32.const 0)) (memory.size)))

  ;; CHECK-LABEL: (func $around
  ;; CHECK:         (i32.load offset=1000
  ;; CHECK:         (call $room)
  ;; CHECK:         (i32.load offset=1000
  (func $around (export "around") (param $at i32) (result i32)
    (i32.add
      (i32.add (i32.load offset=1000 (local.get $at)) (call $room))
      (i32.load offset=1000 (local.get $at)))))
(assert_return (invoke "around" (i32.const 0)) (i32.const -1))
