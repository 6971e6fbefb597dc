;; RUN: wopt %s --fold-offsets -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --fold-offsets %s
;; RUN: wopt-wast -Oz %s
(module
  (memory 1 65535)
  (data (i32.const 0) "\01\02\03\04\05")

  ;; Any address in this memory is a page or more below 4 GiB.
  ;; CHECK-LABEL: (func $room_above (export "room_above") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.add (i32.load8_u (local.get $x)) (i32.load8_u offset=65536 (local.get $x))))
  (func $room_above (export "room_above") (param $x i32) (result i32)
    (i32.add
      (i32.load8_u (local.get $x))
      (i32.load8_u (i32.add (local.get $x) (i32.const 65536)))))

  ;; Left alone.
  ;; CHECK-LABEL: (func $too_far (export "too_far") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.add (i32.load8_u (local.get $x)) (i32.load8_u (i32.add (local.get $x) (i32.const 65537)))))
  (func $too_far (export "too_far") (param $x i32) (result i32)
    (i32.add
      (i32.load8_u (local.get $x))
      (i32.load8_u (i32.add (local.get $x) (i32.const 65537)))))

  ;; Left alone.
  ;; CHECK-LABEL: (func $no_witness (export "no_witness") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.load8_u (i32.add (local.get $x) (i32.const 8))))
  (func $no_witness (export "no_witness") (param $x i32) (result i32)
    (i32.load8_u (i32.add (local.get $x) (i32.const 8)))))

(assert_trap (invoke "room_above" (i32.const 0)) "out of bounds memory access")
(assert_trap (invoke "too_far" (i32.const 0)) "out of bounds memory access")
(assert_return (invoke "no_witness" (i32.const -4)) (i32.const 5))
