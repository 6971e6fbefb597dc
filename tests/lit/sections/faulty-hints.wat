;; A hint that makes no sense is dropped with a warning, and the rest move before the code.
;; RUN: wopt %s -o %t.wasm 2>&1 | FileCheck %s --check-prefix=WARN
;; RUN: %binary sections %t.wasm | %match --implicit-check-not=metadata

;; WARN: the section "metadata.code.branch_hint" has malformed hints, which were dropped
;; WARN: the section "metadata.code.call_targets" has malformed hints
;; WARN: the section "metadata.code.inline" has malformed hints

;; CHECK:      "metadata.code.branch_hint": \01\00\01\03\01\01
;; CHECK-NEXT: code: {{.*}}
(module
  (func (br_if 0 (i32.const 0)))
  (@custom "metadata.code.branch_hint" "\02"
    ;; On the function, on a constant, a good one, a third value, and past the end.
    "\00\05" "\00\01\00" "\01\01\00" "\03\01\01" "\03\01\02" "\63\01\00"
    ;; No such function.
    "\01\01" "\03\01\00")
  ;; No such target, and over 100%.
  (@custom "metadata.code.call_targets" "\01\00\02" "\03\02\07\01" "\03\02\00\65")
  (@custom "metadata.code.inline" "\05"))
