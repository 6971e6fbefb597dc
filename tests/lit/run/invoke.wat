;; RUN: wopt-run %s --invoke echo -5 0xffffffffffffffff 0.1 -nan null | FileCheck %s
;; CHECK:      i32.const -5
;; CHECK-NEXT: i64.const -1
;; CHECK-NEXT: f32.const 0.100000001
;; CHECK-NEXT: f64.const -nan:0x8000000000000
;; CHECK-NEXT: ref.null
;; CHECK-NEXT: ref.i31 3
;; CHECK-NEXT: v128.const i64x2 0x0000000000000001 0x0000000000000002

;; RUN: wopt %s -o %t.wasm && wopt-run %t.wasm --invoke divide 4 | grep -x 'i32.const 25'
;; RUN: wopt-run %s --invoke divide 0 2> %t.log || test $? = 134
;; RUN: not wopt-run %s --invoke divide 4294967296 2>> %t.log
;; RUN: not wopt-run %s --invoke divide one 2>> %t.log
;; RUN: not wopt-run %s --invoke divide 2>> %t.log
;; RUN: not wopt-run %s --invoke 2>> %t.log
;; RUN: not wopt-run %s 2>> %t.log
;; RUN: not wopt-run 2>> %t.log
;; RUN: echo '(module (import "env" "f" (func)))' | not wopt-run - 2>> %t.log
;; RUN: echo '(module (fun))' | not wopt-run - 2>> %t.log
;; RUN: echo '(module (func (result i32)))' | not wopt-run - 2>> %t.log
;; RUN: FileCheck %s --check-prefix=ERROR < %t.log
;; ERROR: trapped: integer divide by zero
;; ERROR: the argument '4294967296' is out of range
;; ERROR: the argument 'one' does not fit
;; ERROR: 'divide' has 1 parameters, and got 0 arguments
;; ERROR: --invoke needs the name of an export
;; ERROR: no function is exported as '_start'
;; ERROR: usage: wopt-run
;; ERROR: unknown import "env" "f"
;; ERROR: -:1:9:
;; ERROR: -:1:{{.*}}function 0
(module
  (global $dividend (mut i32) (i32.const 0))
  (func (export "_initialize") (global.set $dividend (i32.const 100)))
  (func (export "divide") (param i32) (result i32) (i32.div_u (global.get $dividend) (local.get 0)))
  (func (export "echo") (param i32 i64 f32 f64 externref)
    (result i32 i64 f32 f64 externref anyref v128)
    (local.get 0) (local.get 1) (local.get 2) (local.get 3) (local.get 4)
    (ref.i31 (i32.const 3)) (v128.const i64x2 1 2)))
