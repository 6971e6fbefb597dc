;; An active segment that a failed instantiation never reached is not dropped, so code can still
;; copy its functions to where the outside calls them.
;; RUN: wopt-wast %s && wopt-wast --remove-unused-module-elements %s && wopt-wast -O3 %s
(module $host
  (table (export "table") 2 funcref)
  (func (export "run") (result i32)
    (call_indirect (i32.const 0))
    (call_indirect (result i32) (i32.const 1))))
(register "host" $host)
(assert_trap
  (module
    (import "host" "table" (table $shared 2 funcref))
    (table $private 1 funcref)
    (elem (table $shared) (i32.const 0) func $publish)
    (elem (table $shared) (i32.const 2) func $publish)
    (elem $late (table $private) (i32.const 0) func $seven)
    (func $publish (table.init $shared $late (i32.const 1) (i32.const 0) (i32.const 1)))
    (func $seven (result i32) (i32.const 7)))
  "out of bounds table access")
(assert_return (invoke $host "run") (i32.const 7))
