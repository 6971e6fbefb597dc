;; RUN: wopt %s --form-null-branches -S -o - | FileCheck %s
;; RUN: wopt-wast %s && wopt-wast --form-null-branches %s && wopt-wast -O3 %s && wopt-wast -Oz %s
(module
  (type $box (struct (field (mut i32))))
  ;; CHECK-LABEL: (func $find (param $n i32) (result (ref null $box))
  ;; CHECK-NEXT:    (select (result (ref null $box))
  ;; CHECK-NEXT:      (struct.new $box (local.get $n))
  ;; CHECK-NEXT:      (ref.null none)
  ;; CHECK-NEXT:      (local.get $n)))
  (func $find (param $n i32) (result (ref null $box))
    (select (result (ref null $box))
      (struct.new $box (local.get $n)) (ref.null none) (local.get $n)))

  ;; CHECK-LABEL: (func $branch (export "branch") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (block $none
  ;; CHECK-NEXT:      (return (struct.get $box 0 (br_on_null $none (call $find (local.get $n))))))
  ;; CHECK-NEXT:    (i32.const -1))
  (func $branch (export "branch") (param $n i32) (result i32)
    (local $b (ref null $box))
    (block $none
      (br_if $none (ref.is_null (local.tee $b (call $find (local.get $n)))))
      (return (struct.get $box 0 (local.get $b))))
    (i32.const -1))

  ;; CHECK-LABEL: (func $choice (export "choice") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (struct.get $box 0
  ;; CHECK-NEXT:      (block (result (ref $box))
  ;; CHECK-NEXT:        (br_on_non_null 0 (call $find (local.get $n)))
  ;; CHECK-NEXT:        (struct.new $box (i32.const -1)))))
  (func $choice (export "choice") (param $n i32) (result i32)
    (local $b (ref null $box))
    (struct.get $box 0
      (if (result (ref $box)) (ref.is_null (local.tee $b (call $find (local.get $n))))
        (then (struct.new $box (i32.const -1)))
        (else (ref.as_non_null (local.get $b))))))

  ;; CHECK-LABEL: (func $leave (export "leave") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (struct.get $box 0
  ;; CHECK-NEXT:      (block (result (ref $box))
  ;; CHECK-NEXT:        (br_on_non_null 0 (call $find (local.get $n)))
  ;; CHECK-NEXT:        (return (i32.const -1)))))
  (func $leave (export "leave") (param $n i32) (result i32)
    (local $b (ref null $box))
    (if (ref.is_null (local.tee $b (call $find (local.get $n))))
      (then (return (i32.const -1))))
    (struct.get $box 0 (local.get $b)))

  ;; The local has another reader, so it is still set.
  ;; CHECK-LABEL: (func $guard (export "guard") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (local $b (ref null $box))
  ;; CHECK-NEXT:    (block
  ;; CHECK-NEXT:      (local.set $n (struct.get $box 0 (br_on_null 0 (local.tee $b (call $find (local.get $n)))))))
  ;; CHECK-NEXT:    (i32.sub (local.get $n) (ref.is_null (local.get $b))))
  (func $guard (export "guard") (param $n i32) (result i32)
    (local $b (ref null $box))
    (if (i32.eqz (ref.is_null (local.tee $b (call $find (local.get $n)))))
      (then (local.set $n (struct.get $box 0 (local.get $b)))))
    (i32.sub (local.get $n) (ref.is_null (local.get $b))))

  ;; Left alone: the first arm falls through, and the second read is in a loop.
  ;; CHECK-LABEL: (func $misses (export "misses") (param $n i32) (result i32)
  ;; CHECK-NEXT:    (local $a (ref null $box))
  ;; CHECK-NEXT:    (local $b (ref null $box))
  ;; CHECK-NEXT:    (if (ref.is_null (local.tee $a (call $find (local.get $n))))
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (local.set $n (i32.const 3))))
  ;; CHECK-NEXT:    (drop (ref.is_null (local.get $a)))
  ;; CHECK-NEXT:    (block $none
  ;; CHECK-NEXT:      (br_if $none (ref.is_null (local.tee $b (call $find (local.get $n)))))
  ;; CHECK-NEXT:      (loop $again
  ;; CHECK-NEXT:        (drop (struct.get $box 0 (local.get $b)))
  ;; CHECK-NEXT:        (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  ;; CHECK-NEXT:      (return (i32.const 1)))
  ;; CHECK-NEXT:    (i32.const -1))
  (func $misses (export "misses") (param $n i32) (result i32)
    (local $a (ref null $box))
    (local $b (ref null $box))
    (if (ref.is_null (local.tee $a (call $find (local.get $n))))
      (then (local.set $n (i32.const 3))))
    (drop (ref.is_null (local.get $a)))
    (block $none
      (br_if $none (ref.is_null (local.tee $b (call $find (local.get $n)))))
      (loop $again
        (drop (struct.get $box 0 (local.get $b)))
        (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
      (return (i32.const 1)))
    (i32.const -1)))

(assert_return (invoke "branch" (i32.const 0)) (i32.const -1))
(assert_return (invoke "branch" (i32.const 5)) (i32.const 5))
(assert_return (invoke "choice" (i32.const 0)) (i32.const -1))
(assert_return (invoke "choice" (i32.const 5)) (i32.const 5))
(assert_return (invoke "leave" (i32.const 0)) (i32.const -1))
(assert_return (invoke "leave" (i32.const 5)) (i32.const 5))
(assert_return (invoke "guard" (i32.const 0)) (i32.const -1))
(assert_return (invoke "guard" (i32.const 5)) (i32.const 5))
(assert_return (invoke "misses" (i32.const 0)) (i32.const 1))
