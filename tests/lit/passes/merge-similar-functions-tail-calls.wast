;; RUN: wopt %s --merge-similar-functions -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --merge-similar-functions %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (type $box (struct (field i64)))
  (global $ten (ref $box) (struct.new $box (i64.const 10)))
  (global $twenty (ref $box) (struct.new $box (i64.const 20)))

  ;; Immutable globals are passed like constants, and the loop of tail calls still needs no stack.
  ;; CHECK-LABEL: (func $ping (export "ping") (param $n i32) (result i64)
  ;; CHECK-NEXT:    (return_call $ping.shared (local.get $n) (i32.const 0) (global.get $ten)))
  (func $ping (export "ping") (param $n i32) (result i64)
    (if (local.get $n) (then (return_call $pong (i32.sub (local.get $n) (i32.const 1)))))
    (i64.xor (i64.const 0x1111111111111111) (i64.mul (i64.const 0x3333333333333333)
      (i64.add (i64.const 0x5555555555555555) (i64.xor (i64.const 0x7777777777777777)
        (i64.rotl (i64.const 0x1234567812345678) (struct.get $box 0 (global.get $ten))))))))
  ;; CHECK-LABEL: (func $pong (export "pong") (param $n i32) (result i64)
  ;; CHECK-NEXT:    (return_call $ping.shared (local.get $n) (i32.const 1) (global.get $twenty)))
  ;; CHECK-LABEL: (func $pong.dispatch (param i32 i32) (result i64)
  ;; CHECK-NEXT:    (block
  ;; CHECK-NEXT:      (block
  ;; CHECK-NEXT:        (br_table 0 1 (local.get 1)))
  ;; CHECK-NEXT:      (return_call $pong (local.get 0)))
  ;; CHECK-NEXT:    (return_call $ping (local.get 0)))
  ;; CHECK-LABEL: (func $ping.shared (param $n i32) (param i32 (ref $box)) (result i64)
  ;; CHECK-NEXT:    (if (local.get $n)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (return_call $pong.dispatch (i32.sub (local.get $n) (i32.const 1)) (local.get 1))))
  ;; CHECK-NEXT:    (i64.xor
  ;; CHECK-NEXT:      (i64.const 1229782938247303441)
  ;; CHECK-NEXT:      (i64.mul
  ;; CHECK-NEXT:        (i64.const 3689348814741910323)
  ;; CHECK-NEXT:        (i64.add
  ;; CHECK-NEXT:          (i64.const 6148914691236517205)
  ;; CHECK-NEXT:          (i64.xor
  ;; CHECK-NEXT:            (i64.const 8608480567731124087)
  ;; CHECK-NEXT:            (i64.rotl (i64.const 1311768465173141112) (struct.get $box 0 (local.get 2))))))))
  (func $pong (export "pong") (param $n i32) (result i64)
    (if (local.get $n) (then (return_call $ping (i32.sub (local.get $n) (i32.const 1)))))
    (i64.xor (i64.const 0x1111111111111111) (i64.mul (i64.const 0x3333333333333333)
      (i64.add (i64.const 0x5555555555555555) (i64.xor (i64.const 0x7777777777777777)
        (i64.rotl (i64.const 0x1234567812345678) (struct.get $box 0 (global.get $twenty)))))))))
(assert_return (invoke "ping" (i32.const 300000)) (i64.const 0x2509c1be11f48c6d))
(assert_return (invoke "ping" (i32.const 300001)) (i64.const 0x40e1cf090facbbf4))
