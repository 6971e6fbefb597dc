;; RUN: wopt %s --peephole -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --peephole %s
;; RUN: wopt-wast --peephole --respell --shrink-level=2 %s
(module
  (memory 1)
  (data (i32.const 0) "\80\ff\01\02\03\04\05\06")

  ;; CHECK-LABEL: (func $signed_load (export "signed_load") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.load8_s (local.get $x)))
  (func $signed_load (export "signed_load") (param $x i32) (result i32)
    (i32.shr_s (i32.shl (i32.load8_u (local.get $x)) (i32.const 24)) (i32.const 24)))

  ;; CHECK-LABEL: (func $unsigned_load (export "unsigned_load") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.load16_u (local.get $x)))
  (func $unsigned_load (export "unsigned_load") (param $x i32) (result i32)
    (i32.and (i32.load16_s (local.get $x)) (i32.const 0xffff)))

  ;; CHECK-LABEL: (func $extending_load (export "extending_load") (param $x i32) (result i64)
  ;; CHECK-NEXT:    (i64.load16_s (local.get $x)))
  (func $extending_load (export "extending_load") (param $x i32) (result i64)
    (i64.extend_i32_s (i32.load16_s (local.get $x))))

  ;; Left alone: no load extends a sign to just 32 bits.
  ;; CHECK-LABEL: (func $half_extended (export "half_extended") (param $x i32) (result i64)
  ;; CHECK-NEXT:    (i64.extend_i32_u (i32.load16_s (local.get $x))))
  (func $half_extended (export "half_extended") (param $x i32) (result i64)
    (i64.extend_i32_u (i32.load16_s (local.get $x))))

  ;; CHECK-LABEL: (func $narrow_load (export "narrow_load") (result i32)
  ;; CHECK-NEXT:    (i32.load (i32.const 0)))
  (func $narrow_load (export "narrow_load") (result i32)
    (i32.wrap_i64 (i64.load (i32.const 0))))

  ;; Left alone: only the high half may be out of bounds.
  ;; CHECK-LABEL: (func $narrow_load_may_trap (export "narrow_load_may_trap") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.wrap_i64 (i64.load (local.get $x))))
  (func $narrow_load_may_trap (export "narrow_load_may_trap") (param $x i32) (result i32)
    (i32.wrap_i64 (i64.load (local.get $x))))

  ;; CHECK-LABEL: (func $narrow_store (export "narrow_store") (param $x i32) (param $y i64) (result i32)
  ;; CHECK-NEXT:    (i64.store8 (local.get $x) (local.get $y))
  ;; CHECK-NEXT:    (i32.load (local.get $x)))
  (func $narrow_store (export "narrow_store") (param $x i32) (param $y i64) (result i32)
    (i32.store8 (local.get $x) (i32.and (i32.wrap_i64 (local.get $y)) (i32.const 255)))
    (i32.load (local.get $x)))

  ;; CHECK-LABEL: (func $reinterprets (export "reinterprets") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.store (i32.const 24) (local.get $x))
  ;; CHECK-NEXT:    (i32.load (i32.const 24)))
  (func $reinterprets (export "reinterprets") (param $x i32) (result i32)
    (f32.store (i32.const 24) (f32.reinterpret_i32 (local.get $x)))
    (i32.reinterpret_f32 (f32.load (i32.const 24))))

  ;; CHECK-LABEL: (func $bounded_address (export "bounded_address") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.load8_u offset=2 (i32.and (local.get $x) (i32.const 3))))
  (func $bounded_address (export "bounded_address") (param $x i32) (result i32)
    (i32.load8_u (i32.add (i32.and (local.get $x) (i32.const 3)) (i32.const 2))))

  ;; Left alone.
  ;; CHECK-LABEL: (func $address_may_wrap (export "address_may_wrap") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.load8_u (i32.add (local.get $x) (i32.const 2))))
  (func $address_may_wrap (export "address_may_wrap") (param $x i32) (result i32)
    (i32.load8_u (i32.add (local.get $x) (i32.const 2))))

  ;; CHECK-LABEL: (func $constant_address (export "constant_address") (result i32)
  ;; CHECK-NEXT:    (i32.load8_u (i32.const 3)))
  (func $constant_address (export "constant_address") (result i32)
    (i32.load8_u offset=2 (i32.const 1)))

  ;; Left alone: it is beyond 4 GiB, and not 4.
  ;; CHECK-LABEL: (func $address_overflows (export "address_overflows") (result i32)
  ;; CHECK-NEXT:    (i32.load8_u offset=12 (i32.const -8)))
  (func $address_overflows (export "address_overflows") (result i32)
    (i32.load8_u offset=12 (i32.const -8)))

  ;; The ranges may overlap, and nothing is written before a trap.
  ;; CHECK-LABEL: (func $small_copy (export "small_copy") (param $x i32) (param $y i32) (result i64)
  ;; CHECK-NEXT:    (i64.store align=1 (local.get $x) (i64.load align=1 (local.get $y)))
  ;; CHECK-NEXT:    (i64.load (local.get $x)))
  (func $small_copy (export "small_copy") (param $x i32) (param $y i32) (result i64)
    (memory.copy (local.get $x) (local.get $y) (i32.const 8))
    (i64.load (local.get $x)))

  ;; CHECK-LABEL: (func $after_failed_copy (export "after_failed_copy") (result i64)
  ;; CHECK-NEXT:    (i64.load (i32.const 65528)))
  (func $after_failed_copy (export "after_failed_copy") (result i64)
    (i64.load (i32.const 65528)))

  ;; Left alone.
  ;; CHECK-LABEL: (func $odd_copy (export "odd_copy") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (memory.copy (local.get $x) (local.get $y) (i32.const 3))
  ;; CHECK-NEXT:    (i32.load (local.get $x)))
  (func $odd_copy (export "odd_copy") (param $x i32) (param $y i32) (result i32)
    (memory.copy (local.get $x) (local.get $y) (i32.const 3))
    (i32.load (local.get $x)))

  ;; Left alone: it checks its addresses.
  ;; CHECK-LABEL: (func $empty_copy (export "empty_copy") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (memory.copy (local.get $x) (i32.const 0) (i32.const 0))
  ;; CHECK-NEXT:    (i32.const 1))
  (func $empty_copy (export "empty_copy") (param $x i32) (result i32)
    (memory.copy (local.get $x) (i32.const 0) (i32.const 0))
    (i32.const 1))

  ;; CHECK-LABEL: (func $small_fill (export "small_fill") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.store16 align=1 (local.get $x) (i32.const -21589))
  ;; CHECK-NEXT:    (i32.load (local.get $x)))
  (func $small_fill (export "small_fill") (param $x i32) (result i32)
    (memory.fill (local.get $x) (i32.const 0x1ab) (i32.const 2))
    (i32.load (local.get $x))))

