;; Each kind of immediate. This module is written as it prints, so it must come out unchanged.
;; RUN: wopt -S %s -o - | diff - <(grep -v '^ *;;' %s)
(module
  (type $void (func))
  (type $point (struct (field $x i32) (field (mut i8))))
  (type $bytes (array (mut i8)))
  (type $funcs (array (mut funcref)))
  (type $k (cont $void))
  (type $int (func (result i32)))
  (rec
    (type $peer (func (param (ref null $peer_k))))
    (type $peer_k (cont $peer)))
  (type $takes (func (param i32)))
  (table $t0 1 funcref)
  (table $t1 1 funcref)
  (memory $m0 1)
  (memory $m1 i64 1)
  (tag $e (param i32))
  (tag $yield)
  (global $g (mut i32) (i32.const 0))
  (elem $elem func $numbers)
  (func $numbers
    (drop (i32.const -2147483648))
    (drop (i64.const -9223372036854775808))
    (drop (f32.const 0.1))
    (drop (f32.const 16777216))
    (drop (f32.const -0))
    (drop (f32.const -inf))
    (drop (f32.const nan))
    (drop (f32.const -nan:0x1))
    (drop (f64.const 100))
    (drop (f64.const 0.30000000000000004))
    (drop (f64.const 1e+300))
    (drop (f64.const nan:0x4000000000000))
    (drop (v128.const i32x4 0x00000001 0xfffffffe 0x00000003 0x80000000)))
  (func $vectors
    (local $v v128)
    (drop (i8x16.shuffle 0 1 2 3 4 5 6 7 8 9 10 11 12 13 30 31 (local.get $v) (local.get $v)))
    (drop (i8x16.extract_lane_s 15 (local.get $v)))
    (drop (v128.load16_lane 7 (i32.const 0) (local.get $v)))
    (v128.store8_lane $m1 offset=3 1 (i64.const 0) (local.get $v)))
  (func $memories
    (drop (i32.load offset=4 align=1 (i32.const 0)))
    (drop (i64.load $m1 offset=4294967296 (i64.const 0)))
    (drop (memory.size))
    (drop (memory.size $m1))
    (memory.copy (i32.const 0) (i32.const 0) (i32.const 0))
    (memory.copy $m0 $m1 (i32.const 0) (i64.const 0) (i32.const 0))
    (memory.init $data (i32.const 0) (i32.const 0) (i32.const 0))
    (memory.init $m1 $data (i64.const 0) (i32.const 0) (i32.const 0))
    (data.drop $data)
    (atomic.fence)
    (global.set $g (global.get $g)))
  (func $tables
    (call_indirect (type $void) (i32.const 0))
    (call_indirect $t1 (type $void) (i32.const 0))
    (table.set $t0 (i32.const 0) (ref.func $numbers))
    (table.init $t1 $elem (i32.const 0) (i32.const 0) (i32.const 0))
    (table.copy $t1 $t0 (i32.const 0) (i32.const 0) (i32.const 0))
    (elem.drop $elem)
    (drop (select (result funcref) (ref.null func) (ref.null $void) (i32.const 0))))
  (func $objects
    (local $p (ref null $point))
    (local $b (ref null $bytes))
    (drop (struct.get $point $x (local.get $p)))
    (drop (struct.get_u $point 1 (local.get $p)))
    (drop (array.new_fixed $bytes 2 (i32.const 1) (i32.const 2)))
    (drop (array.new_data $bytes $data (i32.const 0) (i32.const 0)))
    (drop (array.new_elem $funcs $elem (i32.const 0) (i32.const 0)))
    (drop (ref.test (ref i31) (local.get $p)))
    (drop (ref.cast (ref null (exact $point)) (local.get $p)))
    (drop
      (block $cast (result anyref)
        (br_on_cast $cast anyref (ref $point) (local.get $p))
        (br_on_cast_fail $cast anyref nullref (ref.null any))
        (unreachable))))
  (func $control
    (drop
      (block (type $int)
        (i32.const 0)))
    (block $out
      (block
        (br_table $out 0 2 (i32.const 0)))))
  (func $exceptions
    (block $all
      (drop
        (block $caught (result i32)
          (try_table (catch $e $caught) (catch_all $all)
            (throw $e (i32.const 1)))
          (unreachable))))
    (try $outer
      (do
        (try
          (do)
          (delegate $outer)))
      (catch $e
        (drop))
      (catch_all
        (rethrow $outer))))
  (func $continuations
    (local $c (ref null $k))
    (drop (switch $peer_k $yield (ref.null $peer_k)))
    (drop (cont.bind $k $k (local.get $c)))
    (drop
      (block $paused (result (ref $k))
        (resume $k (on $yield $paused) (on $yield switch) (local.get $c))
        (resume_throw $k $e (on $yield $paused) (i32.const 0) (local.get $c))
        (unreachable))))
  (data $data)
)
