;; Each function changes only under its flag, and calls that keep the promise give the same results.
;; RUN: wopt %s --peephole --low-memory-unused --traps-never-happen --fast-math -S -o - | FileCheck %s
;; RUN: wopt %s --peephole -S -o %t.plain && wopt %s -S -o %t.none && diff %t.plain %t.none
;; RUN: wopt-wast --peephole --low-memory-unused --traps-never-happen --fast-math %s
(module
  (memory 1)
  (data (i32.const 2048) "\01\02\03\04\05\06\07\08")

  ;; CHECK-LABEL: (func $low_sum (export "low_sum") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (i32.load8_u offset=1023 (local.get $p)))
  (func $low_sum (export "low_sum") (param $p i32) (result i32)
    (i32.load8_u offset=1000 (i32.add (local.get $p) (i32.const 23))))

  ;; Left alone: this one may wrap to 1024, which is in use.
  ;; CHECK-LABEL: (func $high_sum (export "high_sum") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (i32.load8_u offset=1000 (i32.add (local.get $p) (i32.const 25))))
  (func $high_sum (export "high_sum") (param $p i32) (result i32)
    (i32.load8_u offset=1000 (i32.add (local.get $p) (i32.const 25))))

  ;; CHECK-LABEL: (func $narrow (export "narrow") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (i32.load16_u (local.get $p)))
  (func $narrow (export "narrow") (param $p i32) (result i32)
    (i32.and (i32.load (local.get $p)) (i32.const 0xffff)))

  ;; CHECK-LABEL: (func $empty_fill (export "empty_fill") (param $p i32) (result i32)
  ;; CHECK-NEXT:    (i32.const 4096))
  (func $empty_fill (export "empty_fill") (param $p i32) (result i32)
    (memory.fill (local.tee $p (i32.const 4096)) (i32.const 1) (i32.const 0))
    (local.get $p))

  ;; CHECK-LABEL: (func $neutral (export "neutral") (param $x f64) (result f64)
  ;; CHECK-NEXT:    (f64.neg (local.get $x)))
  (func $neutral (export "neutral") (param $x f64) (result f64)
    (f64.mul (f64.sub (local.get $x) (f64.const 0)) (f64.const -1))))

(assert_return (invoke "low_sum" (i32.const 1026)) (i32.const 2))
(assert_return (invoke "high_sum" (i32.const -1)) (i32.const 0))
(assert_return (invoke "narrow" (i32.const 2048)) (i32.const 0x201))
(assert_return (invoke "empty_fill" (i32.const 0)) (i32.const 4096))
(assert_return (invoke "neutral" (f64.const -0)) (f64.const 0))
