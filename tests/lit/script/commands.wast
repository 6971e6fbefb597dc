;; RUN: wopt-wast %s | FileCheck %s
;; RUN: wopt-wast --roundtrip %s | FileCheck %s
;; RUN: wopt-wast -O2 %s | FileCheck %s
(module definition $Counter
  (global $count (export "count") (mut i32) (i32.const 0))
  (func (export "bump") (global.set $count (i32.add (global.get $count) (i32.const 1)))))
(module instance $a $Counter)
(module instance $b $Counter)
(invoke $a "bump")
(get $a "count")
(assert_return (get $a "count") (i32.const 1))
(assert_return (get "count") (i32.const 0))

(register "a" $a)
(module
  (import "a" "count" (global $count (mut i32)))
  (import "spectest" "global_i32" (global $offset i32))
  (import "spectest" "print_i32" (func $print (param i32)))
  (import "spectest" "table" (table 10 20 funcref))
  (import "spectest" "memory" (memory 1 2))
  (tag $e)
  (func (export "print") (call $print (i32.add (global.get $count) (global.get $offset))))
  (func (export "trap") (unreachable))
  (func (export "throw") (throw $e))
  (func $recurse (export "recurse") (call $recurse) (call $print (i32.const 0))))
;; CHECK: i32.const 667
(assert_return (invoke "print"))
(assert_trap (invoke "trap") "unreachable")
(assert_exception (invoke "throw"))
(assert_exhaustion (invoke "recurse") "call stack exhausted")

(assert_trap (module (func $start (unreachable)) (start $start)) "unreachable")
(assert_unlinkable (module (import "nobody" "unused" (func))) "unknown import")
(assert_malformed (module binary "\00asm") "unexpected end")
(assert_malformed (module quote "(func") "unexpected end")
(assert_invalid (module (func (result i32))) "type mismatch")
(assert_malformed_custom (module quote "(@custom)") "missing name")
(assert_invalid_custom (module (func (@metadata.code.branch_hint "\00") nop)) "target")
(module binary "\00asm" "\01\00\00\00")

(module
  (type $s (struct))
  (func (export "f32") (param f32) (result f32) (local.get 0))
  (func (export "f64") (param f64) (result f64) (local.get 0))
  (func (export "v128") (param v128) (result v128) (local.get 0))
  (func (export "extern") (param externref) (result externref) (local.get 0))
  (func (export "any") (param anyref) (result anyref) (local.get 0))
  (func $objects (export "objects") (result anyref anyref funcref (ref null $s))
    (struct.new $s) (ref.i31 (i32.const 1)) (ref.func $objects) (ref.null $s)))
(assert_return (invoke "f32" (f32.const -nan)) (f32.const nan:canonical))
(assert_return (invoke "f64" (f64.const nan:0x8000000000001)) (f64.const nan:arithmetic))
(assert_return_canonical_nan (invoke "f64" (f64.const nan)))
(assert_return_arithmetic_nan (invoke "f32" (f32.const nan:0x400001)))
(assert_return (invoke "v128" (v128.const f32x4 1 nan -nan:0x7fffff 4))
  (v128.const f32x4 1 nan:canonical nan:arithmetic 4))
(assert_return (invoke "f32" (f32.const 2)) (either (f32.const 1) (either (f32.const 2))))
(assert_return (invoke "extern" (ref.extern 3)) (ref.extern 3))
(assert_return (invoke "extern" (ref.extern 3)) (ref.extern))
(assert_return (invoke "extern" (ref.null extern)) (ref.null))
(assert_return (invoke "any" (ref.host 4)) (ref.host 4))
(assert_return (invoke "objects") (ref.struct) (ref.eq) (ref.func) (ref.null $s))

;; CHECK: 24 passed, 0 failed
