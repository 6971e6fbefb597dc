;; RUN: wopt-wast --enable-stack-switching %s && wopt-wast --enable-stack-switching --roundtrip %s
(module
  (type $step (func (param i32) (result i32)))
  (tag $e (param i32))
  (tag $other)

  ;; The inner $l hides the outer one only until its end.
  (func (export "shadowing") (result i32)
    block $l (result i32)
      block $l (result i32) i32.const 1 br $l end $l
      i32.const 2 i32.add br $"l"
    end $"\6c")

  ;; A folded if's label is not yet bound in its condition.
  (func (export "condition") (param i32) (result i32)
    (block $l (result i32)
      (if $l (result i32) (br_if $l (i32.const 7) (local.get 0))
        (then (br $l (i32.const 8)))
        (else (i32.const 9)))
      (i32.add (i32.const 100))))

  (func (export "flat") (param $n i32) (result i32)
    local.get $n
    local.get $n
    if $i (type $step) i32.const 1 i32.add else $i drop i32.const 40 end $i
    loop (param i32) (result i32 i32) i32.const 2 end
    i32.add)

  (func (export "table") (param i32) (result i32)
    (block $b (block $a (br_table $a $b 0 (local.get 0))) (return (i32.const 10)))
    (select (result i32) (select (i32.const 20) (i32.const 0) (i32.const 1))
                         (i32.const 0) (i32.const 1)))

  (func (export "try_table") (result i32)
    (block $all_ref (result exnref)
      (block $all
        (block $ref (result exnref)
          (block $caught (result i32)
            (try_table $caught (catch_ref $other $ref) (catch $e $caught)
                               (catch_all $all) (catch_all_ref $all_ref)
              (throw $e (i32.const 5)))
            (unreachable))
          (return))
        (unreachable))
      (unreachable))
    (unreachable))

  (func (export "folded try") (result i32)
    (try $outer (result i32)
      (do (try (result i32)
            (do (try (result i32) (do (throw $e (i32.const 6))) (delegate $outer)))
            (catch_all (i32.const 0))))
      (catch $other (i32.const 0))
      (catch $e)
      (catch_all (rethrow $outer))))

  (func (export "flat try") (result i32)
    try $t (result i32)
      try i32.const 4 throw $e delegate $t
      i32.const 0
    catch $other i32.const 0
    catch $t $e
    catch_all $t i32.const 0
    end $t))

(assert_return (invoke "shadowing") (i32.const 3))
(assert_return (invoke "condition" (i32.const 1)) (i32.const 7))
(assert_return (invoke "condition" (i32.const 0)) (i32.const 108))
(assert_return (invoke "flat" (i32.const 0)) (i32.const 42))
(assert_return (invoke "flat" (i32.const 5)) (i32.const 8))
(assert_return (invoke "table" (i32.const 1)) (i32.const 20))
(assert_return (invoke "table" (i32.const 2)) (i32.const 10))
(assert_return (invoke "try_table") (i32.const 5))
(assert_return (invoke "folded try") (i32.const 6))
(assert_return (invoke "flat try") (i32.const 4))

(module
  (type $f (func))
  (type $k (cont $f))
  (tag $yield (param i32))
  (tag $swap)
  (tag $stop)
  (func $generate (suspend $yield (i32.const 3)))
  (elem declare func $generate)
  (func (export "resume") (result i32)
    (block $on (result i32 (ref $k))
      (resume $k (on $swap switch) (on $yield $on)
        (cont.bind $k $k (cont.new $k (ref.func $generate))))
      (unreachable))
    (drop))
  (func (export "resume_throw") (resume_throw $k $stop (cont.new $k (ref.func $generate))))
  (func (export "unhandled") (call $generate)))

(assert_return (invoke "resume") (i32.const 3))
(assert_exception (invoke "resume_throw"))
(assert_suspension (invoke "unhandled") "unhandled")
