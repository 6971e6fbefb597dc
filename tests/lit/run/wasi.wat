;; RUN: echo input | env -i NAME=value $(command -v wopt-run) %s one --two > %t 2> %t.err || test $? = 42
;; RUN: tr '\0' '\n' < %t | FileCheck %s --match-full-lines
;; RUN: grep -x input %t.err
;; CHECK:      {{.*}}wasi.wat
;; CHECK-NEXT: one
;; CHECK-NEXT: --two
;; CHECK-NEXT: NAME=value
(module
  (type $two (func (param i32 i32) (result i32)))
  (type $four (func (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "args_sizes_get" (func $args_sizes (type $two)))
  (import "wasi_snapshot_preview1" "args_get" (func $args (type $two)))
  (import "wasi_snapshot_preview1" "environ_sizes_get" (func $environ_sizes (type $two)))
  (import "wasi_snapshot_preview1" "environ_get" (func $environ (type $two)))
  (import "wasi_snapshot_preview1" "fd_read" (func $read (type $four)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (type $four)))
  (import "wasi_snapshot_preview1" "fd_fdstat_get" (func $stat (type $two)))
  (import "wasi_snapshot_preview1" "fd_prestat_get" (func $prestat (type $two)))
  (import "wasi_snapshot_preview1" "fd_close" (func $close (param i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_seek" (func $seek (param i32 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "clock_res_get" (func $resolution (type $two)))
  (import "wasi_snapshot_preview1" "clock_time_get" (func $time (param i32 i64 i32) (result i32)))
  (import "wasi_snapshot_preview1" "random_get" (func $random (type $two)))
  (import "wasi_snapshot_preview1" "sched_yield" (func $other (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)
  ;; At 0, a buffer: its address, and a size that the calls fill in.
  (data (i32.const 0) "\00\04\00\00")

  (func $expect (param i32 i32) (if (i32.ne (local.get 0) (local.get 1)) (then (unreachable))))
  (func $succeed (param i32) (call $expect (local.get 0) (i32.const 0)))
  (func $print (param i32)
    (call $succeed (call $write (local.get 0) (i32.const 0) (i32.const 1) (i32.const 8))))

  (func (export "_start")
    (call $succeed (call $args_sizes (i32.const 8) (i32.const 4)))
    (call $expect (i32.load (i32.const 8)) (i32.const 3))
    (call $succeed (call $args (i32.const 64) (i32.const 1024)))
    (call $expect (i32.load (i32.load (i32.const 68))) (i32.const 0x656e6f))
    (call $print (i32.const 1))
    (call $succeed (call $environ_sizes (i32.const 8) (i32.const 4)))
    (call $succeed (call $environ (i32.const 64) (i32.const 1024)))
    (call $print (i32.const 1))
    (call $succeed (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 4)))
    (call $print (i32.const 2))

    (call $succeed (call $time (i32.const 0) (i64.const 0) (i32.const 16)))
    (call $expect (i64.gt_u (i64.load (i32.const 16)) (i64.const 1_000_000_000_000_000_000)) (i32.const 1))
    (call $succeed (call $time (i32.const 1) (i64.const 0) (i32.const 16)))
    (call $succeed (call $random (i32.const 4096) (i32.const 1000)))
    (call $succeed (i64.eqz (i64.load (i32.const 5088))))
    (call $succeed (call $stat (i32.const 1) (i32.const 16)))

    (call $expect (call $resolution (i32.const 9) (i32.const 16)) (i32.const 28))
    (call $expect (call $random (i32.const 65535) (i32.const 2)) (i32.const 21))
    (call $expect (call $write (i32.const 1) (i32.const 0) (i32.const -1) (i32.const 8)) (i32.const 21))
    (call $expect (call $write (i32.const 3) (i32.const 0) (i32.const 1) (i32.const 8)) (i32.const 8))
    (call $expect (call $prestat (i32.const 3) (i32.const 16)) (i32.const 8))
    (call $expect (call $close (i32.const 3)) (i32.const 8))
    (call $expect (call $seek (i32.const 1) (i64.const 0) (i32.const 0) (i32.const 16)) (i32.const 70))
    (call $expect (call $other) (i32.const 52))
    (call $exit (i32.const 42))))