(assert_return (invoke "signed_load" (i32.const 0)) (i32.const -128))
(assert_return (invoke "unsigned_load" (i32.const 0)) (i32.const 65408))
(assert_return (invoke "extending_load" (i32.const 0)) (i64.const -128))
(assert_return (invoke "half_extended" (i32.const 0)) (i64.const 4294967168))
(assert_return (invoke "narrow_load") (i32.const 33685376))
(assert_trap (invoke "narrow_load_may_trap" (i32.const 65532)) "out of bounds memory access")
(assert_return (invoke "narrow_load_may_trap" (i32.const 0)) (i32.const 33685376))
(assert_return (invoke "narrow_store" (i32.const 16) (i64.const -2)) (i32.const 254))
(assert_return (invoke "reinterprets" (i32.const 0x7fa00000)) (i32.const 2141192192))
(assert_return (invoke "bounded_address" (i32.const 1)) (i32.const 2))
(assert_return (invoke "address_may_wrap" (i32.const -1)) (i32.const 255))
(assert_return (invoke "constant_address") (i32.const 2))
(assert_trap (invoke "address_overflows") "out of bounds memory access")
(assert_return (invoke "small_copy" (i32.const 33) (i32.const 0)) (i64.const 433757350076219264))
(assert_return (invoke "small_copy" (i32.const 34) (i32.const 33)) (i64.const 433757350076219264))
(assert_trap (invoke "small_copy" (i32.const 65529) (i32.const 0)) "out of bounds memory access")
(assert_return (invoke "after_failed_copy") (i64.const 0))
(assert_return (invoke "odd_copy" (i32.const 48) (i32.const 0)) (i32.const 130944))
(assert_trap (invoke "empty_copy" (i32.const 65537)) "out of bounds memory access")
(assert_return (invoke "empty_copy" (i32.const 65536)) (i32.const 1))
(assert_return (invoke "small_fill" (i32.const 56)) (i32.const 43947))
(assert_trap (invoke "small_fill" (i32.const 65535)) "out of bounds memory access")
