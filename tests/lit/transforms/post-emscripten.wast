;; RUN: wopt %s --post-emscripten -S -o - | FileCheck %s --implicit-check-not=__
;; RUN: wopt-wast --post-emscripten %s
;; CHECK: (data {{.*}} "keep\00\00\00keep")
;; CHECK: (i32.const 2048))
;;
;; RUN: wopt %s --post-emscripten --pass-arg=post-emscripten-side-module -S -o - \
;; RUN:   | FileCheck %s --check-prefix=SIDE --implicit-check-not=__
;; SIDE: "__start_em_asm"
;; SIDE: "__stop_em_asm"
;; SIDE: "__em_js__alert"
;; SIDE: "keepasmkeep")
;; SIDE: "js")
(module
  (memory 1)
  (global (export "__start_em_asm") i32 (i32.const 1028))
  (global (export "__stop_em_asm") i32 (i32.const 1031))
  (global (export "__start_em_js") i32 (i32.const 2048))
  (global (export "__stop_em_js") i32 (i32.const 2050))
  (global (export "__start_em_lib_deps") i32 (i32.const 1035))
  (global (export "__stop_em_lib_deps") i32 (i32.const 1039))
  (global (export "__em_js__alert") i32 (i32.const 2048))
  (global (export "__em_lib_deps_a") i32 (i32.const 1035))
  (data (i32.const 1024) "keepasmkeepdeps")
  (data (i32.const 2048) "js")
  (func (export "load") (param i32) (result i64) (i64.load (local.get 0))))
(assert_return (invoke "load" (i32.const 1024)) (i64.const 0x6b0000007065656b))
(assert_return (invoke "load" (i32.const 1032)) (i64.const 0x706565))
(assert_return (invoke "load" (i32.const 2048)) (i64.const 0))

;; With threads the segments are passive, and must keep their length.
(module
  (memory 1)
  (global (export "__start_em_asm") i32 (i32.const 18))
  (global (export "__stop_em_asm") i32 (i32.const 20))
  (data "\01\02\03\04")
  (func $init (memory.init 0 (i32.const 16) (i32.const 0) (i32.const 4)))
  (start $init)
  (func (export "load") (result i32) (i32.load (i32.const 16))))
(assert_return (invoke "load") (i32.const 0x0201))

;; Position-independent code has its addresses relative to an imported base.
(module
  (import "spectest" "global_i32" (global $base i32))
  (memory 1)
  (global (export "__start_em_js") i32 (i32.const 1))
  (global (export "__stop_em_js") i32 (i32.const 3))
  (data (global.get $base) "\01\02\03\04")
  (func (export "load") (result i32) (i32.load (global.get $base))))
(assert_return (invoke "load") (i32.const 0x04000001))
