;; A frequency counts runs for each call of the function, so inlining multiplies it by the call's.
;; RUN: wopt %s --inlining -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --inlining %s && wopt-wast -O3 %s
(module
  (import "spectest" "print" (func $print))
  (@metadata.code.inline "\7f")
  (func $leaf
    (@metadata.code.instr_freq (freq 4)) (call $print)
    (@metadata.code.instr_freq (never_opt)) (call $print)
    (@metadata.code.instr_freq (always_opt)) (call $print))

  ;; CHECK-LABEL: (func $often
  ;; CHECK:         "\25") (call $print)
  ;; CHECK-NEXT:    "\00") (call $print)
  ;; CHECK-NEXT:    "\7f") (call $print)
  (@metadata.code.inline "\7f")
  (func $often (export "often") (@metadata.code.instr_freq (freq 8)) (call $leaf))

  ;; Each copy has its own call's.
  ;; CHECK-LABEL: (func $twice
  ;; CHECK:         "\1e") (call $print)
  ;; CHECK:         "\23") (call $print)
  (func $twice (export "twice")
    (@metadata.code.instr_freq (freq 0.0625)) (call $leaf)
    (@metadata.code.instr_freq (freq 2)) (call $leaf))

  ;; CHECK-LABEL: (func $nested
  ;; CHECK:         "\24") (call $print)
  (func $nested (export "nested") (@metadata.code.instr_freq (freq 0.5)) (call $often))

  ;; The product stops at the largest count.
  ;; CHECK-LABEL: (func $most
  ;; CHECK:         "\40") (call $print)
  (func $most (export "most") (@metadata.code.instr_freq "\3f") (call $leaf))

  ;; CHECK-LABEL: (func $uncounted
  ;; CHECK:         "\22") (call $print)
  ;; CHECK:         "\22") (call $print)
  (func $uncounted (export "uncounted")
    (call $leaf)
    (@metadata.code.instr_freq (always_opt)) (call $leaf)))
(assert_return (invoke "nested"))
