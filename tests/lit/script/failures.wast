;; RUN: not wopt-wast %s > %t && FileCheck %s < %t
(invoke "id")
;; CHECK: failures.wast:[[#@LINE-1]]: there is no current module instance
(module
  (type $s (struct))
  (func (export "id") (param i32) (result i32) (local.get 0))
  (func (export "f32") (param f32) (result f32) (local.get 0))
  (func (export "v128") (param v128) (result v128) (local.get 0))
  (func (export "extern") (param externref) (result externref) (local.get 0))
  (func (export "non-null") (param (ref extern)))
  (func (export "struct") (result anyref) (struct.new $s))
  (func (export "trap") (unreachable)))
(assert_return (invoke "id" (i32.const 1)) (i32.const 2))
;; CHECK: failures.wast:[[#@LINE-1]]: expected (i32.const 2), got (i32.const 1)
(assert_return (invoke "id" (i32.const 1)) (i64.const 1))
;; CHECK: failures.wast:[[#@LINE-1]]: expected (i64.const 1), got (i32.const 1)
(assert_return (invoke "id" (i32.const 1)))
;; CHECK: failures.wast:[[#@LINE-1]]: expected nothing, got (i32.const 1)
(assert_return (invoke "non-null" (ref.extern 1)) (i32.const 0))
;; CHECK: failures.wast:[[#@LINE-1]]: expected (i32.const 0), got nothing
(assert_return (invoke "id" (i32.const 0)) (ref.null))
;; CHECK: failures.wast:[[#@LINE-1]]: expected (ref.null), got
(assert_return (invoke "id" (i32.const 1)) (either (i32.const 2) (i32.const 3)))
;; CHECK: failures.wast:[[#@LINE-1]]: expected (either (i32.const 2) (i32.const 3)), got
(assert_return (invoke "f32" (f32.const -0)) (f32.const 0))
;; CHECK: failures.wast:[[#@LINE-1]]: expected (f32.const 0), got
(assert_return (invoke "f32" (f32.const nan:0x400001)) (f32.const nan:canonical))
;; CHECK: failures.wast:[[#@LINE-1]]: expected (f32.const nan:canonical), got
(assert_return_arithmetic_nan (invoke "f32" (f32.const nan:0x1)))
;; CHECK: failures.wast:[[#@LINE-1]]: expected an arithmetic NaN, got
(assert_return_canonical_nan (invoke "id" (i32.const 0x7fc00000)))
;; CHECK: failures.wast:[[#@LINE-1]]: expected a canonical NaN, got
(assert_return (invoke "v128" (v128.const i64x2 0 1)) (v128.const i64x2 0 2))
;; CHECK: failures.wast:[[#@LINE-1]]: expected (v128.const i64x2 0 2), got
(assert_return (invoke "extern" (ref.extern 1)) (ref.extern 2))
;; CHECK: failures.wast:[[#@LINE-1]]: expected (ref.extern 2), got
(assert_return (invoke "extern" (ref.null extern)) (ref.extern))
;; CHECK: failures.wast:[[#@LINE-1]]: expected (ref.extern), got
(assert_return (invoke "struct") (ref.array))
;; CHECK: failures.wast:[[#@LINE-1]]: expected (ref.array), got
(assert_return (invoke "struct") (ref.thing))
;; CHECK: failures.wast:[[#@LINE-1]]:[[#]]: expected a result, found `(ref.thing`
(invoke "id" (f32.const 1))
;; CHECK: failures.wast:[[#@LINE-1]]: argument 1 has the wrong type
(invoke "non-null" (ref.null extern))
;; CHECK: failures.wast:[[#@LINE-1]]: argument 1 has the wrong type
(invoke "id")
;; CHECK: failures.wast:[[#@LINE-1]]: wrong number of arguments: the function takes 1
(invoke "f32" (f32.const nan:canonical))
;; CHECK: failures.wast:[[#@LINE-1]]:[[#]]: expected a float, found `nan:canonical`
(get "id")
;; CHECK: failures.wast:[[#@LINE-1]]: the module exports no global "id"
(invoke "new\nline")
;; CHECK: failures.wast:[[#@LINE-1]]: the module exports no function "new\0aline"
(invoke $other "id")
;; CHECK: failures.wast:[[#@LINE-1]]: there is no module instance `$other`
(invoke "trap")
;; CHECK: failures.wast:[[#@LINE-1]]: the action trapped (unreachable
(assert_trap (invoke "id" (i32.const 1)) "")
;; CHECK: failures.wast:[[#@LINE-1]]: the action returned; expected: trapped
(assert_exhaustion (invoke "trap") "")
;; CHECK: failures.wast:[[#@LINE-1]]: the action trapped
(assert_trap (module) "")
;; CHECK: failures.wast:[[#@LINE-1]]: instantiation returned; expected: trapped
(assert_invalid (module) "")
;; CHECK: failures.wast:[[#@LINE-1]]: the module is valid; expected: invalid
(assert_invalid (module (func nope)) "")
;; CHECK: failures.wast:[[#@LINE-1]]: the module is malformed ({{.*}}); expected: invalid
(assert_malformed (module (func drop)) "")
;; CHECK: failures.wast:[[#@LINE-1]]: the module is invalid ({{.*}}); expected: malformed
(assert_invalid (invoke "id") "")
;; CHECK: failures.wast:[[#@LINE-1]]:[[#]]: expected `(module`, found `(invoke`
(assert_return (module))
;; CHECK: failures.wast:[[#@LINE-1]]:[[#]]: expected `(invoke` or `(get`, found `(module`
(assert_nothing)
;; CHECK: failures.wast:[[#@LINE-1]]:[[#]]: expected a command, found `(assert_nothing`
(wait $nobody)
;; CHECK: failures.wast:[[#@LINE-1]]: there is no thread `$nobody`

;; After a module has failed, nothing runs on the one before it.
(module (import "nobody" "f" (func)))
;; CHECK: failures.wast:[[#@LINE-1]]: instantiation
(assert_return (invoke "id" (i32.const 1)) (i32.const 1))
;; CHECK: failures.wast:[[#@LINE-1]]: there is no current module instance

;; CHECK: 0 passed, 36 failed
