(module (func (export "sum") (result i32) (i32.add (i32.const 3) (i32.const 2))))
(assert_return (invoke "sum") (i32.const 5))
