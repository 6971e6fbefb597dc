;; The host makes the same functions for both modules, though the output declares one more type.
;; RUN: wopt-fuzz %s --pack-data
(module
  (import "env" "take" (func $take (param funcref i32 funcref) (result i32 i32)))
  (export "take" (func $take))
  (func (result i32 i32)
    (ref.null func)
    (if (param funcref) (result i32 i32) (i32.const 0)
      (then (unreachable))
      (else (call $take (i32.const 0) (ref.null func))))))
