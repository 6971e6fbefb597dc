;; Imports that share a module name, that share a type too, an empty group, and a plain import.
;; RUN: wopt %s -S -o - | FileCheck %s
(module binary "\00asm\01\00\00\00"
  "\01\04\01\60\00\00"
  "\02\27\04"
  "\01a\00\7f\02" "\01f\00\00" "\01m\02\00\01"
  "\01b\00\7e\03\7f\00\02" "\01x" "\01y"
  "\01c\00\7e\00\00\00"
  "\01d\00\00\00")

;; CHECK:      (import "a"
;; CHECK-NEXT:   (item "f" (func (;0;)))
;; CHECK-NEXT:   (item "m" (memory (;0;) 1)))
;; CHECK-NEXT: (import "b"
;; CHECK-NEXT:   (item "x" (global (;0;) i32))
;; CHECK-NEXT:   (item "y" (global (;1;) i32)))
;; CHECK-NEXT: (import "d"
;; CHECK-NEXT:   (item "" (func (;1;))))
