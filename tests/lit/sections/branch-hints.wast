;; A branch hint flips when its condition does. Every hint here says that $x is likely nonzero.
;; RUN: wopt --simplify-branches --finish-branches -S %s -o - | FileCheck %s
;; RUN: wopt-wast --simplify-branches --finish-branches %s
(module
  (import "spectest" "print_i32" (func $print (param i32)))

  ;; CHECK-LABEL: (func $arms_swap (export "arms_swap") (param $x i32)
  ;; CHECK-NEXT:    (@metadata.code.branch_hint "\01") (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $print (i32.const 1)))
  ;; CHECK-NEXT:      (else
  ;; CHECK-NEXT:        (call $print (i32.const 0)))))
  (func $arms_swap (export "arms_swap") (param $x i32)
    (@metadata.code.branch_hint "\00")
    (if (i32.eqz (local.get $x))
      (then (call $print (i32.const 0)))
      (else (call $print (i32.const 1)))))

  ;; CHECK-LABEL: (func $branch_becomes_if (export "branch_becomes_if") (param $x i32)
  ;; CHECK-NEXT:    (@metadata.code.branch_hint "\01") (if (local.get $x)
  ;; CHECK-NEXT:      (then
  ;; CHECK-NEXT:        (call $print (i32.const 1))))
  ;; CHECK-NEXT:    (call $print (i32.const 2)))
  (func $branch_becomes_if (export "branch_becomes_if") (param $x i32)
    (block $skip
      (@metadata.code.branch_hint "\00") (br_if $skip (i32.eqz (local.get $x)))
      (call $print (i32.const 1)))
    (call $print (i32.const 2)))

  ;; CHECK-LABEL: (func $if_becomes_branch (export "if_becomes_branch") (param $x i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (@metadata.code.branch_hint "\01") (br_if $again
  ;; CHECK-NEXT:        (local.tee $x (i32.shr_u (local.get $x) (i32.const 1))))))
  (func $if_becomes_branch (export "if_becomes_branch") (param $x i32)
    (loop $again
      (local.set $x (i32.shr_u (local.get $x) (i32.const 1)))
      (@metadata.code.branch_hint "\01") (if (local.get $x) (then (br $again)))))

  ;; CHECK-LABEL: (func $loop_turns (export "loop_turns") (param $x i32)
  ;; CHECK-NEXT:    (loop $again
  ;; CHECK-NEXT:      (@metadata.code.branch_hint "\01") (br_if $again
  ;; CHECK-NEXT:        (local.tee $x (i32.shr_u (local.get $x) (i32.const 1))))))
  (func $loop_turns (export "loop_turns") (param $x i32)
    (block $done
      (loop $again
        (local.set $x (i32.shr_u (local.get $x) (i32.const 1)))
        (@metadata.code.branch_hint "\00") (br_if $done (i32.eqz (local.get $x)))
        (br $again))))

  ;; CHECK-LABEL: (func $only_else (export "only_else") (param $x i32)
  ;; CHECK-NEXT:    (@metadata.code.branch_hint "\01") (br_if 0 (local.get $x))
  ;; CHECK-NEXT:    (call $print (i32.const 0)))
  (func $only_else (export "only_else") (param $x i32)
    (@metadata.code.branch_hint "\01")
    (if (local.get $x) (then) (else (call $print (i32.const 0)))))

  ;; CHECK-LABEL: (func $becomes_select (export "becomes_select") (param $x i32) (result i32)
  ;; CHECK-NEXT:    (select (i32.const 7) (i32.const 9) (local.get $x)))
  (func $becomes_select (export "becomes_select") (param $x i32) (result i32)
    (@metadata.code.branch_hint "\01")
    (if (result i32) (local.get $x) (then (i32.const 7)) (else (i32.const 9)))))
(invoke "arms_swap" (i32.const 1))
(invoke "branch_becomes_if" (i32.const 1))
(invoke "if_becomes_branch" (i32.const 4))
(invoke "loop_turns" (i32.const 4))
(invoke "only_else" (i32.const 0))
(assert_return (invoke "becomes_select" (i32.const 1)) (i32.const 7))
