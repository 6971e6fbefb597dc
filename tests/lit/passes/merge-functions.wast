;; RUN: wopt %s --merge-functions -S -o - | FileCheck %s --implicit-check-not=_twin
;; RUN: wopt-wast %s && wopt-wast --merge-functions %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (type $plain (func (result i32)))
  (type $open (sub (func (result i32))))
  (table funcref (elem $one $one_twin $other_type))

  (func $one (type $plain) (i32.const 1))
  (func $one_twin (type $plain) (i32.const 1))
  (func $two (type $plain) (i32.const 2))
  ;; An indirect call can tell it from $one.
  (func $other_type (type $open) (i32.const 1))
  (func $by_index (export "by_index") (param i32) (result i32)
    (call_indirect (type $plain) (local.get 0)))

  ;; The same once their callees are, however their locals are numbered.
  (func $sum (export "sum") (result i32) (local $a i32) (local $b i32)
    (i32.add (local.tee $a (call $one)) (local.tee $b (call $one))))
  (func $sum_twin (export "sum again") (result i32) (local $a i32) (local $b i32)
    (i32.add (local.tee $b (call $one_twin)) (local.tee $a (call $one))))
  (func $sum_other (export "other sum") (result i32) (local $a i32) (local $b i32)
    (i32.add (local.tee $a (call $one)) (local.tee $b (call $two))))

  ;; Two cycles that are the same, and a third in which only the second function differs.
  (func $even (export "even") (param $n i32) (result i32)
    (if (result i32) (local.get $n)
      (then (call $odd (i32.sub (local.get $n) (i32.const 1)))) (else (i32.const 1))))
  (func $odd (param $n i32) (result i32)
    (if (result i32) (local.get $n)
      (then (call $even (i32.sub (local.get $n) (i32.const 1)))) (else (i32.const 0))))
  (func $odd_twin (param $n i32) (result i32)
    (if (result i32) (local.get $n)
      (then (call $even_twin (i32.sub (local.get $n) (i32.const 1)))) (else (i32.const 0))))
  (func $even_twin (export "even again") (param $n i32) (result i32)
    (if (result i32) (local.get $n)
      (then (call $odd_twin (i32.sub (local.get $n) (i32.const 1)))) (else (i32.const 1))))
  (func $even_other (export "other even") (param $n i32) (result i32)
    (if (result i32) (local.get $n)
      (then (call $odd_other (i32.sub (local.get $n) (i32.const 1)))) (else (i32.const 1))))
  (func $odd_other (param $n i32) (result i32)
    (if (result i32) (local.get $n)
      (then (call $even_other (i32.sub (local.get $n) (i32.const 1)))) (else (i32.const 5))))

  (func $zero (export "zero") (result f32) (f32.const 0))
  (func $minus_zero (export "minus zero") (result f32) (f32.const -0)))
(assert_return (invoke "by_index" (i32.const 1)) (i32.const 1))
(assert_trap (invoke "by_index" (i32.const 2)) "indirect call type mismatch")
(assert_return (invoke "sum again") (i32.const 2))
(assert_return (invoke "other sum") (i32.const 3))
(assert_return (invoke "even again" (i32.const 3)) (i32.const 0))
(assert_return (invoke "other even" (i32.const 3)) (i32.const 5))
(assert_return (invoke "minus zero") (f32.const -0))
