;; RUN: wopt-wast %s
(module
  (type $super (sub (func (param i32) (result i32))))
  (type $sub (sub $super (func (param i32) (result i32))))
  (import "spectest" "print_i32" (func $print (param i32)))
  (table 4 funcref)
  (elem (i32.const 0) $count $print)

  ;; The old value of a local stays on the stack while the local changes.
  (func (export "swap") (param $a i32) (param $b i32) (result i32)
    local.get $a  local.get $b  local.set $a  local.set $b
    (i32.sub (local.get $a) (i32.add (local.get $b) (local.tee $b (i32.const 100)))))
  ;; A branch carries two values over a third, and the `local.set` has two sources.
  (func (export "carry") (param $c i32) (result i32) (local $r i32)
    (block (result i32 i32)
      i32.const 9  i32.const 1  i32.const 2  (br_if 0 (local.get $c))  i32.add)
    local.set $r  (i32.mul (i32.const 10))  (i32.add (local.get $r)))
  (func (export "table") (param i32) (result i32)
    (block (result i32)
      (block (result i32) (i32.const 0) (br_table 0 1 2 (i32.const 5) (local.get 0)))
      (i32.add (i32.const 10)))
    (i32.add (i32.const 100)))
  (func (export "sum") (param $n i32) (result i32)
    i32.const 0
    (loop (param i32) (result i32)
      (i32.add (local.get $n))
      (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1))))))
  (func (export "dead") (param i32) (result i32)
    (if (result i32) (local.get 0)
      (then (return (i32.const 1)) (if (result i32) (then (i32.const 2)) (else (i32.const 3))))
      (else (select (i32.const 4) (i32.const 5) (local.get 0)))))
  (func $count (export "count") (type $sub)
    (if (result i32) (local.get 0)
      (then (return_call_indirect (type $super) (i32.sub (local.get 0) (i32.const 1)) (i32.const 0)))
      (else (i32.const 7))))
  (func (export "indirect") (param i32) (result i32)
    (call_indirect (type $super) (i32.const 0) (local.get 0)))
  (func (export "by_ref") (result i32) (return_call_ref $sub (i32.const 1) (ref.func $count)))
  (func (export "to_host") (return_call $print (i32.const 1)))
  (func $forever (export "forever") (call $forever)))

(assert_return (invoke "swap" (i32.const 1) (i32.const 1000)) (i32.const 899))
(assert_return (invoke "carry" (i32.const 1)) (i32.const 12))
(assert_return (invoke "carry" (i32.const 0)) (i32.const 93))
(assert_return (invoke "table" (i32.const 0)) (i32.const 115))
(assert_return (invoke "table" (i32.const 1)) (i32.const 105))
(assert_return (invoke "table" (i32.const -1)) (i32.const 5))
(assert_return (invoke "sum" (i32.const 4)) (i32.const 10))
(assert_return (invoke "dead" (i32.const 1)) (i32.const 1))
(assert_return (invoke "dead" (i32.const 0)) (i32.const 5))
(assert_return (invoke "count" (i32.const 200000)) (i32.const 7))
(assert_return (invoke "indirect" (i32.const 0)) (i32.const 7))
(assert_trap (invoke "indirect" (i32.const 1)) "indirect call type mismatch")
(assert_trap (invoke "indirect" (i32.const 2)) "null")
(assert_trap (invoke "indirect" (i32.const 4)) "undefined element")
(assert_return (invoke "by_ref") (i32.const 7))
(assert_return (invoke "to_host"))
(assert_exhaustion (invoke "forever") "call stack exhausted")

;; Both kinds of exceptions.
(module
  (tag $a (param i32 i64))
  (tag $b)
  (func $throw (param i32)
    (if (i32.eq (local.get 0) (i32.const 1)) (then (throw $a (i32.const 11) (i64.const 22))))
    (if (local.get 0) (then (throw $b))))
  (func (export "table") (param i32) (result i32)
    (block $all (result exnref)
      (block $payload (result i32 i64)
        (try_table (catch $a $payload) (catch_all_ref $all) (call $throw (local.get 0)))
        (return (i32.const 0)))
      (return (i32.add (i32.wrap_i64))))
    (throw_ref))
  (func (export "null") (throw_ref (ref.null exn)))
  (func (export "tail") (block (try_table (catch_all 0) (return_call $throw (i32.const 2)))))
  ;; The inner `catch_all` must not replace the exception that the outer one holds.
  (func (export "rethrow") (result i32)
    try (result i32)
      try (result i32)
        (call $throw (i32.const 1)) (i32.const 0)
      catch_all
        try (throw $b) catch_all rethrow 1 end
        i32.const 1
      end
    catch $b
      i32.const 2
    catch $a
      drop
    end)
  (func (export "delegate") (result i32)
    try (result i32)
      try (result i32)
        try (result i32) (throw $b) delegate 1
      catch_all
        i32.const 1
      end
    catch_all
      i32.const 2
    end))

(assert_return (invoke "table" (i32.const 0)) (i32.const 0))
(assert_return (invoke "table" (i32.const 1)) (i32.const 33))
(assert_exception (invoke "table" (i32.const 2)))
(assert_trap (invoke "null") "null exception reference")
(assert_exception (invoke "tail"))
(assert_return (invoke "rethrow") (i32.const 11))
(assert_return (invoke "delegate") (i32.const 2))
