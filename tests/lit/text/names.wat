;; Identifiers and @name of all twelve kinds survive the binary format.
;; RUN: wopt %s -g -o %t.wasm && wopt %t.wasm -S -o - | FileCheck %s
;; CHECK:     (module $whole
;; CHECK-DAG: (type $point (struct (field $x i32) (field i32) (field $z i32)))
;; CHECK-DAG: (import "m" "f" (func $imported (param $first i32)))
;; CHECK-DAG: (table $table
;; CHECK-DAG: (memory $memory
;; CHECK-DAG: (tag $tag
;; CHECK-DAG: (global $"two words"
;; CHECK-DAG: (elem $elem
;; CHECK-DAG: (data $data
;; CHECK-DAG: (func $annotated (param i32) (param $second i32)
;; CHECK-DAG: (local $third
;; CHECK-DAG: (block $inner
;; CHECK-DAG: (if $outer
(module $whole
  (type $point (struct (field $x i32) (field i32) (field (@name "z") i32)))
  (import "m" "f" (func $imported (param $first i32)))
  (table $table 0 funcref)
  (memory $memory 0)
  (tag $tag)
  (global $"two words" i32 (i32.const 0))
  (elem $elem func)
  (data $data "")
  (func $id (@"name" "annotated") (param i32) (param $second i32) (local $third i32)
    (if $outer (block $inner (result i32) (local.get $third)) (then (call $imported (i32.const 0))))))
