;; Names that are not identifiers. This module is written as it prints, so it must come out
;; unchanged.
;; RUN: wopt -S %s -o - | diff - <(grep -v '^ *;;' %s)
(module $"a module"
  (type (;0;) (func))
  (type $s (struct (field $f i32) (field $f.1 (@name "f") i32)))
  (type (;2;) (func (param i32 i32)))
  (func $"λ (x) \"quoted\"\0a")
  (func $same)
  (func $same.2 (@name "same"))
  ;; Its suffix is taken, so it goes by its index.
  (func (@name "same") (;3;))
  (func $same.3)
  (func (@name "") (;5;))
  (func $uses (param $x i32) (param $x.1 (@name "x") i32)
    (call $"λ (x) \"quoted\"\0a")
    (call $same.2)
    (call 3)
    (call 5)
    (drop (struct.get $s $f.1 (ref.null $s)))
    (block $l
      (block $l
        (br_if $l (local.get $x))
        (br_if 1 (local.get $x.1)))
      (br $l)))
)
