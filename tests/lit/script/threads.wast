;; The assertions hold however the threads take turns, and a seed always gives the same turns.
;; RUN: wopt-wast %s | FileCheck %s
;; RUN: wopt-wast --seed=7 %s > %t && wopt-wast --seed=7 %s | cmp - %t && FileCheck %s < %t
;; RUN: wopt-wast -O3 %s | FileCheck %s
(module $shared
  (import "spectest" "print_i32" (func $print (param i32)))
  (memory (export "memory") 1 1 shared)
  (func (export "count") (param $n i32)
    (loop $again
      (drop (i32.atomic.rmw.add (i32.const 4) (i32.const 1)))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (call $print (i32.atomic.load (i32.const 4))))
  (func (export "total") (result i32) (i32.atomic.load (i32.const 4)))
  (func (export "sleep") (result i32)
    (memory.atomic.wait32 (i32.const 0) (i32.const 0) (i64.const -1)))
  (func (export "wake")
    (loop $again (br_if $again (i32.eqz (memory.atomic.notify (i32.const 0) (i32.const 1)))))))
(register "shared")

(thread $sleeper (shared (module $shared))
  (assert_return (invoke $shared "sleep") (i32.const 0))
  (invoke $shared "count" (i32.const 1000)))
(thread $waker (shared (module $shared))
  (thread $helper (shared (module $shared)) (invoke $shared "count" (i32.const 2000)))
  (invoke $shared "wake")
  (wait $helper))
;; A thread does not see what its parent registered.
(thread $stranger
  (assert_unlinkable (module (import "shared" "memory" (memory 1 1 shared))) "unknown import"))
(wait $sleeper)
(wait $waker)
(wait $stranger)
(assert_return (invoke "total") (i32.const 3000))

;; CHECK: 3 passed, 0 failed
