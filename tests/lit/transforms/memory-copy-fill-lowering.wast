;; RUN: wopt %s --llvm-memory-copy-fill-lowering -S -o - \
;; RUN:   | FileCheck %s --implicit-check-not=memory.copy --implicit-check-not=memory.fill
;; RUN: wopt-wast %s && wopt-wast --llvm-memory-copy-fill-lowering %s
;; RUN: wopt-wast --llvm-memory-copy-fill-lowering -O3 %s
;; CHECK: (call 3 (local.get 0) (local.get 1) (local.get 2))
;; CHECK: (call 4 (local.get 0) (local.get 1) (local.get 2))
;;
;; The rest of bulk memory has no lowering, and is an error rather than left in.
;; RUN: refuse() { echo "(module $1)" | not wopt - --llvm-memory-copy-fill-lowering 2>&1 | grep "$2"; }
;; RUN: refuse '(data "x")' 'has a passive data segment'
;; RUN: refuse '(func) (elem func 0)' 'has a passive element segment'
;; RUN: refuse '(table 1 funcref) (func i32.const 0 i32.const 0 i32.const 0 table.copy)' 'has table.copy'
;; RUN: refuse '(memory i64 1) (func i64.const 0 i32.const 0 i64.const 0 memory.fill)' 'a 64-bit one'
(module
  (memory 1)
  (data (i32.const 0) "\00\01\02\03\04\05\06\07\08\09\0a\0b\0c\0d\0e\0f")
  (func (export "copy") (param i32 i32 i32)
    (memory.copy (local.get 0) (local.get 1) (local.get 2)))
  (func (export "fill") (param i32 i32 i32)
    (memory.fill (local.get 0) (local.get 1) (local.get 2)))
  (func (export "words") (param i32) (result i64 i64)
    (i64.load (local.get 0))
    (i64.load offset=8 (local.get 0))))

;; Ranges that overlap, in both directions, of a word and some bytes.
(invoke "copy" (i32.const 2) (i32.const 1) (i32.const 11))
(assert_return (invoke "words" (i32.const 0)) (i64.const 0x0605040302010100) (i64.const 0x0f0e0d0b0a090807))
(invoke "copy" (i32.const 1) (i32.const 3) (i32.const 11))
(assert_return (invoke "words" (i32.const 0)) (i64.const 0x0807060504030200) (i64.const 0x0f0e0d0b0d0b0a09))

(invoke "fill" (i32.const 33) (i32.const 0x1ab) (i32.const 10))
(assert_return (invoke "words" (i32.const 32)) (i64.const 0xababababababab00) (i64.const 0xababab))

;; Out of bounds, nothing is written. An empty range may stand at the very end, but not past it.
(assert_trap (invoke "fill" (i32.const 65520) (i32.const 1) (i32.const 17)) "out of bounds")
(assert_trap (invoke "copy" (i32.const 65520) (i32.const 0) (i32.const 17)) "out of bounds")
(assert_return (invoke "words" (i32.const 65520)) (i64.const 0) (i64.const 0))
(assert_trap (invoke "copy" (i32.const 32) (i32.const 65520) (i32.const 17)) "out of bounds")
(assert_return (invoke "words" (i32.const 32)) (i64.const 0xababababababab00) (i64.const 0xababab))
(assert_trap (invoke "fill" (i32.const 8) (i32.const 1) (i32.const -4)) "out of bounds")
(assert_return (invoke "copy" (i32.const 65536) (i32.const 65536) (i32.const 0)))
(assert_trap (invoke "fill" (i32.const 65537) (i32.const 0) (i32.const 0)) "out of bounds")
