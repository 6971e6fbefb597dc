;; RUN: wopt %s --fold-offsets -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --fold-offsets %s
;; RUN: wopt-wast -Oz %s
(module
  (memory 1)
  (data (i32.const 0) "\01\02\03\04\05\06\07\08\09\0a\0b\0c")

  ;; CHECK-LABEL: (func $earlier_witness (export "earlier_witness") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.store offset=16 (local.get $x) (i32.const 0))
  ;; CHECK-NEXT:    (i32.load offset=8 (local.get $x)))
  (func $earlier_witness (export "earlier_witness") (param $x i32) (result i32)
    (i32.store offset=16 (local.get $x) (i32.const 0))
    (i32.load (i32.add (local.get $x) (i32.const 8))))

  ;; Left alone: the first access may be at the very end of 4 GiB.
  ;; CHECK-LABEL: (func $witness_too_near (export "witness_too_near") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.store8 offset=16 (local.get $x) (i32.const 0))
  ;; CHECK-NEXT:    (i32.load (i32.add (local.get $x) (i32.const 17))))
  (func $witness_too_near (export "witness_too_near") (param $x i32) (result i32)
    (i32.store8 offset=16 (local.get $x) (i32.const 0))
    (i32.load (i32.add (local.get $x) (i32.const 17))))

  ;; Either load traps before anything is seen.
  ;; CHECK-LABEL: (func $later_witness (export "later_witness") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.add (i32.load offset=8 (local.get $x)) (i32.load offset=8 (local.get $x))))
  (func $later_witness (export "later_witness") (param $x i32) (result i32)
    (i32.add
      (i32.load (i32.add (local.get $x) (i32.const 8)))
      (i32.load offset=8 (local.get $x))))

  ;; Left alone: the store is seen after the trap.
  ;; CHECK-LABEL: (func $store_before_witness (export "store_before_witness") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.store8 (i32.add (local.get $x) (i32.const 40)) (i32.const 7))
  ;; CHECK-NEXT:    (i32.load offset=40 (local.get $x)))
  (func $store_before_witness (export "store_before_witness") (param $x i32) (result i32)
    (i32.store8 (i32.add (local.get $x) (i32.const 40)) (i32.const 7))
    (i32.load offset=40 (local.get $x)))

  ;; CHECK-LABEL: (func $stored (export "stored") (result i32)
  ;; CHECK-NEXT:    (i32.load8_u (i32.const 32)))
  (func $stored (export "stored") (result i32)
    (i32.load8_u (i32.const 32)))

  ;; Left alone.
  ;; CHECK-LABEL: (func $witness_on_one_path (export "witness_on_one_path") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (if (local.get $y)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (i32.store offset=16 (local.get $x) (i32.const 0))))
  ;; CHECK-NEXT:    (i32.load (i32.add (local.get $x) (i32.const 8))))
  (func $witness_on_one_path (export "witness_on_one_path")
    (param $x i32) (param $y i32) (result i32)
    (if (local.get $y) (then (i32.store offset=16 (local.get $x) (i32.const 0))))
    (i32.load (i32.add (local.get $x) (i32.const 8))))

  ;; Left alone.
  ;; CHECK-LABEL: (func $pointer_changes (export "pointer_changes") (param $x i32) (param $y i32) (result i32)
  ;; CHECK-NEXT:    (i32.store offset=16 (local.get $x) (i32.const 0))
  ;; CHECK-NEXT:    (i32.load (i32.add (local.tee $x (local.get $y)) (i32.const 8))))
  (func $pointer_changes (export "pointer_changes") (param $x i32) (param $y i32) (result i32)
    (i32.store offset=16 (local.get $x) (i32.const 0))
    (local.set $x (local.get $y))
    (i32.load (i32.add (local.get $x) (i32.const 8))))

  ;; Left alone.
  ;; CHECK-LABEL: (func $pointer_changes_in_loop (export "pointer_changes_in_loop") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $sum i32)
  ;; CHECK-NEXT:    (i32.store offset=16 (local.get $x) (i32.const 0))
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (local.set $sum
  ;; CHECK-NEXT:        (i32.add (local.get $sum) (i32.load8_u (i32.add (local.get $x) (i32.const 8)))))
  ;; CHECK-NEXT:      (br_if $again (i32.gt_s (local.tee $x (i32.sub (local.get $x) (i32.const 1))) (i32.const -4))))
  ;; CHECK-NEXT:    (local.get $sum))
  (func $pointer_changes_in_loop (export "pointer_changes_in_loop") (param $x i32) (result i32)
    (local $sum i32)
    (i32.store offset=16 (local.get $x) (i32.const 0))
    (loop $again
      (local.set $sum
        (i32.add (local.get $sum) (i32.load8_u (i32.add (local.get $x) (i32.const 8)))))
      (br_if $again
        (i32.gt_s (local.tee $x (i32.sub (local.get $x) (i32.const 1))) (i32.const -4))))
    (local.get $sum))

  ;; CHECK-LABEL: (func $wrapped_pointer (export "wrapped_pointer") (param $x i64) (result i32)
  ;; CHECK-NEXT:    (i32.store offset=16 (i32.wrap_i64 (local.get $x)) (i32.const 0))
  ;; CHECK-NEXT:    (i32.load offset=8 (i32.wrap_i64 (local.get $x))))
  (func $wrapped_pointer (export "wrapped_pointer") (param $x i64) (result i32)
    (i32.store offset=16 (i32.wrap_i64 (local.get $x)) (i32.const 0))
    (i32.load (i32.wrap_i64 (i64.add (local.get $x) (i64.const 8)))))

  ;; CHECK-LABEL: (func $through_local (export "through_local") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $field i32)
  ;; CHECK-NEXT:    (i32.store offset=16 (local.get $x) (i32.const 0))
  ;; CHECK-NEXT:    (local.set $field (i32.add (local.get $x) (i32.const 4)))
  ;; CHECK-NEXT:    (i32.add (i32.load offset=4 (local.get $x)) (i32.load8_u offset=5 (local.get $x))))
  (func $through_local (export "through_local") (param $x i32) (result i32)
    (local $field i32)
    (i32.store offset=16 (local.get $x) (i32.const 0))
    (local.set $field (i32.add (local.get $x) (i32.const 4)))
    (i32.add (i32.load (local.get $field)) (i32.load8_u offset=1 (local.get $field))))

  ;; Left alone: the sum is needed anyway.
  ;; CHECK-LABEL: (func $local_has_other_use (export "local_has_other_use") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (local $field i32)
  ;; CHECK-NEXT:    (i32.store offset=16 (local.get $x) (i32.const 0))
  ;; CHECK-NEXT:    (i32.add
  ;; CHECK-NEXT:      (i32.load (local.tee $field (i32.add (local.get $x) (i32.const 4))))
  ;; CHECK-NEXT:      (local.get $field)))
  (func $local_has_other_use (export "local_has_other_use") (param $x i32) (result i32)
    (local $field i32)
    (i32.store offset=16 (local.get $x) (i32.const 0))
    (local.set $field (i32.add (local.get $x) (i32.const 4)))
    (i32.add (i32.load (local.get $field)) (local.get $field)))

  ;; Left alone.
  ;; CHECK-LABEL: (func $base_changes (export "base_changes") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.store offset=16 (local.get $x) (i32.const 0))
  ;; CHECK-NEXT:    (i32.add (local.get $x) (i32.const 4))
  ;; CHECK-NEXT:    (local.set $x (i32.const 1))
  ;; CHECK-NEXT:    (i32.load))
  (func $base_changes (export "base_changes") (param $x i32) (result i32)
    (local $field i32)
    (i32.store offset=16 (local.get $x) (i32.const 0))
    (local.set $field (i32.add (local.get $x) (i32.const 4)))
    (local.set $x (i32.const 1))
    (i32.load (local.get $field)))

  ;; CHECK-LABEL: (func $narrow_load (export "narrow_load") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.store offset=16 (local.get $x) (i32.const 0))
  ;; CHECK-NEXT:    (i32.load (local.get $x)))
  (func $narrow_load (export "narrow_load") (param $x i32) (result i32)
    (i32.store offset=16 (local.get $x) (i32.const 0))
    (i32.wrap_i64 (i64.load (local.get $x))))

  ;; One of the two must stay wide, to trap.
  ;; CHECK-LABEL: (func $own_witnesses (export "own_witnesses") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.add (i32.wrap_i64 (i64.load (local.get $x))) (i32.load (local.get $x))))
  (func $own_witnesses (export "own_witnesses") (param $x i32) (result i32)
    (i32.add
      (i32.wrap_i64 (i64.load (local.get $x)))
      (i32.wrap_i64 (i64.load (local.get $x))))))

