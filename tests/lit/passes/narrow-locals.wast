;; RUN: wopt %s --narrow-locals --peephole -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --narrow-locals --peephole %s
;; RUN: wopt-wast -Oz %s
(module
  (memory 1)
  (data (i32.const 0) "\80\ff")

  ;; The readers want the sign, so the load gives it.
  ;; CHECK-LABEL: (func $load_sign (export "load_sign") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $byte i32)
  ;; CHECK-NEXT:    (local.tee $byte (i32.load8_s (local.get $x)))
  ;; CHECK-NEXT:    (i32.store8 (i32.const 8) (local.get $byte)))
  (func $load_sign (export "load_sign") (param $x i32) (result i32)
    (local $byte i32)
    (local.set $byte (i32.load8_u (local.get $x)))
    (i32.store8 (i32.const 8) (local.get $byte))
    (i32.shr_s (i32.shl (local.get $byte) (i32.const 24)) (i32.const 24)))

  ;; Left alone: one reader sees the zeros.
  ;; CHECK-LABEL: (func $both_signs (export "both_signs") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $byte i32)
  ;; CHECK-NEXT:    (i32.add
  ;; CHECK-NEXT:      (local.tee $byte (i32.load8_u (local.get $x)))
  ;; CHECK-NEXT:      (i32.shr_s (i32.shl (local.get $byte) (i32.const 24)) (i32.const 24))))
  (func $both_signs (export "both_signs") (param $x i32) (result i32)
    (local $byte i32)
    (local.set $byte (i32.load8_u (local.get $x)))
    (i32.add
      (local.get $byte)
      (i32.shr_s (i32.shl (local.get $byte) (i32.const 24)) (i32.const 24))))

  ;; CHECK-LABEL: (func $masked_twice (export "masked_twice") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $v i32)
  ;; CHECK-NEXT:    (i32.div_u
  ;; CHECK-NEXT:      (local.tee $v (i32.and (i32.mul (local.get $x) (local.get $x)) (i32.const 1023)))
  ;; CHECK-NEXT:      (local.get $v)))
  (func $masked_twice (export "masked_twice") (param $x i32) (result i32)
    (local $v i32)
    (i32.div_u
      (i32.and (local.tee $v (i32.mul (local.get $x) (local.get $x))) (i32.const 1023))
      (i32.and (local.get $v) (i32.const 1023))))

  ;; CHECK-LABEL: (func $wrapped_twice (export "wrapped_twice") (param $x i64) (result i32)
  ;; CHECK-NEXT:    (local $v i32)
  ;; CHECK-NEXT:    (i32.div_u (local.tee $v (i32.wrap_i64 (i64.mul (local.get $x) (local.get $x)))) (local.get $v)))
  (func $wrapped_twice (export "wrapped_twice") (param $x i64) (result i32)
    (local $v i64)
    (local.set $v (i64.mul (local.get $x) (local.get $x)))
    (i32.div_u (i32.wrap_i64 (local.get $v)) (i32.wrap_i64 (local.get $v))))

  ;; A reader of all 64 bits gets them back.
  ;; CHECK-LABEL: (func $flag_in_i64 (export "flag_in_i64") (param $x i32) (result i64)
  ;; CHECK-NEXT:    (local $flag i32)
  ;; CHECK-NEXT:    (if (local.tee $flag (i32.eqz (local.get $x)))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (return (i64.const 7))))
  ;; CHECK-NEXT:    (i64.extend_i32_u (local.get $flag)))
  (func $flag_in_i64 (export "flag_in_i64") (param $x i32) (result i64)
    (local $flag i64)
    (local.set $flag (i64.extend_i32_u (i32.eqz (local.get $x))))
    (if (i32.wrap_i64 (local.get $flag)) (then (return (i64.const 7))))
    (local.get $flag))

  ;; Left alone.
  ;; CHECK-LABEL: (func $high_half_read (export "high_half_read") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (local $v i64)
  ;; CHECK-NEXT:    (i64.store32
  ;; CHECK-NEXT:      (i32.wrap_i64 (local.tee $v (i64.mul (local.get $x) (local.get $x))))
  ;; CHECK-NEXT:      (local.get $v))
  ;; CHECK-NEXT:    (i32.store8 (i32.wrap_i64 (local.get $v)) (i32.const 0))
  ;; CHECK-NEXT:    (local.get $v))
  (func $high_half_read (export "high_half_read") (param $x i64) (result i64)
    (local $v i64)
    (local.set $v (i64.mul (local.get $x) (local.get $x)))
    (i32.store (i32.wrap_i64 (local.get $v)) (i32.wrap_i64 (local.get $v)))
    (i32.store8 (i32.wrap_i64 (local.get $v)) (i32.const 0))
    (local.get $v))

  ;; Left alone.
  ;; CHECK-LABEL: (func $parameter (export "parameter") (param $x i64) (result i32)
  ;; CHECK-NEXT:    (i32.div_u (i32.wrap_i64 (local.get $x)) (i32.wrap_i64 (local.get $x))))
  (func $parameter (export "parameter") (param $x i64) (result i32)
    (i32.div_u (i32.wrap_i64 (local.get $x)) (i32.wrap_i64 (local.get $x)))))

(assert_return (invoke "load_sign" (i32.const 0)) (i32.const -128))
(assert_return (invoke "both_signs" (i32.const 0)) (i32.const 0))
(assert_return (invoke "masked_twice" (i32.const 33)) (i32.const 1))
(assert_trap (invoke "masked_twice" (i32.const 32)) "integer divide by zero")
(assert_return (invoke "wrapped_twice" (i64.const 3)) (i32.const 1))
(assert_trap (invoke "wrapped_twice" (i64.const 0x10000)) "integer divide by zero")
(assert_return (invoke "flag_in_i64" (i32.const 0)) (i64.const 7))
(assert_return (invoke "flag_in_i64" (i32.const 1)) (i64.const 0))
(assert_return (invoke "high_half_read" (i64.const 0x10000)) (i64.const 4294967296))
(assert_return (invoke "parameter" (i64.const 3)) (i32.const 1))
