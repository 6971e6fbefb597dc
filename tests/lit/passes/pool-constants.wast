;; RUN: wopt %s --shrink-level=2 --pool-constants -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --shrink-level=2 --pool-constants %s && wopt-wast -Oz -Oz %s
;;
;; These savings are too small for a download, and none is made where speed comes first.
;; RUN: wopt %s --shrink-level=1 --pool-constants -S -o - | not grep global
;; RUN: wopt %s -O3 -S -o - | not grep global
(module
  (memory 17)
  (data (i32.const 1048580) "\01\02\03\04")

  ;; Zero and minus zero are two constants, and one use does not pay for a global.
  ;; CHECK-LABEL: (func $floats (export "floats") (result f64 f64 f64)
  ;; CHECK-NEXT:    (global.get 1)
  ;; CHECK-NEXT:    (global.get 1)
  ;; CHECK-NEXT:    (f64.const 0))
  (func $floats (export "floats") (result f64 f64 f64)
    (f64.const -0)
    (f64.const -0)
    (f64.const 0))

  ;; CHECK-LABEL: (func $vectors (export "vectors") (result v128 v128 v128)
  ;; CHECK-NEXT:    (global.get 2)
  ;; CHECK-NEXT:    (global.get 2)
  ;; CHECK-NEXT:    (v128.const i32x4 0x00000001 0x00000002 0x00000003 0x00000005))
  (func $vectors (export "vectors") (result v128 v128 v128)
    (v128.const i32x4 1 2 3 4)
    (v128.const i32x4 1 2 3 4)
    (v128.const i32x4 1 2 3 5))

  ;; Addresses share a base. The last one is past 4 GiB, and must not wrap.
  ;; CHECK-LABEL: (func $addresses (export "addresses") (param $far i32) (result i32 i32 i32 i32 i32)
  ;; CHECK-NEXT:    (i32.load8_u offset=4 (global.get 0))
  ;; CHECK-NEXT:    (i32.load8_u offset=5 (global.get 0))
  ;; CHECK-NEXT:    (i32.load8_u offset=6 (global.get 0))
  ;; CHECK-NEXT:    (global.get 0)
  ;; CHECK-NEXT:    (if (result i32) (local.get $far)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (i32.load8_u offset=1048581 (i32.const -1)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (i32.const 0))))
  (func $addresses (export "addresses") (param $far i32) (result i32 i32 i32 i32 i32)
    (i32.load8_u (i32.const 1048580))
    (i32.load8_u offset=1048581 (i32.const 0))
    (i32.load8_u offset=2 (i32.const 1048580))
    (i32.const 1048576)
    (if (result i32) (local.get $far)
      (then (i32.load8_u offset=1048581 (i32.const -1)))
      (else (i32.const 0)))))

(assert_return (invoke "floats") (f64.const -0) (f64.const -0) (f64.const 0))
(assert_return (invoke "vectors")
  (v128.const i32x4 1 2 3 4) (v128.const i32x4 1 2 3 4) (v128.const i32x4 1 2 3 5))
(assert_return (invoke "addresses" (i32.const 0))
  (i32.const 1) (i32.const 2) (i32.const 3) (i32.const 1048576) (i32.const 0))
(assert_trap (invoke "addresses" (i32.const 1)) "out of bounds memory access")