(assert_return (invoke "earlier_witness" (i32.const 0)) (i32.const 202050057))
(assert_trap (invoke "earlier_witness" (i32.const -8)) "out of bounds memory access")
(assert_return (invoke "witness_too_near" (i32.const 0)) (i32.const 0))
(assert_return (invoke "later_witness" (i32.const 0)) (i32.const 404100114))
(assert_trap (invoke "later_witness" (i32.const -8)) "out of bounds memory access")
(assert_trap (invoke "store_before_witness" (i32.const -8)) "out of bounds memory access")
(assert_return (invoke "stored") (i32.const 7))
(assert_return (invoke "witness_on_one_path" (i32.const -8) (i32.const 0)) (i32.const 67305985))
(assert_return (invoke "pointer_changes" (i32.const 0) (i32.const -8)) (i32.const 67305985))
(assert_return (invoke "pointer_changes_in_loop" (i32.const 0)) (i32.const 30))
(assert_return (invoke "wrapped_pointer" (i64.const 0x100000000)) (i32.const 202050057))
(assert_return (invoke "through_local" (i32.const 0)) (i32.const 134678027))
(assert_return (invoke "local_has_other_use" (i32.const 0)) (i32.const 134678025))
(assert_return (invoke "base_changes" (i32.const 0)) (i32.const 134678021))
(assert_return (invoke "narrow_load" (i32.const 0)) (i32.const 67305985))
(assert_trap (invoke "own_witnesses" (i32.const 65532)) "out of bounds memory access")
(assert_return (invoke "own_witnesses" (i32.const 0)) (i32.const 134611970))
