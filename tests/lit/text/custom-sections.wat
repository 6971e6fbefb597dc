;; RUN: wopt %s -S -o - | FileCheck %s
;; CHECK:      (@custom "front" (before first)
;; CHECK-NEXT: (@custom "first" (after func)
;; CHECK-NEXT: (@custom "second" (after func) "ab")
;; CHECK-NEXT: (@custom "back" (after
;; CHECK-NOT:  unknown
(@custom "back")
(@custom "second" (before global) "a" "b")
(@custom "first" (after func))
(@unknown [,;] ")" (@if (; ) ;) x"y"))
(@custom "front" (before first))
(func (@unknown))
(global i32 (i32.const 0))

;; A name section that is spelt out takes the place of the identifiers.
;; RUN: echo '(func $id) (@custom "name" "\01\08\01\00\05given")' | wopt - -S -o - \
;; RUN:   | FileCheck %s --check-prefix=NAME
;; NAME: (func $given
