;; RUN: wopt %s --refine-globals --optimize-casts -S -o - | FileCheck %s --implicit-check-not=ref.cast
;; RUN: wopt-wast %s && wopt-wast --refine-globals %s && wopt-wast -Oz %s
(module
  (type $animal (sub (struct (field i32))))
  (type $cat (sub $animal (struct (field i32) (field i32))))
  (type $dog (sub $animal (struct (field i32) (field f32))))

  ;; CHECK:      (global $fixed (ref $cat)
  ;; CHECK-NEXT: (global $pet (mut (ref null $animal)) (ref.null none))
  ;; CHECK-NEXT: (global $number (mut (ref i31))
  (global $fixed anyref (struct.new $cat (i32.const 1) (i32.const 2)))
  (global $pet (mut anyref) (ref.null any))
  (global $number (mut eqref) (ref.i31 (i32.const 3)))

  ;; The outside may set the first, the second gets anything, and nothing reads the third.
  ;; CHECK-NEXT: (global $public (export "public") (mut anyref)
  ;; CHECK-NEXT: (global $anything (mut anyref)
  ;; CHECK-NEXT: (global $unread anyref
  (global $public (export "public") (mut anyref) (struct.new_default $cat))
  (global $anything (mut anyref) (struct.new_default $cat))
  (global $unread anyref (struct.new_default $cat))

  (func (export "set") (param $given anyref)
    (global.set $pet (struct.new_default $cat))
    (global.set $pet (struct.new $dog (i32.const 4) (f32.const 0)))
    (global.set $number (ref.i31 (i32.const 5)))
    (global.set $anything (local.get $given)))
  (func (export "get") (result i32 i32 i32 i32 i32)
    (struct.get $cat 1 (ref.cast (ref $cat) (global.get $fixed)))
    (struct.get $animal 0 (ref.cast (ref $animal) (global.get $pet)))
    (i31.get_u (ref.cast (ref i31) (global.get $number)))
    (ref.is_null (global.get $public))
    (ref.is_null (global.get $anything))))

(assert_trap (invoke "get") "cast failure")
(invoke "set" (ref.null any))
(assert_return (invoke "get") (i32.const 2) (i32.const 4) (i32.const 5) (i32.const 0) (i32.const 1))
