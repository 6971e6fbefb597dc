;; A loop that polls shared memory with a plain load sees what another thread stores.
;; RUN: wopt %s --value-numbering -S -o - | FileCheck %s
;; RUN: wopt-wast --value-numbering %s && wopt-wast -O3 %s
(module $shared
  (memory 1 1 shared)
  ;; CHECK-LABEL: (func $poll
  ;; CHECK:         (loop $again
  ;; CHECK-NEXT:      (br_if $again (i32.eqz (i32.load (local.get $flag))))
  (func $poll (export "poll") (param $flag i32)
    (i32.atomic.store (i32.const 0) (i32.const 1))
    (if (i32.eqz (i32.load (local.get $flag)))
      (then
        (loop $again
          (br_if $again (i32.eqz (i32.load (local.get $flag))))))))

  ;; Within one turn, a load is still made only once.
  ;; CHECK-LABEL: (func $twice
  ;; CHECK:         (i32.load
  ;; CHECK-NOT:     (i32.load
  ;; CHECK-LABEL: (func $release
  (func $twice (export "twice") (param $flag i32) (local $seen i32)
    (loop $again
      (local.set $seen (i32.load (local.get $flag)))
      (br_if $again (i32.lt_u (local.get $seen) (i32.load (local.get $flag))))))

  (func $release (export "release") (param $flag i32) (local $turns i32)
    (loop $wait (br_if $wait (i32.eqz (i32.atomic.load (i32.const 0)))))
    (loop $delay
      (local.set $turns (i32.atomic.rmw.add (i32.const 4) (i32.const 1)))
      (br_if $delay (i32.lt_u (local.get $turns) (i32.const 10000))))
    (i32.atomic.store (local.get $flag) (i32.const 1))))
(thread $poller (shared (module $shared)) (assert_return (invoke $shared "poll" (i32.const 8))))
(thread $releaser (shared (module $shared)) (invoke $shared "release" (i32.const 8)))
(wait $poller)
(wait $releaser)
