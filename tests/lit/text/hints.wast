;; RUN: wopt %s -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --roundtrip %s
(module
  (import "spectest" "print" (func))
  (table funcref (elem $once $hot))

  ;; CHECK:      @metadata.code.compilation_priority "\01\7f")
  ;; CHECK-SAME: (func $once
  (func $once (result i32)
    (@metadata.code.compilation_priority (priority 1) (run_once))
    (i32.const 1))

  ;; CHECK:      @metadata.code.compilation_priority "\02\ac\02")
  ;; CHECK-SAME: @metadata.code.inline "\7f")
  ;; CHECK-SAME: (func $hot
  (@metadata.code.inline "\7f")
  (@metadata.code.compilation_priority (compilation 2) (optimization 300))
  (func $hot (result i32) (i32.const 2))

  ;; A hint before a folded instruction is for that instruction, not for its first operand.
  ;; CHECK:      @metadata.code.branch_hint "\01") (if
  ;; CHECK:      @metadata.code.instr_freq "\23")
  ;; CHECK-SAME: (@metadata.code.call_targets (target $hot 0.73) (target $once 0.07))
  ;; CHECK-SAME: (call_indirect
  ;; CHECK:      @metadata.code.instr_freq "\00") (call $once
  ;; CHECK:      @metadata.code.instr_freq "\7f") (call $hot
  ;; CHECK:      @metadata.code.instr_freq "\01") (loop
  (func (export "run") (param i32) (result i32)
    (@metadata.code.branch_hint "\01")
    (if (local.get 0)
      (then
        (return
          (@metadata.code.instr_freq (freq 15.9))
          (@metadata.code.call_targets (target $hot 0.73) (target $once 0.07))
          (call_indirect (result i32) (local.get 0)))))
    (@metadata.code.instr_freq (never_opt)) call $once
    (@metadata.code.instr_freq (always_opt)) call $hot
    i32.add
    (@metadata.code.instr_freq (freq 0)) loop end))

(assert_return (invoke "run" (i32.const 1)) (i32.const 2))
(assert_return (invoke "run" (i32.const 0)) (i32.const 3))
