;; RUN: wopt %s --inlining -S -o - | FileCheck %s --check-prefixes=CHECK,O2
;; RUN: wopt %s --optimize-level=3 --inlining -S -o - | FileCheck %s --check-prefixes=CHECK,O3
;; RUN: wopt %s --shrink-level=1 --inlining -S -o - | FileCheck %s --check-prefix=LEFT
;; RUN: wopt %s --no-inline='mi*' --inlining -S -o - | FileCheck %s --check-prefix=LEFT
;; RUN: wopt-wast %s && wopt-wast --inlining %s && wopt-wast -O3 %s && wopt-wast -Oz %s
;; LEFT-COUNT-5: (call $mix
(module
  (func $mix (export "mix") (param $x i32) (result i32)
    (i32.xor (i32.mul (local.get $x) (i32.const 1000)) (i32.const 3)))
  (func $one (result i32) (i32.const 1))

  ;; CHECK-LABEL: (func $always
  ;; CHECK-NOT:     (call
  (func $always (export "always") (result i32)
    (@metadata.code.inline "\7f") (call $mix (i32.const 1)))
  ;; CHECK-LABEL: (func $never
  ;; CHECK:         (call $one)
  (func $never (export "never") (result i32) (@metadata.code.inline "\00") (call $one))
  ;; CHECK-LABEL: (func $often
  ;; CHECK-NOT:     (call
  (func $often (export "often") (param $x i32) (result i32)
    (@metadata.code.instr_freq (freq 64)) (call $mix (local.get $x)))
  ;; A hint counts for more than the loop.
  ;; CHECK-LABEL: (func $seldom
  ;; CHECK:         (call $mix
  (func $seldom (export "seldom") (param $x i32) (result i32)
    (loop $again
      (local.set $x (@metadata.code.instr_freq (freq 0.25)) (call $mix (local.get $x)))
      (br_if $again (i32.lt_u (local.get $x) (i32.const 2000))))
    (local.get $x))
  ;; CHECK-LABEL: (func $in_loop
  ;; O2:            (call $mix
  ;; O3-NOT:        (call
  (func $in_loop (export "in_loop") (param $x i32) (result i32)
    (loop $again
      (local.set $x (call $mix (local.get $x)))
      (br_if $again (i32.lt_u (local.get $x) (i32.const 2000))))
    (local.get $x))
  ;; CHECK-LABEL: (func $once
  ;; CHECK:         (call $mix
  (func $once (export "once") (param $x i32) (result i32) (call $mix (local.get $x))))
(assert_return (invoke "always") (i32.const 1003))
(assert_return (invoke "never") (i32.const 1))
(assert_return (invoke "often" (i32.const 2)) (i32.const 2003))
(assert_return (invoke "seldom" (i32.const 1)) (i32.const 1003003))
(assert_return (invoke "in_loop" (i32.const 1)) (i32.const 1003003))
