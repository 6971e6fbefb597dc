;; RUN: wopt %s --optimize-casts -S -o - | grep -c ref.cast | grep -x 2
;;
;; One repeat of a cast is shorter than a new local.
;; RUN: wopt %s --shrink-level=2 --optimize-casts -S -o - | grep -c ref.cast | grep -x 3
;;
;; If no cast fails, only those stay whose type is needed.
;; RUN: wopt %s --traps-never-happen --optimize-casts -S -o - | grep -c ref.cast | grep -x 1
;;
;; RUN: wopt %s --shrink-level=2 --optimize-casts --check -o %t
;; RUN: wopt %s --traps-never-happen --optimize-casts --check -o %t
(module
  (type $animal (sub (struct (field i32))))
  (type $cat (sub $animal (struct (field i32) (field (mut i32)))))
  (func $twice (param $a (ref $animal)) (result i32)
    (struct.set $cat 1 (ref.cast (ref $cat) (local.get $a)) (i32.const 3))
    (struct.get $cat 1 (ref.cast (ref $cat) (local.get $a))))
  (func $only-checked (param $a (ref $animal)) (result i32)
    (struct.get $animal 0 (ref.cast (ref $cat) (local.get $a))))
  (func (export "main") (result i32 i32)
    (call $twice (struct.new_default $cat))
    (call $only-checked (struct.new_default $cat))))
