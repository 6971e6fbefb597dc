;; Hints stay with their code when a pass gives it another node or another function.
;; RUN: wopt --merge-functions --simplify-branches -S %s -o - | FileCheck %s
;; RUN: wopt -O3 -S %s -o - | FileCheck %s --check-prefix=GUARD
;; RUN: wopt-wast --merge-functions --simplify-branches %s && wopt-wast -O3 %s
(module
  (type $get (func (result i32)))
  (table 3 funcref)
  (elem (i32.const 0) $one $twin $two)
  ;; CHECK: (@binaryen.js.called "") (func $one
  (func $one (result i32) (i32.const 1))
  (@binaryen.js.called "") (func $twin (result i32) (i32.const 1))
  (func $two (result i32) (i32.const 2))

  ;; Neither twin is dominant alone.
  ;; CHECK: (@metadata.code.call_targets (target $one 0.75) (target $two 0.25)) (call_indirect
  ;; GUARD-LABEL: (func $pick
  ;; GUARD-DAG:     (if (result i32)
  ;; GUARD-DAG:     (i32.const 1)
  ;; GUARD-DAG:     (call_indirect
  ;; GUARD-LABEL: (func $count
  (func $pick (export "pick") (param $x i32) (result i32)
    (@metadata.code.call_targets (target $twin 0.5) (target $two 0.25) (target $one 0.25))
    (call_indirect (type $get) (local.get $x)))

  ;; The block sinks into the loop, and becomes an `if` there.
  ;; CHECK:      (@metadata.code.instr_freq "\26") (loop
  ;; CHECK-NEXT:   (@metadata.code.branch_hint "\01") (if
  (func $count (export "count") (param $x i32) (result i32)
    (block $done
      (@metadata.code.instr_freq (freq 64))
      (loop $again
        (@metadata.code.branch_hint "\00") (br_if $done (i32.gt_u (local.get $x) (i32.const 63)))
        (local.set $x (i32.add (local.get $x) (i32.const 1)))
        (br $again)))
    (local.get $x)))
(assert_return (invoke "pick" (i32.const 1)) (i32.const 1))
(assert_return (invoke "pick" (i32.const 2)) (i32.const 2))
(assert_return (invoke "count" (i32.const 0)) (i32.const 64))
