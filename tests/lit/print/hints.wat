;; Hints are annotations. This module is written as it prints, so it must come out unchanged.
;; RUN: wopt -S %s -o - | diff - <(grep -v '^ *;;' %s)
(module
  (type (;0;) (func))
  (type (;1;) (func (param i32)))
  (import "m"
    (item "a" (func $a))
    (item "b" (global $b i32)))
  (@binaryen.idempotent "") (func $c (import "m" "c"))
  (import "n"
    (item "first" (func $d))
    (item "second" (func $e))
    (item "third" (func $f))
    (item "fourth" (func $g)))
  (table (;0;) 1 funcref)
  (@metadata.code.compilation_priority "\01\0a") (func $hinted (param $x i32)
    (@metadata.code.branch_hint "\01") (if (local.get $x)
      (then
        (@metadata.code.instr_freq "\22") (@metadata.code.inline "\7f") (call $a)))
    (@metadata.code.call_targets (target $a 0.07) (target $c 0.93)) (call_indirect (type 0)
      (local.get $x)))
)
