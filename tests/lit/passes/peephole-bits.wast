;; RUN: wopt %s --peephole -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --peephole %s
;; RUN: wopt-wast --peephole --respell --shrink-level=2 %s
(module
  ;; 33 and 34 are the counts 1 and 2.
  ;; CHECK-LABEL: (func $shifts_add (export "shifts_add") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.shr_u (local.get $x) (i32.const 3)))
  (func $shifts_add (export "shifts_add") (param $x i32) (result i32)
    (i32.shr_u (i32.shr_u (local.get $x) (i32.const 33)) (i32.const 34)))

  ;; CHECK-LABEL: (func $shifts_out (export "shifts_out") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.const 0))
  (func $shifts_out (export "shifts_out") (param $x i32) (result i32)
    (i32.shl (i32.shl (local.get $x) (i32.const 20)) (i32.const 13)))

  ;; CHECK-LABEL: (func $shifts_to_mask (export "shifts_to_mask") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.and (local.get $x) (i32.const -8)))
  (func $shifts_to_mask (export "shifts_to_mask") (param $x i32) (result i32)
    (i32.shl (i32.shr_u (local.get $x) (i32.const 35)) (i32.const 3)))

  ;; Left alone: 28 is the first count whose mask is longer than the shifts.
  ;; CHECK-LABEL: (func $long_mask (export "long_mask") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.shl (i32.shr_u (local.get $x) (i32.const 28)) (i32.const 28)))
  (func $long_mask (export "long_mask") (param $x i32) (result i32)
    (i32.shl (i32.shr_u (local.get $x) (i32.const 28)) (i32.const 28)))

  ;; CHECK-LABEL: (func $rotation (export "rotation") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (i64.rotl (local.get $x) (i64.const 8)))
  (func $rotation (export "rotation") (param $x i64) (result i64)
    (i64.or (i64.shl (local.get $x) (i64.const 8)) (i64.shr_u (local.get $x) (i64.const 56))))

  ;; Left alone: the counts do not add up to the width.
  ;; CHECK-LABEL: (func $no_rotation (export "no_rotation") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (i64.or (i64.shl (local.get $x) (i64.const 8)) (i64.shr_u (local.get $x) (i64.const 24))))
  (func $no_rotation (export "no_rotation") (param $x i64) (result i64)
    (i64.or (i64.shl (local.get $x) (i64.const 8)) (i64.shr_u (local.get $x) (i64.const 24))))

  ;; CHECK-LABEL: (func $count_mask (export "count_mask") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.shl (local.get $x) (local.get $y)))
  (func $count_mask (export "count_mask") (param $x i32) (param $y i32) (result i32)
    (i32.shl (local.get $x) (i32.and (local.get $y) (i32.const 31))))

  ;; Left alone: an i64 has six bits in its count.
  ;; CHECK-LABEL: (func $narrow_count_mask (export "narrow_count_mask") (param $x i64) (param $y i64) (result i64)
  ;; CHECK-NEXT:    (i64.shl (local.get $x) (i64.and (local.get $y) (i64.const 31))))
  (func $narrow_count_mask (export "narrow_count_mask") (param $x i64) (param $y i64) (result i64)
    (i64.shl (local.get $x) (i64.and (local.get $y) (i64.const 31))))

  ;; Only the outer mask matters.
  ;; CHECK-LABEL: (func $undemanded_masks (export "undemanded_masks") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.and (i32.add (local.get $x) (local.get $y)) (i32.const 255)))
  (func $undemanded_masks (export "undemanded_masks") (param $x i32) (param $y i32) (result i32)
    (i32.and
      (i32.add (i32.and (local.get $x) (i32.const 255)) (i32.extend8_s (local.get $y)))
      (i32.const 255)))

  ;; Left alone: the shift brings down what the mask clears.
  ;; CHECK-LABEL: (func $demanded_mask (export "demanded_mask") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.shr_u (i32.and (local.get $x) (i32.const 255)) (i32.const 4)))
  (func $demanded_mask (export "demanded_mask") (param $x i32) (result i32)
    (i32.and
      (i32.shr_u (i32.and (local.get $x) (i32.const 255)) (i32.const 4))
      (i32.const 255)))

  ;; Every value of the local is a byte.
  ;; CHECK-LABEL: (func $through_a_local (export "through_a_local") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $byte i32)
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (local.set $byte (i32.shr_u (local.get $x) (i32.const 24)))))
  ;; CHECK-NEXT:    (local.get $byte))
  (func $through_a_local (export "through_a_local") (param $x i32) (result i32)
    (local $byte i32)
    (if (local.get $x) (then (local.set $byte (i32.shr_u (local.get $x) (i32.const 24)))))
    (i32.and (local.get $byte) (i32.const 255)))

  ;; Left alone: one of them is not.
  ;; CHECK-LABEL: (func $one_wide_set (export "one_wide_set") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $byte i32)
  ;; CHECK-NEXT:    (local.set $byte (i32.const 7))
  ;; CHECK-NEXT:    (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (local.set $byte (local.get $x))))
  ;; CHECK-NEXT:    (i32.and (local.get $byte) (i32.const 255)))
  (func $one_wide_set (export "one_wide_set") (param $x i32) (result i32)
    (local $byte i32)
    (local.set $byte (i32.const 7))
    (if (local.get $x) (then (local.set $byte (local.get $x))))
    (i32.and (local.get $byte) (i32.const 255)))

  ;; This module uses the instruction already.
  ;; CHECK-LABEL: (func $sign_extension (export "sign_extension") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.extend8_s (local.get $x)))
  (func $sign_extension (export "sign_extension") (param $x i32) (result i32)
    (i32.shr_s (i32.shl (local.get $x) (i32.const 24)) (i32.const 24)))

  ;; Left alone.
  ;; CHECK-LABEL: (func $uneven_shifts (export "uneven_shifts") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.shr_s (i32.shl (local.get $x) (i32.const 24)) (i32.const 20)))
  (func $uneven_shifts (export "uneven_shifts") (param $x i32) (result i32)
    (i32.shr_s (i32.shl (local.get $x) (i32.const 24)) (i32.const 20)))

  ;; CHECK-LABEL: (func $address_in_i64 (export "address_in_i64") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.add (local.get $x) (i32.const 8)))
  (func $address_in_i64 (export "address_in_i64") (param $x i32) (result i32)
    (i32.wrap_i64 (i64.add (i64.extend_i32_u (local.get $x)) (i64.const 0x100000008))))

  ;; Left alone: the shift brings down the carry.
  ;; CHECK-LABEL: (func $high_bits_matter (export "high_bits_matter") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.wrap_i64
  ;; CHECK-NEXT:      (i64.shr_u (i64.add (i64.extend_i32_u (local.get $x)) (i64.const 8)) (i64.const 4))))
  (func $high_bits_matter (export "high_bits_matter") (param $x i32) (result i32)
    (i32.wrap_i64
      (i64.shr_u (i64.add (i64.extend_i32_u (local.get $x)) (i64.const 8)) (i64.const 4))))

  ;; After a zero extension the order is unsigned.
  ;; CHECK-LABEL: (func $narrow_comparison (export "narrow_comparison") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.lt_u (local.get $x) (local.get $y)))
  (func $narrow_comparison (export "narrow_comparison") (param $x i32) (param $y i32) (result i32)
    (i64.lt_s (i64.extend_i32_u (local.get $x)) (i64.extend_i32_u (local.get $y))))

  ;; Left alone.
  ;; CHECK-LABEL: (func $mixed_extensions (export "mixed_extensions") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i64.eq (i64.extend_i32_u (local.get $x)) (i64.extend_i32_s (local.get $y))))
  (func $mixed_extensions (export "mixed_extensions") (param $x i32) (param $y i32) (result i32)
    (i64.eq (i64.extend_i32_u (local.get $x)) (i64.extend_i32_s (local.get $y))))

  ;; CHECK-LABEL: (func $mask_in_i64 (export "mask_in_i64") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (i64.and (local.get $x) (i64.const 255)))
  (func $mask_in_i64 (export "mask_in_i64") (param $x i64) (result i64)
    (i64.extend_i32_u (i32.and (i32.wrap_i64 (local.get $x)) (i32.const 255))))

  ;; Two bytes for seven.
  ;; CHECK-LABEL: (func $low_half (export "low_half") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (i64.extend_i32_u (i32.wrap_i64 (local.get $x))))
  (func $low_half (export "low_half") (param $x i64) (result i64)
    (i64.and (local.get $x) (i64.const 0xffffffff))))

