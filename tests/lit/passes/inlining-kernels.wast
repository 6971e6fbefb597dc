;; RUN: wopt %s --inlining --inlining -S -o - | FileCheck %s
;; RUN: wopt %s -Os -S -o - | FileCheck %s --check-prefix=SMALL
;; RUN: wopt-wast %s && wopt-wast --inlining %s && wopt-wast -O2 %s && wopt-wast -O3 %s
(module
  (memory 1)
  (func $check (export "check") (param $index i32)
    (if (i32.ge_u (local.get $index) (i32.load (i32.const 0))) (then (unreachable))))
  (func $bump (export "bump") (param $index i32)
    (call $check (local.get $index))
    (i32.store8 offset=4 (local.get $index)
      (i32.add (i32.load8_u offset=4 (local.get $index)) (i32.const 1))))

  ;; Only the call that every turn of the inner loop makes is inlined, and then the call in its copy.
  ;; CHECK-LABEL: (func $grid
  ;; CHECK:         (loop $rows
  ;; CHECK-NEXT:      (call $bump (i32.const 0))
  ;; CHECK:           (loop $columns
  ;; CHECK-NOT:         (call
  ;; CHECK:             (i32.store8
  ;; CHECK-NOT:         (call
  ;; CHECK:             (call $bump (i32.const 1))
  ;; SMALL-LABEL: (func $grid
  ;; SMALL-COUNT-3: (call $bump
  (func $grid (export "grid") (param $size i32) (result i32) (local $row i32) (local $column i32)
    (i32.store (i32.const 0) (i32.const 4))
    (loop $rows
      (call $bump (i32.const 0))
      (local.set $column (i32.const 0))
      (loop $columns
        (if (i32.lt_u (local.get $column) (local.get $size))
          (then
            (call $bump (local.get $column))
            (if (i32.eq (local.get $column) (local.get $row)) (then (call $bump (i32.const 1))))
            (local.set $column (i32.add (local.get $column) (i32.const 1)))
            (br $columns))))
      (br_if $rows (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 1))) (local.get $size))))
    (i32.load (i32.const 4))))
(assert_return (invoke "grid" (i32.const 3)) (i32.const 0x030606))
(assert_trap (invoke "grid" (i32.const 5)) "unreachable")
