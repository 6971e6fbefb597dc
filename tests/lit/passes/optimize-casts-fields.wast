;; RUN: wopt %s --optimize-casts -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --optimize-casts %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (type $bytes (array i8))
  (type $cells (array (mut i32)))
  (type $holder (sub (struct (field anyref) (field i32))))
  (type $text (sub $holder (struct (field (ref $bytes)) (field i32) (field (mut i32)))))
  (global $shared (ref $bytes) (array.new_fixed $bytes 1 (i32.const 7)))
  (global $inline (ref $text)
    (struct.new $text
      (array.new_fixed $bytes 2 (i32.const 1) (i32.const 0x1fe))
      (i32.const 5)
      (i32.const 6)))
  (global $outer (ref $text) (struct.new $text (global.get $shared) (i32.const 0) (i32.const 0)))
  (global $cells (ref $cells) (array.new_default $cells (i32.const 3)))
  (global $variable (mut (ref $text)) (global.get $inline))

  ;; CHECK-LABEL: (func (;0;) (export "mutate")
  ;; CHECK-NEXT:    (struct.set $text 2 (global.get $inline) (i32.const 60))
  ;; CHECK-NEXT:    (global.set $variable (global.get $outer)))
  (func (export "mutate")
    (struct.set $text 2 (global.get $inline) (i32.const 60))
    (global.set $variable (global.get $outer)))

  ;; CHECK-LABEL: (func $constants (export "constants") (result i32 i32 i32 i32 i32 i32)
  ;; CHECK-NEXT:    (i32.const 5)
  ;; CHECK-NEXT:    (i32.const -2)
  ;; CHECK-NEXT:    (i32.const 254)
  ;; CHECK-NEXT:    (i32.const 3)
  ;; CHECK-NEXT:    (i32.const 1)
  ;; CHECK-NEXT:    (i32.const 0))
  (func $constants (export "constants") (result i32 i32 i32 i32 i32 i32)
    (struct.get $text 1 (global.get $inline))
    (array.get_s $bytes (struct.get $text 0 (global.get $inline)) (i32.const 1))
    (array.get_u $bytes (struct.get $text 0 (global.get $inline)) (i32.const 1))
    (array.len (global.get $cells))
    (ref.eq (struct.get $text 0 (global.get $outer)) (global.get $shared))
    (ref.eq (struct.get $text 0 (global.get $inline)) (global.get $shared)))

  ;; CHECK-LABEL: (func $mutable (export "mutable") (result i32 i32)
  ;; CHECK-NEXT:    (struct.get $text 2 (global.get $inline))
  ;; CHECK-NEXT:    (struct.get $holder 1 (global.get $variable)))
  (func $mutable (export "mutable") (result i32 i32)
    (struct.get $text 2 (global.get $inline))
    (struct.get $holder 1 (global.get $variable)))

  ;; CHECK-LABEL: (func $past-the-end (export "past-the-end") (result i32)
  ;; CHECK-NEXT:    (array.get_u $bytes (global.get $shared) (i32.const 1)))
  (func $past-the-end (export "past-the-end") (result i32)
    (array.get_u $bytes (global.get $shared) (i32.const 1)))

  ;; The object escapes, but its first fields cannot change. The local that filled one can.
  ;; CHECK-LABEL: (func $new-object (export "new-object") (param $x i32) (result i32 i32 i32)
  ;; CHECK-NEXT:    (local $t (ref $text))
  ;; CHECK-NEXT:    (global.set $variable
  ;; CHECK-NEXT:      (local.tee $t (struct.new $text (global.get $shared) (local.get $x) (i32.const 0))))
  ;; CHECK-NEXT:    (array.len (global.get $shared))
  ;; CHECK-NEXT:    (local.get $x)
  ;; CHECK-NEXT:    (local.set $x (i32.const 0))
  ;; CHECK-NEXT:    (struct.get $holder 1 (local.get $t)))
  (func $new-object (export "new-object") (param $x i32) (result i32 i32 i32)
    (local $t (ref $text))
    (global.set $variable
      (local.tee $t (struct.new $text (global.get $shared) (local.get $x) (i32.const 0))))
    (array.len (struct.get $text 0 (local.get $t)))
    (struct.get $holder 1 (local.get $t))
    (local.set $x (i32.const 0))
    (struct.get $holder 1 (local.get $t)))

  ;; CHECK-LABEL: (func $set-by-later-operand (export "set-by-later-operand") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (struct.get $holder 1
  ;; CHECK-NEXT:      (struct.new $text (global.get $shared) (local.get $x) (local.tee $x (i32.const 0)))))
  (func $set-by-later-operand (export "set-by-later-operand") (param $x i32) (result i32)
    (struct.get $holder 1
      (struct.new $text (global.get $shared) (local.get $x) (local.tee $x (i32.const 0)))))

  ;; The subtype knows the first field better, which settles the cast. The second it does not.
  ;; CHECK-LABEL: (func $accessed-type (export "accessed-type") (result i32 i32)
  ;; CHECK-NEXT:    (array.len (struct.get $text 0 (global.get $variable)))
  ;; CHECK-NEXT:    (struct.get $holder 1 (global.get $variable)))
  (func $accessed-type (export "accessed-type") (result i32 i32)
    (array.len (ref.cast (ref $bytes) (struct.get $holder 0 (global.get $variable))))
    (struct.get $text 1 (global.get $variable)))

  ;; CHECK-LABEL: (func $null (export "null") (result i32)
  ;; CHECK-NEXT:    (unreachable))
  (func $null (export "null") (result i32)
    (struct.get $text 1 (ref.null $text))))

(invoke "mutate")
(assert_return (invoke "constants")
  (i32.const 5) (i32.const -2) (i32.const 254) (i32.const 3) (i32.const 1) (i32.const 0))
(assert_return (invoke "mutable") (i32.const 60) (i32.const 0))
(assert_trap (invoke "past-the-end") "out of bounds array access")
(assert_return (invoke "new-object" (i32.const 4)) (i32.const 1) (i32.const 4) (i32.const 4))
(assert_return (invoke "set-by-later-operand" (i32.const 4)) (i32.const 4))
(assert_return (invoke "accessed-type") (i32.const 1) (i32.const 4))
(assert_trap (invoke "null") "null structure reference")
