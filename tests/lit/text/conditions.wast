;; RUN: wopt-wast -D on -D off=true -D off=false -D version=5.10.0 -Dtarget=wasi -D short=5.1 %s
;; RUN: not wopt -D on %s -o %t.wasm 2>&1 | FileCheck %s
(module
  ;; CHECK: conditions.wast:[[#@LINE+1]]:8: the variable `$off` is not set; define it with -D
  (@if $off
    (@then (func $f (result i32) (i32.const 1)) (@if $never_read (@then)))
    (@else (func $f (result i32) (i32.const 2))))
  (export "field" (func $f))

  (func (export "operands") (result i32)
    (i32.sub (@if $on (@then (i32.const 5) (@if $off (@then nop)) (i32.const 2)))))

  (func (export "true") (result i32)
    (@if (and $on (not $off) (or $off $on) (and) (= $on $on)
              (= $target "wasi") (<> $target "was") (< $target "wasm") (> $target "wa")
              (= $short "5.1")
              (> $version (5 9 9)) (>= $version (5 10 0)) (<= $version (5 10 0))
              (< (4 99 99) $version))
      (@then i32.const 1)
      (@else i32.const 0)))

  (func (export "false") (result i32)
    (@if (or $off (not $on) (and $on $off) (or)
             (<> $target "wasi") (>= $target "wasj")
             (< $version (5 10 0)) (> $version (5 10 0)) (= $version (5 10 1)))
      (@then i32.const 1)
      (@else i32.const 0))))

(assert_return (invoke "field") (i32.const 2))
(assert_return (invoke "operands") (i32.const 3))
(assert_return (invoke "true") (i32.const 1))
(assert_return (invoke "false") (i32.const 0))
