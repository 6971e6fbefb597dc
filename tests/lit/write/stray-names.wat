;; Names of things that do not exist, and subsections that wopt does not know, are dropped.
;; RUN: wopt -g %s -o - | %binary sections - | FileCheck %s
;; RUN: wopt -S %s -o - | FileCheck %s --check-prefix=TEXT

;; CHECK: "name": \02\0b\02\00\01\00\01a\01\01\00\01c{{$}}
;; TEXT:      (import "m" "f" (func (;0;) (param $a i32)))
;; TEXT-NEXT: (func (;1;) (param $c i32))
(module
  (import "m" "f" (func (param i32)))
  (func (param i32))
  (@custom "name"
    "\01\04" "\01\09\01x"
    "\02\19" "\02" "\00\02\00\01a\fe\ff\ff\ff\07\01b" "\01\02\00\01c\fe\ff\ff\ff\07\01d"
    "\63\01" "?"))
