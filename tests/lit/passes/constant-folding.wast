;; RUN: wopt %s --constant-folding -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --constant-folding %s && wopt-wast -O3 %s && wopt-wast -Oz %s
;; RUN: wopt %s --precompute -S -o - | FileCheck %s
(module
  (memory 1)
  (tag $oops (param i32))
  (global $fixed i32 (i32.const 40))
  (global $changing (export "changing") (mut i32) (i32.const 40))

  ;; CHECK-LABEL: (func $arithmetic (export "arithmetic") (result i64)
  ;; CHECK-NEXT:    (i64.const -3))
  (func $arithmetic (export "arithmetic") (result i64)
    (i64.extend_i32_s (i32.div_s (i32.sub (i32.const 2) (i32.const 9)) (i32.const 2))))

  ;; CHECK-LABEL: (func $vectors (export "vectors") (result i32)
  ;; CHECK-NEXT:    (i32.const 9))
  (func $vectors (export "vectors") (result i32)
    (i32x4.extract_lane 2 (i32x4.mul (i32x4.splat (i32.const 3)) (v128.const i32x4 1 2 3 4))))

  ;; Left alone: the constant would take 18 bytes.
  ;; CHECK-LABEL: (func $splat (export "splat") (result v128)
  ;; CHECK-NEXT:    (i32x4.splat (i32.const 1)))
  (func $splat (export "splat") (result v128) (i32x4.splat (i32.const 1)))

  ;; CHECK-LABEL: (func $trap_stays (export "trap_stays") (result i32)
  ;; CHECK-NEXT:    (i32.div_u (i32.const 1) (i32.const 0)))
  (func $trap_stays (export "trap_stays") (result i32) (i32.div_u (i32.const 1) (i32.const 0)))

  ;; Left alone: engines differ in the sign of this NaN.
  ;; CHECK-LABEL: (func $nan_stays (export "nan_stays") (result f32)
  ;; CHECK-NEXT:    (f32.div (f32.const 0) (f32.const 0)))
  (func $nan_stays (export "nan_stays") (result f32) (f32.div (f32.const 0) (f32.const 0)))

  ;; CHECK-LABEL: (func $negative_zero (export "negative_zero") (result f64)
  ;; CHECK-NEXT:    (f64.const -0))
  (func $negative_zero (export "negative_zero") (result f64) (f64.mul (f64.const -1) (f64.const 0)))

  ;; CHECK-LABEL: (func $globals (export "globals") (result i32)
  ;; CHECK-NEXT:    (i32.sub (i32.const 42) (global.get $changing)))
  (func $globals (export "globals") (result i32)
    (i32.sub (i32.add (global.get $fixed) (i32.const 2)) (global.get $changing)))

  ;; CHECK-LABEL: (func $operands_keep_effects (export "operands_keep_effects") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (i32.const 0)
  ;; CHECK-NEXT:    (local.set $x (i32.const 1000))
  ;; CHECK-NEXT:    (i32.store (i32.const 1001))
  ;; CHECK-NEXT:    (drop (i32.load (i32.const 65536)))
  ;; CHECK-NEXT:    (i32.const 7))
  (func $operands_keep_effects (export "operands_keep_effects") (param $x i32) (result i32)
    (i32.store (i32.const 0) (i32.add (local.tee $x (i32.const 1000)) (i32.const 1)))
    (select (i32.const 7) (i32.load (i32.const 65536)) (local.get $x)))

  ;; CHECK-LABEL: (func $same_on_both_paths (export "same_on_both_paths") (param $c i32) (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (if (local.get $c)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (local.set $x (i32.const 4)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (local.set $x (i32.const 4))))
  ;; CHECK-NEXT:    (i32.const 16))
  (func $same_on_both_paths (export "same_on_both_paths") (param $c i32) (result i32)
    (local $x i32)
    (if (local.get $c) (then (local.set $x (i32.const 4))) (else (local.set $x (i32.const 4))))
    (i32.mul (local.get $x) (local.get $x)))

  ;; CHECK-LABEL: (func $differs_by_path (export "differs_by_path") (param $c i32) (result i32)
  ;; CHECK-NEXT:    (local $x i32)
  ;; CHECK-NEXT:    (if (local.get $c)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (local.set $x (i32.const 4))))
  ;; CHECK-NEXT:    (i32.mul (local.get $x) (local.get $x)))
  (func $differs_by_path (export "differs_by_path") (param $c i32) (result i32)
    (local $x i32)
    (if (local.get $c) (then (local.set $x (i32.const 4))))
    (i32.mul (local.get $x) (local.get $x)))

  ;; $flag could change only on a path that needs it to have changed already.
  ;; CHECK-LABEL: (func $around_a_loop (export "around_a_loop") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  ;; CHECK-NEXT:    (i32.const 0))
  (func $around_a_loop (export "around_a_loop") (param $n i32) (result i32)
    (local $flag i32)
    (loop $again
      (if (local.get $flag) (then (local.set $flag (i32.const 2))))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $flag))

  ;; CHECK-LABEL: (func $counter (export "counter") (result i32)
  ;; CHECK-NEXT:    (local $i i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (br_if $again (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 5))))
  ;; CHECK-NEXT:    (local.get $i))
  (func $counter (export "counter") (result i32)
    (local $i i32)
    (loop $again
      (br_if $again (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 5))))
    (local.get $i))

  ;; CHECK-LABEL: (func $branches (export "branches") (result i32)
  ;; CHECK-NEXT:    (block $two
  ;; CHECK-NEXT:      (br $two))
  ;; CHECK-NEXT:    (i32.const 2))
  (func $branches (export "branches") (result i32)
    (local $zero i32)
    (block $two
      (block $one
        (br_if $one (local.get $zero))
        (br_table $one $two (i32.add (local.get $zero) (i32.const 7))))
      (return (i32.const 1)))
    (block $out (result i32)
      (drop (br_if $out (i32.const 2) (i32.eqz (local.get $zero))))
      (i32.const 3)))

  ;; Left alone: the handler brings another value to the block.
  ;; CHECK-LABEL: (func $handler_value (export "handler_value") (param $c i32) (result i32)
  ;; CHECK-NEXT:    (i32.add
  ;; CHECK-NEXT:      (block $out (result i32)
  ;; CHECK-NEXT:        (try_table (result i32) (catch $oops $out)
  ;; CHECK-NEXT:          (if (local.get $c)
  ;; CHECK-NEXT:            (then
  ;; CHECK-NEXT:              (throw $oops (i32.const 8))))
  ;; CHECK-NEXT:          (br $out (i32.const 1))))
  ;; CHECK-NEXT:      (i32.const 1)))
  (func $handler_value (export "handler_value") (param $c i32) (result i32)
    (block $out (result i32)
      (try_table (catch $oops $out)
        (if (local.get $c) (then (throw $oops (i32.const 8))))
        (br $out (i32.const 1)))
      (unreachable))
    (i32.add (i32.const 1)))

  ;; CHECK-LABEL: (func $long_constant (export "long_constant") (param $x i64) (result i64)
  ;; CHECK-NEXT:    (local $once i64)
  ;; CHECK-NEXT:    (local $often i64)
  ;; CHECK-NEXT:    (local.set $once (i64.const 4886718345))
  ;; CHECK-NEXT:    (local.set $often (i64.const 40926266145))
  ;; CHECK-NEXT:    (i64.xor
  ;; CHECK-NEXT:      (i64.add (local.get $x) (local.get $often))
  ;; CHECK-NEXT:      (i64.and
  ;; CHECK-NEXT:        (i64.or (local.get $x) (local.get $often))
  ;; CHECK-NEXT:        (i64.sub (local.get $x) (i64.const 4886718345)))))
  (func $long_constant (export "long_constant") (param $x i64) (result i64)
    (local $once i64) (local $often i64)
    (local.set $once (i64.const 0x123456789))
    (local.set $often (i64.const 0x987654321))
    (i64.xor (i64.add (local.get $x) (local.get $often))
      (i64.and (i64.or (local.get $x) (local.get $often)) (i64.sub (local.get $x) (local.get $once)))))

  ;; CHECK-LABEL: (func $references (export "references") (result i32)
  ;; CHECK-NEXT:    (local $known funcref)
  ;; CHECK-NEXT:    (local.set $known (ref.func $counter))
  ;; CHECK-NEXT:    (i32.const 1))
  (func $references (export "references") (result i32)
    (local $unset funcref) (local $known funcref)
    (local.set $known (ref.func $counter))
    (i32.sub (ref.is_null (local.get $unset)) (ref.is_null (local.get $known)))))
