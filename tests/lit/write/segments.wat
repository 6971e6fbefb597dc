;; Each form of segment, and the data count where an instruction needs it.
;; RUN: wopt %s -o - | %binary sections - | FileCheck %s
(module
  (type $t (func))
  (table 1 funcref)
  (table $other 1 funcref)
  (memory 1)
  (memory $second 1)
  ;; CHECK:      elem: 09
  ;; CHECK-SAME: 00 41 00 0b 01 00
  (elem (i32.const 0) funcref (ref.func $f))
  ;; CHECK-SAME: 01 00 01 00
  (elem funcref (ref.func $f))
  ;; CHECK-SAME: 02 01 41 00 0b 00 01 00
  (elem (table $other) (i32.const 0) func $f)
  ;; CHECK-SAME: 03 00 01 00
  (elem declare func $f)
  ;; CHECK-SAME: 04 41 00 0b 01 d0 70 0b
  (elem (i32.const 0) funcref (ref.null func))
  ;; A list of indices would lose this type.
  ;; CHECK-SAME: 05 64 00 01 d2 00 0b
  (elem (ref $t) (ref.func $f))
  ;; CHECK-SAME: 06 01 41 00 0b 70 01 d0 70 0b
  (elem (table $other) (i32.const 0) funcref (ref.null func))
  ;; CHECK-SAME: 06 00 41 00 0b 63 00 00
  (elem (i32.const 0) (ref null $t))
  ;; CHECK-SAME: 07 70 01 d0 70 0b
  (elem declare funcref (ref.null func))
  ;; CHECK-NEXT: count: 03
  ;; CHECK-NEXT: code: 01 05 00 fc 09 01 0b
  (func $f (data.drop 1))
  ;; CHECK-NEXT: data: 03
  ;; CHECK-SAME: 00 41 00 0b 01 61
  (data (i32.const 0) "a")
  ;; CHECK-SAME: 01 01 62
  (data "b")
  ;; CHECK-SAME: 02 01 41 00 0b 01 63
  (data (memory $second) (i32.const 0) "c"))
