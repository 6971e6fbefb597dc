;; A rule brings in an instruction only if the module may use its feature.
;; RUN: wopt %s --peephole --respell -S -o - | FileCheck %s
;; RUN: wopt %s --enable-sign-ext --enable-simd --peephole --respell -S -o - | FileCheck %s --check-prefix=ALL
;; RUN: wopt-wast --peephole --respell %s
;; RUN: wopt-wast --enable-sign-ext --enable-simd --peephole --respell %s
(module
  (memory 1)
  (data (i32.const 15) "\2a")

  ;; CHECK-LABEL: (func $extend (export "extend") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.shr_s (i32.shl (local.get $x) (i32.const 16)) (i32.const 16)))
  ;; ALL-LABEL: (func $extend (export "extend") (param $x i32) (result i32)
  ;; ALL-NEXT:    (i32.extend16_s (local.get $x)))
  (func $extend (export "extend") (param $x i32) (result i32)
    (i32.shr_s (i32.shl (local.get $x) (i32.const 16)) (i32.const 16)))

  ;; CHECK-LABEL: (func $compare (export "compare") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.eq (i32.and (local.get $x) (i32.const 255)) (i32.const 254)))
  ;; ALL-LABEL: (func $compare (export "compare") (param $x i32) (result i32)
  ;; ALL-NEXT:    (i32.eq (i32.extend8_s (local.get $x)) (i32.const -2)))
  (func $compare (export "compare") (param $x i32) (result i32)
    (i32.eq (i32.shr_s (i32.shl (local.get $x) (i32.const 24)) (i32.const 24)) (i32.const -2)))

  ;; CHECK-LABEL: (func $copy (export "copy") (param $to i32) (result i32)
  ;; CHECK-NEXT:    (memory.copy (local.get $to) (i32.const 0) (i32.const 16))
  ;; CHECK-NEXT:    (i32.load8_u offset=15 (local.get $to)))
  ;; ALL-LABEL: (func $copy (export "copy") (param $to i32) (result i32)
  ;; ALL-NEXT:    (v128.store align=1 (local.get $to) (v128.load align=1 (i32.const 0)))
  ;; ALL-NEXT:    (i32.load8_u offset=15 (local.get $to)))
  (func $copy (export "copy") (param $to i32) (result i32)
    (memory.copy (local.get $to) (i32.const 0) (i32.const 16))
    (i32.load8_u offset=15 (local.get $to))))

(assert_return (invoke "extend" (i32.const 0x18000)) (i32.const -0x8000))
(assert_return (invoke "compare" (i32.const 0x1fe)) (i32.const 1))
(assert_return (invoke "copy" (i32.const 1)) (i32.const 42))
