;; RUN: wopt-wast %s && wopt-wast --roundtrip %s
(module
  (type $bytes (array (mut i8)))
  (type $units (array i16))
  (global $before i32 (@char "é"))
  (@string $greeting "h" "é")
  (@string $wide $units "a\u{1f600}")
  (global $after (export "after") i32 (@char "\u{1f600}"))
  (func (export "char") (result i32) (i32.add (global.get $before) (@char "\n")))
  (func (export "bytes") (result i32 i32 i32)
    (array.len (global.get $greeting))
    (array.get_u $bytes (global.get $greeting) (i32.const 2))
    (array.get_u $bytes (@string "\ff") (i32.const 0)))
  (func (export "units") (result i32 i32 i32)
    (array.len (@string $units ""))
    (array.get_u $units (global.get $wide) (i32.const 1))
    (array.get_u $units (global.get $wide) (i32.const 2))))

(assert_return (get "after") (i32.const 0x1f600))
(assert_return (invoke "char") (i32.const 0xf3))
(assert_return (invoke "bytes") (i32.const 3) (i32.const 0xa9) (i32.const 0xff))
(assert_return (invoke "units") (i32.const 0) (i32.const 0xd83d) (i32.const 0xde00))

;; The type of a string is added if the module lacks it.
(module (func (export "length") (result i32) (array.len (@string "four"))))
(assert_return (invoke "length") (i32.const 4))

;; A proposal is off unless the module asks for it.
(assert_invalid (module (func (param i64) (result i64 i64)
  (i64.mul_wide_u (local.get 0) (local.get 0)))) "not enabled")
(module
  (@feature "wide-arithmetic")
  (func (export "square") (param i64) (result i64 i64)
    (i64.mul_wide_u (local.get 0) (local.get 0))))
(assert_return (invoke "square" (i64.const 0x100000000)) (i64.const 0) (i64.const 1))
