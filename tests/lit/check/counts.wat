;; What was compared is reported, and neither the check nor the threads change anything.
;; RUN: wopt %s --peephole --check --summary -o %t.checked 2>&1 | FileCheck %s
;; RUN: wopt %s --peephole -o %t.plain && cmp %t.checked %t.plain
;; RUN: wopt %s --peephole --check -j 1 -o /dev/null --report - | FileCheck %s --check-prefix=REPORT
;; RUN: wopt %s --peephole --check -j 4 -o /dev/null --report - | FileCheck %s --check-prefix=REPORT
;; CHECK:      Compared by --check
;; CHECK-NEXT:   66 of 66 calls into the module
;; CHECK-NEXT:   1 of 2 rewritten functions, and 58% of the instructions
;; REPORT:      "calls_compared": 66,
;; REPORT-NEXT: "calls_inconclusive": 0,
;; REPORT-NEXT: "functions": 2,
;; REPORT-NEXT: "functions_compared": 1,
;; REPORT-NEXT: "instructions": 12,
;; REPORT-NEXT: "instructions_compared": 7

;; RUN: wopt-plant 20 %S/Inputs/checksum.wat | FileCheck %s --check-prefix=PLANT
;; PLANT: {{1[5-9]|20}} of 20 faults caught
(module
  (func (export "ends") (param i32) (result i32)
    (if (result i32) (local.get 0)
      (then (i32.add (local.get 0) (i32.const 0)))
      (else (i32.ctz (local.get 0)))))
  (func $never_ends (param i32)
    (loop (br_if 0 (i32.or (local.get 0) (i32.const 1))))))
