;; RUN: wopt %s --signext-lowering -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --signext-lowering %s
;;
;; No later pass brings the feature back, even if a flag names it.
;; RUN: wopt %s --enable-sign-ext --signext-lowering -Oz -S -o - | not grep extend
;; RUN: wopt-wast --enable-sign-ext --signext-lowering -Oz %s
(module
  ;; CHECK-LABEL: (func $i32_8 (export "i32_8") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.shr_s (i32.shl (local.get $x) (i32.const 24)) (i32.const 24)))
  (func $i32_8 (export "i32_8") (param $x i32) (result i32)
    (i32.extend8_s (local.get $x)))
  ;; CHECK-LABEL: (func $i32_16 (export "i32_16") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.shr_s (i32.shl (local.get $x) (i32.const 16)) (i32.const 16)))
  (func $i32_16 (export "i32_16") (param $x i32) (result i32)
    (i32.extend16_s (local.get $x)))
  ;; CHECK-LABEL: (func $i64_8 (export "i64_8") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (i64.shr_s (i64.shl (local.get $x) (i64.const 56)) (i64.const 56)))
  (func $i64_8 (export "i64_8") (param $x i64) (result i64)
    (i64.extend8_s (local.get $x)))
  ;; CHECK-LABEL: (func $i64_16 (export "i64_16") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (i64.shr_s (i64.shl (local.get $x) (i64.const 48)) (i64.const 48)))
  (func $i64_16 (export "i64_16") (param $x i64) (result i64)
    (i64.extend16_s (local.get $x)))
  ;; CHECK-LABEL: (func $i64_32 (export "i64_32") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (i64.shr_s (i64.shl (local.get $x) (i64.const 32)) (i64.const 32)))
  (func $i64_32 (export "i64_32") (param $x i64) (result i64)
    (i64.extend32_s (local.get $x))))
(assert_return (invoke "i32_8" (i32.const 0x1280)) (i32.const -128))
(assert_return (invoke "i32_8" (i32.const 0xff7f)) (i32.const 127))
(assert_return (invoke "i32_16" (i32.const 0x18000)) (i32.const -32768))
(assert_return (invoke "i32_16" (i32.const 0x17fff)) (i32.const 32767))
(assert_return (invoke "i64_8" (i64.const 0x180)) (i64.const -128))
(assert_return (invoke "i64_16" (i64.const 0x18000)) (i64.const -32768))
(assert_return (invoke "i64_32" (i64.const 0x180000000)) (i64.const -2147483648))
(assert_return (invoke "i64_32" (i64.const 0x17fffffff)) (i64.const 2147483647))
