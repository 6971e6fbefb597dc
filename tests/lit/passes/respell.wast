;; RUN: wopt %s --shrink-level=2 --respell --shorten-constants -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --shrink-level=2 --respell --shorten-constants %s
;; RUN: wopt-wast --peephole --respell %s
(module
  (memory 17)

  ;; CHECK-LABEL: (func $addend (export "addend") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.add (i32.sub (local.get $x) (i32.const -64)) (i32.const 65)))
  (func $addend (export "addend") (param $x i32) (result i32)
    (i32.add (i32.add (local.get $x) (i32.const 64)) (i32.const 65)))

  ;; CHECK-LABEL: (func $bound (export "bound") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.le_s (local.get $x) (i32.const 63)))
  (func $bound (export "bound") (param $x i32) (result i32)
    (i32.lt_s (local.get $x) (i32.const 64)))

  ;; CHECK-LABEL: (func $stored_byte (export "stored_byte") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.store8 (local.get $x) (i32.const -1))
  ;; CHECK-NEXT:    (i32.and (i32.load8_u (local.get $x)) (i32.const -2)))
  (func $stored_byte (export "stored_byte") (param $x i32) (result i32)
    (i32.store8 (local.get $x) (i32.const 255))
    (i32.and (i32.load8_u (local.get $x)) (i32.const 254)))

  ;; CHECK-LABEL: (func $far_address (export "far_address") (result i32)
  ;; CHECK-NEXT:    (i32.add (i32.load offset=1048576 (i32.const 0)) (i32.load (i32.const 1048575))))
  (func $far_address (export "far_address") (result i32)
    (i32.add (i32.load (i32.const 0x100000)) (i32.load (i32.const 0xfffff))))

  ;; CHECK-LABEL: (func $float_store (export "float_store") (param $x i32) (result i64)
  ;; CHECK-NEXT:    (i64.store (local.get $x) (i64.const 0))
  ;; CHECK-NEXT:    (i64.load (local.get $x)))
  (func $float_store (export "float_store") (param $x i32) (result i64)
    (f64.store (local.get $x) (f64.const 0))
    (i64.load (local.get $x)))

  ;; CHECK-LABEL: (func $compared_byte (export "compared_byte") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.lt_u (i32.extend8_s (local.get $x)) (i32.const -56)))
  (func $compared_byte (export "compared_byte") (param $x i32) (result i32)
    (i32.lt_u (i32.and (local.get $x) (i32.const 255)) (i32.const 200)))

  ;; This puts the instruction in the module's features.
  ;; CHECK-LABEL: (func $extended_already (export "extended_already") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.extend8_s (local.get $x)))
  (func $extended_already (export "extended_already") (param $x i32) (result i32)
    (i32.extend8_s (local.get $x)))

  ;; CHECK-LABEL: (func $tested_bits (export "tested_bits") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (i32.extend16_s (local.get $x))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (return (i32.const 1))))
  ;; CHECK-NEXT:    (if (i32.shr_u (local.get $x) (i32.const 20))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (return (i32.const 2))))
  ;; CHECK-NEXT:    (i32.const 3))
  (func $tested_bits (export "tested_bits") (param $x i32) (result i32)
    (if (i32.and (local.get $x) (i32.const 0xffff)) (then (return (i32.const 1))))
    (if (i32.and (local.get $x) (i32.const -0x100000)) (then (return (i32.const 2))))
    (i32.const 3))

  ;; Left alone.
  ;; CHECK-LABEL: (func $mask_as_value (export "mask_as_value") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.and (local.get $x) (i32.const 65535)))
  (func $mask_as_value (export "mask_as_value") (param $x i32) (result i32)
    (i32.and (local.get $x) (i32.const 0xffff)))

  ;; CHECK-LABEL: (func $even (export "even") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (if (i32.ctz (local.get $x))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (return (i32.const 1))))
  ;; CHECK-NEXT:    (i32.const 2))
  (func $even (export "even") (param $x i32) (result i32)
    (if (i32.eqz (i32.and (local.get $x) (i32.const 1))) (then (return (i32.const 1))))
    (i32.const 2))

  ;; CHECK-LABEL: (func $top_bit (export "top_bit") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (i64.xor (local.get $x) (i64.rotr (i64.const 1) (i64.const 1))))
  (func $top_bit (export "top_bit") (param $x i64) (result i64)
    (i64.xor (local.get $x) (i64.const 0x8000000000000000)))

  ;; CHECK-LABEL: (func $whole_float (export "whole_float") (result f64)
  ;; CHECK-NEXT:    (f64.add (f64.convert_i32_s (i32.const 3)) (f64.promote_f32 (f32.const 0.5))))
  (func $whole_float (export "whole_float") (result f64)
    (f64.add (f64.const 3) (f64.const 0.5)))

  ;; No integer converts to it.
  ;; CHECK-LABEL: (func $negative_zero (export "negative_zero") (result f32)
  ;; CHECK-NEXT:    (f32.const -0))
  (func $negative_zero (export "negative_zero") (result f32)
    (f32.const -0))

  ;; CHECK-LABEL: (func $zero_vector (export "zero_vector") (result i64)
  ;; CHECK-NEXT:    (i64x2.extract_lane 1 (i8x16.splat (i32.const -1))))
  (func $zero_vector (export "zero_vector") (result i64)
    (i64x2.extract_lane 1 (v128.const i64x2 -1 -1))))

(assert_return (invoke "addend" (i32.const 1)) (i32.const 130))
(assert_return (invoke "bound" (i32.const 63)) (i32.const 1))
(assert_return (invoke "bound" (i32.const 64)) (i32.const 0))
(assert_return (invoke "stored_byte" (i32.const 0)) (i32.const 254))
(assert_return (invoke "far_address") (i32.const 0))
(assert_return (invoke "float_store" (i32.const 0)) (i64.const 0))
(assert_return (invoke "compared_byte" (i32.const 199)) (i32.const 1))
(assert_return (invoke "compared_byte" (i32.const 200)) (i32.const 0))
(assert_return (invoke "compared_byte" (i32.const 0x17f)) (i32.const 1))
(assert_return (invoke "extended_already" (i32.const 255)) (i32.const -1))
(assert_return (invoke "tested_bits" (i32.const 0x8000)) (i32.const 1))
(assert_return (invoke "tested_bits" (i32.const 0x100000)) (i32.const 2))
(assert_return (invoke "tested_bits" (i32.const 0x10000)) (i32.const 3))
(assert_return (invoke "mask_as_value" (i32.const -1)) (i32.const 65535))
(assert_return (invoke "even" (i32.const 0)) (i32.const 1))
(assert_return (invoke "even" (i32.const 1)) (i32.const 2))
(assert_return (invoke "even" (i32.const 2)) (i32.const 1))
(assert_return (invoke "top_bit" (i64.const 1)) (i64.const -9223372036854775807))
(assert_return (invoke "whole_float") (f64.const 3.5))
(assert_return (invoke "negative_zero") (f32.const -0))
(assert_return (invoke "zero_vector") (i64.const -1))
