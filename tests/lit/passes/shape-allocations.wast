;; RUN: wopt %s --shape-allocations -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --shape-allocations %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (type $node (struct (field (mut i32)) (field (mut i32)) (field (mut (ref null $node)))))
  (type $floats (array (mut f32)))
  (type $nodes (array (ref null $node)))
  (global $count (mut i32) (i32.const 0))
  ;; CHECK-LABEL: (func $next (result i32)
  ;; CHECK-NEXT:    (global.set $count (i32.add (global.get $count) (i32.const 1)))
  ;; CHECK-NEXT:    (global.get $count))
  (func $next (result i32)
    (global.set $count (i32.add (global.get $count) (i32.const 1)))
    (global.get $count))

  ;; The last store needs the object itself.
  ;; CHECK-LABEL: (func $stores (export "stores") (param $x i32) (result i32 i32 i32)
  ;; CHECK-NEXT:    (local $n (ref $node))
  ;; CHECK-NEXT:    (local.tee $n (struct.new $node (call $next) (call $next) (ref.null none)))
  ;; CHECK-NEXT:    (local.set $x (i32.const 0))
  ;; CHECK-NEXT:    (struct.set $node 2 (local.get $n))
  ;; CHECK-NEXT:    (struct.get $node 0 (local.get $n))
  ;; CHECK-NEXT:    (struct.get $node 1 (local.get $n))
  ;; CHECK-NEXT:    (ref.eq (local.get $n) (struct.get $node 2 (local.get $n))))
  (func $stores (export "stores") (param $x i32) (result i32 i32 i32)
    (local $n (ref $node))
    (local.set $n (struct.new_default $node))
    (struct.set $node 0 (local.get $n) (call $next))
    (local.set $x (i32.const 0))
    (struct.set $node 1 (local.get $n) (call $next))
    (struct.set $node 2 (local.get $n) (local.get $n))
    (struct.get $node 0 (local.get $n))
    (struct.get $node 1 (local.get $n))
    (ref.eq (local.get $n) (struct.get $node 2 (local.get $n))))

  ;; CHECK-LABEL: (func $on-tee (export "on-tee") (result i32)
  ;; CHECK-NEXT:    (struct.get $node 0 (struct.new $node (i32.const 3) (i32.const 2) (ref.null none))))
  (func $on-tee (export "on-tee") (result i32)
    (local $n (ref $node))
    (struct.set $node 0
      (local.tee $n (struct.new $node (i32.const 1) (i32.const 2) (ref.null none)))
      (i32.const 3))
    (struct.get $node 0 (local.get $n)))

  ;; The calls would change places.
  ;; CHECK-LABEL: (func $order (export "order") (result i32)
  ;; CHECK-NEXT:    (local $n (ref $node))
  ;; CHECK-NEXT:    (struct.set $node 0
  ;; CHECK-NEXT:      (local.tee $n (struct.new $node (i32.const 0) (call $next) (ref.null none)))
  ;; CHECK-NEXT:      (call $next))
  ;; CHECK-NEXT:    (i32.sub (struct.get $node 0 (local.get $n)) (struct.get $node 1 (local.get $n))))
  (func $order (export "order") (result i32)
    (local $n (ref $node))
    (local.set $n (struct.new $node (i32.const 0) (call $next) (ref.null none)))
    (struct.set $node 0 (local.get $n) (call $next))
    (i32.sub (struct.get $node 0 (local.get $n)) (struct.get $node 1 (local.get $n))))

  ;; The branch would leave the local unset.
  ;; CHECK-LABEL: (func $branch (export "branch") (param $leave i32) (result i32)
  ;; CHECK-NEXT:    (local $n (ref null $node))
  ;; CHECK-NEXT:    (drop
  ;; CHECK-NEXT:      (block $out (result i32)
  ;; CHECK-NEXT:        (struct.set $node 0
  ;; CHECK-NEXT:          (local.tee $n (struct.new $node (i32.const 1) (i32.const 2) (ref.null none)))
  ;; CHECK-NEXT:          (br_if $out (i32.const 5) (local.get $leave)))
  ;; CHECK-NEXT:        (i32.const 0)))
  ;; CHECK-NEXT:    (struct.get $node 0 (local.get $n)))
  (func $branch (export "branch") (param $leave i32) (result i32)
    (local $n (ref null $node))
    (drop
      (block $out (result i32)
        (local.set $n (struct.new $node (i32.const 1) (i32.const 2) (ref.null none)))
        (struct.set $node 0 (local.get $n) (br_if $out (i32.const 5) (local.get $leave)))
        (i32.const 0)))
    (struct.get $node 0 (local.get $n)))

  ;; Minus zero is not the default, and two new objects are not one value.
  ;; CHECK-LABEL: (func $forms (export "forms") (result f32 f32 i32 i32 i32)
  ;; CHECK-NEXT:    (local $two (ref $nodes))
  ;; CHECK-NEXT:    (local.set $two
  ;; CHECK-NEXT:      (array.new_fixed $nodes 2 (struct.new_default $node) (struct.new_default $node)))
  ;; CHECK-NEXT:    (array.get $floats (array.new_default $floats (i32.const 2)) (i32.const 1))
  ;; CHECK-NEXT:    (array.get $floats (array.new $floats (f32.const -0) (i32.const 2)) (i32.const 1))
  ;; CHECK-NEXT:    (array.len (array.new_fixed $floats 1 (f32.const 1)))
  ;; CHECK-NEXT:    (array.len (array.new_fixed $floats 0))
  ;; CHECK-NEXT:    (ref.eq
  ;; CHECK-NEXT:      (array.get $nodes (local.get $two) (i32.const 0))
  ;; CHECK-NEXT:      (array.get $nodes (local.get $two) (i32.const 1))))
  (func $forms (export "forms") (result f32 f32 i32 i32 i32)
    (local $two (ref $nodes))
    (local.set $two
      (array.new_fixed $nodes 2
        (struct.new $node (i32.const 0) (i32.const 0) (ref.null none))
        (struct.new_default $node)))
    (array.get $floats (array.new_fixed $floats 2 (f32.const 0) (f32.const 0)) (i32.const 1))
    (array.get $floats (array.new_fixed $floats 2 (f32.const -0) (f32.const -0)) (i32.const 1))
    (array.len (array.new $floats (f32.const 1) (i32.const 1)))
    (array.len (array.new_default $floats (i32.const 0)))
    (ref.eq
      (array.get $nodes (local.get $two) (i32.const 0))
      (array.get $nodes (local.get $two) (i32.const 1)))))

(assert_return (invoke "stores" (i32.const 0)) (i32.const 1) (i32.const 2) (i32.const 1))
(assert_return (invoke "on-tee") (i32.const 3))
(assert_return (invoke "order") (i32.const 1))
(assert_return (invoke "branch" (i32.const 0)) (i32.const 5))
(assert_return (invoke "branch" (i32.const 1)) (i32.const 1))
(assert_return (invoke "forms") (f32.const 0) (f32.const -0) (i32.const 1) (i32.const 0) (i32.const 0))
