;; RUN: not wopt-wast %s > %t && FileCheck %s < %t

;; Tokens. A mistake in a quoted module is placed at its first string.
(module quote "(data \"a")
;; CHECK: :[[#@LINE-1]]:[[#]]: unclosed string
(module quote "(data \"\01\")")
;; CHECK: :[[#@LINE-1]]:[[#]]: a control character in a string needs an escape
(module quote "(data \"\\q\")")
;; CHECK: :[[#@LINE-1]]:[[#]]: malformed escape sequence
(module quote "(data \"\\u41\")")
;; CHECK: :[[#@LINE-1]]:[[#]]: malformed escape sequence
(module quote "(data \"\\u{41\")")
;; CHECK: :[[#@LINE-1]]:[[#]]: malformed escape sequence
(module quote "(data \"\\u{d800}\")")
;; CHECK: :[[#@LINE-1]]:[[#]]: malformed escape sequence
(module quote ";; \ff")
;; CHECK: :[[#@LINE-1]]:[[#]]: malformed UTF-8 encoding
(module quote "(func $\"\\ff\")")
;; CHECK: :[[#@LINE-1]]:[[#]]: malformed UTF-8 encoding
(module quote "(func é)")
;; CHECK: :[[#@LINE-1]]:[[#]]: illegal character U+00E9
(module quote "(@a é)")
;; CHECK: :[[#@LINE-1]]:[[#]]: illegal character U+00E9
(module quote "(; (; ;)")
;; CHECK: :[[#@LINE-1]]:[[#]]: unclosed comment
(module quote "(@a (")
;; CHECK: :[[#@LINE-1]]:[[#]]: unclosed annotation
(module quote "(@ a)")
;; CHECK: :[[#@LINE-1]]:[[#]]: empty annotation id
(module quote "(func $)")
;; CHECK: :[[#@LINE-1]]:[[#]]: empty identifier
(module quote "(data \"a\"\"b\")")
;; CHECK: :[[#@LINE-1]]:[[#]]: missing space between two tokens
(module quote "(func")
;; CHECK: :[[#@LINE-1]]:[[#]]: this parenthesis is never closed
(module quote "(func))")
;; CHECK: :[[#@LINE-1]]:[[#]]: this parenthesis closes nothing
(module quote "(module) (module)")
;; CHECK: :[[#@LINE-1]]:[[#]]: expected the end, found `(module`

;; Conditions
(module quote "(@if (and))")
;; CHECK: :[[#@LINE-1]]:[[#]]: @if needs a (@then ...)
(module quote "(@then)")
;; CHECK: :[[#@LINE-1]]:[[#]]: misplaced @then
(module quote "(@if (and) (@else))")
;; CHECK: :[[#@LINE-1]]:[[#]]: misplaced @else
(module quote "(@if (and) (@then) (func))")
;; CHECK: :[[#@LINE-1]]:[[#]]: only one (@else ...) can follow (@then ...)
(module quote "(@if (@then))")
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a condition, found the end
(module quote "(@if (and) (or) (@then))")
;; CHECK: :[[#@LINE-1]]:[[#]]: expected (@then ...), found `(or`
(module quote "(@if (or (and) $x) (@then))")
;; CHECK: :[[#@LINE-1]]:[[#]]: the variable `$x` is not set
(module quote "(@if \"a\" (@then))")
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a boolean, but `"a"` is a string
(module quote "(@if (< \"a\" (1 2 3)) (@then))")
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a string, but `(1` is a version
(module quote "(@if (= \"a\") (@then))")
;; CHECK: :[[#@LINE-1]]:[[#]]: `=` takes two operands
(module quote "(@if (not) (@then))")
;; CHECK: :[[#@LINE-1]]:[[#]]: `not` takes one operand
(module quote "(@if (xor) (@then))")
;; CHECK: :[[#@LINE-1]]:[[#]]: unknown operator `xor` in a condition

;; Fields
(module (fun))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a module field, found `(fun`
(module (func $f) (func $f))
;; CHECK: :[[#@LINE-1]]:[[#]]: duplicate function `$f`
(module (func (param $x i32) (local $x i32)))
;; CHECK: :[[#@LINE-1]]:[[#]]: duplicate local `$x`
(module (func) (import "m" "f" (func)))
;; CHECK: :[[#@LINE-1]]:[[#]]: imports must come before the module's own definitions
(module (import "m" "f" (type)))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected `(func`, `(table`, `(memory`, `(global` or `(tag`
(module (export "\ff" (func 0)))
;; CHECK: :[[#@LINE-1]]:[[#]]: malformed UTF-8 encoding
(module (export f (func 0)))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a string, found `f`
(module (func) (start 0) (start 0))
;; CHECK: :[[#@LINE-1]]:[[#]]: a module has at most one start function
(module (start))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected the name or index of a function, found `)`
(module (memory 1 (pagesize 3)))
;; CHECK: :[[#@LINE-1]]:[[#]]: the page size must be a power of two
(module (table 1 i32))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a reference type, found `i32`
(module (elem funcref ref.null func))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a folded instruction, found `ref.null`
(module (rec (func)))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected `(type`, found `(func`
(module (type i32))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected `(func`, `(struct`, `(array` or `(cont`, found `i32`
(module (global i8))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a value type, found `i8`
(module (global (ref thing)))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a heap type, found `thing`
(module (func (type 7) (param i32)))
;; CHECK: :[[#@LINE-1]]:[[#]]: unknown type 7
(module (type $t (func)) (func (type $t) (param i32)))
;; CHECK: :[[#@LINE-1]]:[[#]]: the parameters and results differ from those of type `$t`

;; Instructions
(module (func call $nobody))
;; CHECK: :[[#@LINE-1]]:[[#]]: unknown function `$nobody`
(module (func block $l end br $l))
;; CHECK: :[[#@LINE-1]]:[[#]]: unknown label `$l`
(module (type (struct)) (func struct.get 0 $x))
;; CHECK: :[[#@LINE-1]]:[[#]]: unknown field `$x`
(module (func block $a end $b))
;; CHECK: :[[#@LINE-1]]:[[#]]: `$b` is not the label of this block
(module (func block))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected `end`, found `)`
(module (func (block end)))
;; CHECK: :[[#@LINE-1]]:[[#]]: unexpected `end`
(module (func loop else end))
;; CHECK: :[[#@LINE-1]]:[[#]]: unexpected `else`
(module (func (if (nop))))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected `(then`, found `)`
(module (func (try (do) (catch_all) (catch_all))))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected `)`, found `(catch_all`
(module (func (drop nop)))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a folded instruction, found `nop`
(module (func (block (param $x i32))))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a value type, found `$x`
(module (func i32.const 0x1_0000_0000))
;; CHECK: :[[#@LINE-1]]:[[#]]: `0x1_0000_0000` is out of range for an integer of 32 bits
(module (func i32.load align=3))
;; CHECK: :[[#@LINE-1]]:[[#]]: the alignment must be a power of two
(module (func v128.const i32x2))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a vector shape, found `i32x2`
(module (func xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected an instruction, found `{{x{60}\.\.\.}}`

;; Annotations
(module (func) (@name "late"))
;; CHECK: :[[#@LINE-1]]:[[#]]: misplaced @name
(module (func (@custom "c")))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected an instruction, found `(@custom`
(module (@custom "c" (near func)))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected `(before` or `(after`, found `(near`
(module (@custom "c" (before last)))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected the name of a standard section, found `last`
(module (@feature "magic"))
;; CHECK: :[[#@LINE-1]]:[[#]]: unknown feature `"magic"`
(module (func (@char "ab")))
;; CHECK: :[[#@LINE-1]]:[[#]]: @char takes exactly one character
(module (@string))
;; CHECK: :[[#@LINE-1]]:[[#]]: expected a string, found `)`
(module (type (array i32)) (@string $s 0 ""))
;; CHECK: :[[#@LINE-1]]:[[#]]: @string needs an array of i8 or i16, which `0` is not
(module (type (array i16)) (@string $s 0 "\ff"))
;; CHECK: :[[#@LINE-1]]:[[#]]: malformed UTF-8 encoding
(module (@metadata.code.inline "") (memory 0))
;; CHECK: :[[#@LINE-1]]:[[#]]: @metadata.code.inline is not in a function
(module (global i32 (@metadata.code.inline "") nop))
;; CHECK: :[[#@LINE-1]]:[[#]]: @metadata.code.inline is not in a function
(module (func (@metadata.code.inline "") (@metadata.code.inline "") call 0))
;; CHECK: :[[#@LINE-1]]:[[#]]: duplicate @metadata.code.inline
(module (func (@metadata.code.branch_hint "\02") br_if 0))
;; CHECK: :[[#@LINE-1]]:[[#]]: a branch hint is "\00" or "\01"
(module (func (@metadata.code.branch_hint "\01") nop))
;; CHECK: :[[#@LINE-1]]:[[#]]: @metadata.code.branch_hint does not apply to nop
(module (func (@metadata.code.instr_freq (freq -1)) nop))
;; CHECK: :[[#@LINE-1]]:[[#]]: a frequency must be zero or more
(module (func (@metadata.code.call_targets (target 0 0.6) (target 0 0.5)) call_indirect))
;; CHECK: :[[#@LINE-1]]:[[#]]: the shares of the targets must add up to between 0 and 1

;; CHECK: 0 passed, 79 failed
