;; RUN: wopt %s --merge-similar-functions -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --merge-similar-functions %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  ;; CHECK-LABEL: (func $double (param i64) (result i64)
  ;; CHECK-NEXT:    (i64.shl (local.get 0) (i64.const 1)))
  (func $double (param i64) (result i64) (i64.shl (local.get 0) (i64.const 1)))
  ;; CHECK-LABEL: (func $negate (param i64) (result i64)
  ;; CHECK-NEXT:    (i64.sub (i64.const 0) (local.get 0)))
  (func $negate (param i64) (result i64) (i64.sub (i64.const 0) (local.get 0)))
  ;; CHECK-LABEL: (func $count (param i64) (result i64)
  ;; CHECK-NEXT:    (i64.popcnt (local.get 0)))
  (func $count (param i64) (result i64) (i64.popcnt (local.get 0)))

  ;; Two constants that are equal in each member take one parameter, and a third takes another.
  ;; CHECK-LABEL: (func $a (export "a") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (call $a.shared (local.get $x) (i64.const 1) (i64.const 5)))
  (func $a (export "a") (param $x i64) (result i64)
    (i64.xor (i64.const 0x1111111111111111) (i64.mul (i64.const 0x3333333333333333)
      (i64.add (i64.const 0x5555555555555555) (i64.xor (i64.const 0x7777777777777777)
        (i64.rotl (i64.const 0x1234567812345678) (i64.add (i64.mul (local.get $x) (i64.const 1))
          (i64.shl (i64.const 1) (i64.const 5)))))))))
  ;; CHECK-LABEL: (func $b (export "b") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (call $a.shared (local.get $x) (i64.const 2) (i64.const 6)))
  (func $b (export "b") (param $x i64) (result i64)
    (i64.xor (i64.const 0x1111111111111111) (i64.mul (i64.const 0x3333333333333333)
      (i64.add (i64.const 0x5555555555555555) (i64.xor (i64.const 0x7777777777777777)
        (i64.rotl (i64.const 0x1234567812345678) (i64.add (i64.mul (local.get $x) (i64.const 2))
          (i64.shl (i64.const 2) (i64.const 6)))))))))

  ;; Two columns of callees, whose dispatchers take the same selector.
  ;; CHECK-LABEL: (func $c (export "c") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (call $c.shared (local.get $x) (i64.const 4) (i32.const 0)))
  (func $c (export "c") (param $x i64) (result i64)
    (i64.xor (i64.const 0x1111111111111111) (i64.mul (i64.const 0x3333333333333333)
      (i64.add (i64.const 0x5555555555555555) (i64.xor (i64.const 0x7777777777777777)
        (i64.rotl (i64.const 0x1234567812345678) (call $double (call $negate (i64.or (local.get $x) (i64.const 4))))))))))
  ;; CHECK-LABEL: (func $d (export "d") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (call $c.shared (local.get $x) (i64.const 4) (i32.const 1)))
  (func $d (export "d") (param $x i64) (result i64)
    (i64.xor (i64.const 0x1111111111111111) (i64.mul (i64.const 0x3333333333333333)
      (i64.add (i64.const 0x5555555555555555) (i64.xor (i64.const 0x7777777777777777)
        (i64.rotl (i64.const 0x1234567812345678) (call $negate (call $count (i64.or (local.get $x) (i64.const 4))))))))))
  ;; CHECK-LABEL: (func $e (export "e") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (call $c.shared (local.get $x) (i64.const 4) (i32.const 2)))
  (func $e (export "e") (param $x i64) (result i64)
    (i64.xor (i64.const 0x1111111111111111) (i64.mul (i64.const 0x3333333333333333)
      (i64.add (i64.const 0x5555555555555555) (i64.xor (i64.const 0x7777777777777777)
        (i64.rotl (i64.const 0x1234567812345678) (call $count (call $double (i64.or (local.get $x) (i64.const 4))))))))))
  ;; CHECK-LABEL: (func $f (export "f") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (call $c.shared (local.get $x) (i64.const 9) (i32.const 0)))
  (func $f (export "f") (param $x i64) (result i64)
    (i64.xor (i64.const 0x1111111111111111) (i64.mul (i64.const 0x3333333333333333)
      (i64.add (i64.const 0x5555555555555555) (i64.xor (i64.const 0x7777777777777777)
        (i64.rotl (i64.const 0x1234567812345678) (call $double (call $negate (i64.or (local.get $x) (i64.const 9))))))))))

  ;; Left: two thunks would be longer than what they share.
  ;; CHECK-LABEL: (func $short (export "short") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.mul (local.get $x) (i32.const 3)))
  (func $short (export "short") (param $x i32) (result i32) (i32.mul (local.get $x) (i32.const 3)))
  ;; CHECK-LABEL: (func $brief (export "brief") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.mul (local.get $x) (i32.const 5)))
  ;; CHECK-LABEL: (func $a.shared (param $x i64) (param i64 i64) (result i64)
  ;; CHECK-NEXT:    (i64.xor
  ;; CHECK-NEXT:      (i64.const 1229782938247303441)
  ;; CHECK-NEXT:      (i64.mul
  ;; CHECK-NEXT:        (i64.const 3689348814741910323)
  ;; CHECK-NEXT:        (i64.add
  ;; CHECK-NEXT:          (i64.const 6148914691236517205)
  ;; CHECK-NEXT:          (i64.xor
  ;; CHECK-NEXT:            (i64.const 8608480567731124087)
  ;; CHECK-NEXT:            (i64.rotl
  ;; CHECK-NEXT:              (i64.const 1311768465173141112)
  ;; CHECK-NEXT:              (i64.add (i64.mul (local.get $x) (local.get 1)) (i64.shl (local.get 1) (local.get 2)))))))))
  ;; CHECK-LABEL: (func $negate.dispatch (param i64 i32) (result i64)
  ;; CHECK-NEXT:    (block
  ;; CHECK-NEXT:      (block
  ;; CHECK-NEXT:        (block
  ;; CHECK-NEXT:          (br_table 0 1 2 (local.get 1)))
  ;; CHECK-NEXT:        (return (call $negate (local.get 0))))
  ;; CHECK-NEXT:      (return (call $count (local.get 0))))
  ;; CHECK-NEXT:    (return (call $double (local.get 0))))
  ;; CHECK-LABEL: (func $double.dispatch (param i64 i32) (result i64)
  ;; CHECK-NEXT:    (block
  ;; CHECK-NEXT:      (block
  ;; CHECK-NEXT:        (block
  ;; CHECK-NEXT:          (br_table 0 1 2 (local.get 1)))
  ;; CHECK-NEXT:        (return (call $double (local.get 0))))
  ;; CHECK-NEXT:      (return (call $negate (local.get 0))))
  ;; CHECK-NEXT:    (return (call $count (local.get 0))))
  ;; CHECK-LABEL: (func $c.shared (param $x i64) (param i64 i32) (result i64)
  ;; CHECK-NEXT:    (i64.xor
  ;; CHECK-NEXT:      (i64.const 1229782938247303441)
  ;; CHECK-NEXT:      (i64.mul
  ;; CHECK-NEXT:        (i64.const 3689348814741910323)
  ;; CHECK-NEXT:        (i64.add
  ;; CHECK-NEXT:          (i64.const 6148914691236517205)
  ;; CHECK-NEXT:          (i64.xor
  ;; CHECK-NEXT:            (i64.const 8608480567731124087)
  ;; CHECK-NEXT:            (i64.rotl
  ;; CHECK-NEXT:              (i64.const 1311768465173141112)
  ;; CHECK-NEXT:              (call $double.dispatch
  ;; CHECK-NEXT:                (call $negate.dispatch (i64.or (local.get $x) (local.get 1)) (local.get 2))
  ;; CHECK-NEXT:                (local.get 2))))))))
  (func $brief (export "brief") (param $x i32) (result i32) (i32.mul (local.get $x) (i32.const 5))))
(assert_return (invoke "a" (i64.const 3)) (i64.const 0x9c81ebdb363b8575))
(assert_return (invoke "b" (i64.const 3)) (i64.const 0x32509c1be11f48c9))
(assert_return (invoke "c" (i64.const 3)) (i64.const 0x5d12f32509c1be10))
(assert_return (invoke "d" (i64.const 3)) (i64.const 0x1ba0ad2160093386))
(assert_return (invoke "e" (i64.const 3)) (i64.const 0x9c81ebdb363b8575))
(assert_return (invoke "f" (i64.const 3)) (i64.const 0x2509c1be11f48c6d))
