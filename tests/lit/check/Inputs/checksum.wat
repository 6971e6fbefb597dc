(module
  (memory (export "memory") 1)
  (global $total (export "total") (mut i32) (i32.const 0))
  (func $checksum (param $at i32) (param $count i32) (result i32) (local $sum i32)
    (block $done
      (loop $next
        (br_if $done (i32.eqz (local.get $count)))
        (local.set $sum
          (i32.xor (i32.rotl (local.get $sum) (i32.const 5)) (i32.load8_u (local.get $at))))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (local.set $count (i32.sub (local.get $count) (i32.const 1)))
        (br $next)))
    (global.set $total (i32.add (global.get $total) (local.get $sum)))
    (local.get $sum)))