(assert_return (invoke "shifts_add" (i32.const 64)) (i32.const 8))
(assert_return (invoke "shifts_out" (i32.const 1)) (i32.const 0))
(assert_return (invoke "shifts_to_mask" (i32.const -1)) (i32.const -8))
(assert_return (invoke "long_mask" (i32.const -1)) (i32.const -268435456))
(assert_return (invoke "rotation" (i64.const -256)) (i64.const -65281))
(assert_return (invoke "no_rotation" (i64.const -256)) (i64.const -1))
(assert_return (invoke "count_mask" (i32.const 1) (i32.const 33)) (i32.const 2))
(assert_return (invoke "narrow_count_mask" (i64.const 1) (i64.const 33)) (i64.const 2))
(assert_return (invoke "undemanded_masks" (i32.const 511) (i32.const 129)) (i32.const 128))
(assert_return (invoke "demanded_mask" (i32.const -1)) (i32.const 15))
(assert_return (invoke "through_a_local" (i32.const -1)) (i32.const 255))
(assert_return (invoke "through_a_local" (i32.const 0)) (i32.const 0))
(assert_return (invoke "one_wide_set" (i32.const -1)) (i32.const 255))
(assert_return (invoke "one_wide_set" (i32.const 0)) (i32.const 7))
(assert_return (invoke "sign_extension" (i32.const 128)) (i32.const -128))
(assert_return (invoke "uneven_shifts" (i32.const 255)) (i32.const -16))
(assert_return (invoke "address_in_i64" (i32.const -4)) (i32.const 4))
(assert_return (invoke "high_bits_matter" (i32.const -4)) (i32.const 268435456))
(assert_return (invoke "narrow_comparison" (i32.const -1) (i32.const 1)) (i32.const 0))
(assert_return (invoke "narrow_comparison" (i32.const 1) (i32.const -1)) (i32.const 1))
(assert_return (invoke "mixed_extensions" (i32.const -1) (i32.const -1)) (i32.const 0))
(assert_return (invoke "mask_in_i64" (i64.const -1)) (i64.const 255))
(assert_return (invoke "low_half" (i64.const -1)) (i64.const 4294967295))