(assert_return (invoke "arithmetic") (i64.const -3))
(assert_return (invoke "vectors") (i32.const 9))
(assert_return (invoke "splat") (v128.const i32x4 1 1 1 1))
(assert_trap (invoke "trap_stays") "integer divide by zero")
(assert_return (invoke "nan_stays") (f32.const nan:canonical))
(assert_return (invoke "negative_zero") (f64.const -0))
(assert_return (invoke "globals") (i32.const 2))
(assert_trap (invoke "operands_keep_effects" (i32.const 0)) "out of bounds")
(assert_return (invoke "same_on_both_paths" (i32.const 0)) (i32.const 16))
(assert_return (invoke "differs_by_path" (i32.const 0)) (i32.const 0))
(assert_return (invoke "differs_by_path" (i32.const 1)) (i32.const 16))
(assert_return (invoke "around_a_loop" (i32.const 3)) (i32.const 0))
(assert_return (invoke "counter") (i32.const 5))
(assert_return (invoke "branches") (i32.const 2))
(assert_return (invoke "handler_value" (i32.const 1)) (i32.const 9))
(assert_return (invoke "handler_value" (i32.const 0)) (i32.const 2))
(assert_return (invoke "long_constant" (i64.const 0x123456789)) (i64.const 0xaaaaaaaaa))
(assert_return (invoke "references") (i32.const 1))
