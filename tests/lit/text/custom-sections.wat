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
