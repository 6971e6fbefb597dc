;; RUN: wopt %s --llvm-nontrapping-fptoint-lowering -S -o - | FileCheck %s --implicit-check-not=trunc_sat
;; RUN: wopt-wast %s && wopt-wast --llvm-nontrapping-fptoint-lowering %s
;; RUN: wopt-wast --llvm-nontrapping-fptoint-lowering -O3 %s
;;
;; CHECK:      (export "i32_f32_s")
;; CHECK-NEXT:   (call 8 (local.get 0))
(module
  (func (export "i32_f32_s") (param f32) (result i32) (i32.trunc_sat_f32_s (local.get 0)))
  (func (export "i32_f32_u") (param f32) (result i32) (i32.trunc_sat_f32_u (local.get 0)))
  (func (export "i32_f64_s") (param f64) (result i32) (i32.trunc_sat_f64_s (local.get 0)))
  (func (export "i32_f64_u") (param f64) (result i32) (i32.trunc_sat_f64_u (local.get 0)))
  (func (export "i64_f32_s") (param f32) (result i64) (i64.trunc_sat_f32_s (local.get 0)))
  (func (export "i64_f32_u") (param f32) (result i64) (i64.trunc_sat_f32_u (local.get 0)))
  (func (export "i64_f64_s") (param f64) (result i64) (i64.trunc_sat_f64_s (local.get 0)))
  (func (export "i64_f64_u") (param f64) (result i64) (i64.trunc_sat_f64_u (local.get 0))))

(assert_return (invoke "i32_f32_s" (f32.const nan)) (i32.const 0x0))
(assert_return (invoke "i32_f32_s" (f32.const -inf)) (i32.const -0x80000000))
(assert_return (invoke "i32_f32_s" (f32.const -1.5)) (i32.const -0x1))
(assert_return (invoke "i32_f32_s" (f32.const 0x1.fffffep+30)) (i32.const 0x7fffff80))
(assert_return (invoke "i32_f32_s" (f32.const 0x1p+31)) (i32.const 0x7fffffff))
(assert_return (invoke "i32_f32_s" (f32.const -0x1p+31)) (i32.const -0x80000000))

(assert_return (invoke "i32_f32_u" (f32.const nan)) (i32.const 0x0))
(assert_return (invoke "i32_f32_u" (f32.const -inf)) (i32.const 0x0))
(assert_return (invoke "i32_f32_u" (f32.const -1.5)) (i32.const 0x0))
(assert_return (invoke "i32_f32_u" (f32.const 0x1.fffffep+31)) (i32.const 0xffffff00))
(assert_return (invoke "i32_f32_u" (f32.const 0x1p+32)) (i32.const 0xffffffff))

(assert_return (invoke "i32_f64_s" (f64.const nan)) (i32.const 0x0))
(assert_return (invoke "i32_f64_s" (f64.const -inf)) (i32.const -0x80000000))
(assert_return (invoke "i32_f64_s" (f64.const -1.5)) (i32.const -0x1))
(assert_return (invoke "i32_f64_s" (f64.const 0x1.fffffffffffffp+30)) (i32.const 0x7fffffff))
(assert_return (invoke "i32_f64_s" (f64.const 0x1p+31)) (i32.const 0x7fffffff))
(assert_return (invoke "i32_f64_s" (f64.const -0x1p+31)) (i32.const -0x80000000))

(assert_return (invoke "i32_f64_u" (f64.const nan)) (i32.const 0x0))
(assert_return (invoke "i32_f64_u" (f64.const -inf)) (i32.const 0x0))
(assert_return (invoke "i32_f64_u" (f64.const -1.5)) (i32.const 0x0))
(assert_return (invoke "i32_f64_u" (f64.const 0x1.fffffffffffffp+31)) (i32.const 0xffffffff))
(assert_return (invoke "i32_f64_u" (f64.const 0x1p+32)) (i32.const 0xffffffff))

(assert_return (invoke "i64_f32_s" (f32.const nan)) (i64.const 0x0))
(assert_return (invoke "i64_f32_s" (f32.const -inf)) (i64.const -0x8000000000000000))
(assert_return (invoke "i64_f32_s" (f32.const -1.5)) (i64.const -0x1))
(assert_return (invoke "i64_f32_s" (f32.const 0x1.fffffep+62)) (i64.const 0x7fffff8000000000))
(assert_return (invoke "i64_f32_s" (f32.const 0x1p+63)) (i64.const 0x7fffffffffffffff))
(assert_return (invoke "i64_f32_s" (f32.const -0x1p+63)) (i64.const -0x8000000000000000))

(assert_return (invoke "i64_f32_u" (f32.const nan)) (i64.const 0x0))
(assert_return (invoke "i64_f32_u" (f32.const -inf)) (i64.const 0x0))
(assert_return (invoke "i64_f32_u" (f32.const -1.5)) (i64.const 0x0))
(assert_return (invoke "i64_f32_u" (f32.const 0x1.fffffep+63)) (i64.const 0xffffff0000000000))
(assert_return (invoke "i64_f32_u" (f32.const 0x1p+64)) (i64.const 0xffffffffffffffff))

(assert_return (invoke "i64_f64_s" (f64.const nan)) (i64.const 0x0))
(assert_return (invoke "i64_f64_s" (f64.const -inf)) (i64.const -0x8000000000000000))
(assert_return (invoke "i64_f64_s" (f64.const -1.5)) (i64.const -0x1))
(assert_return (invoke "i64_f64_s" (f64.const 0x1.fffffffffffffp+62)) (i64.const 0x7ffffffffffffc00))
(assert_return (invoke "i64_f64_s" (f64.const 0x1p+63)) (i64.const 0x7fffffffffffffff))
(assert_return (invoke "i64_f64_s" (f64.const -0x1p+63)) (i64.const -0x8000000000000000))

(assert_return (invoke "i64_f64_u" (f64.const nan)) (i64.const 0x0))
(assert_return (invoke "i64_f64_u" (f64.const -inf)) (i64.const 0x0))
(assert_return (invoke "i64_f64_u" (f64.const -1.5)) (i64.const 0x0))
(assert_return (invoke "i64_f64_u" (f64.const 0x1.fffffffffffffp+63)) (i64.const 0xfffffffffffff800))
(assert_return (invoke "i64_f64_u" (f64.const 0x1p+64)) (i64.const 0xffffffffffffffff))
