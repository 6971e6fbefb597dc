;; A wrong function pass is found among the sound ones of its phase, in code that no export reaches.
;; RUN: not wopt-misbehave function --check --peephole --dce %s 2>&1 | FileCheck %s --check-prefix=BODY
;; BODY:      error: function changed the behaviour of function 1 "hidden", called with (i32.const {{[0-9]+}})
;; BODY-NEXT:   state: the word at {{[0-9]+}} is 0x
;; BODY-NEXT:   before: called function 0 "log" with (i32.const {{-?[0-9]+}})
;; BODY-NEXT:   after: called function 0 "log" with (i32.const {{-?[0-9]+}})
;; BODY-NEXT:   different at that point: values

;; A wrong module pass shows in the whole module.
;; RUN: not wopt-misbehave module --check --peephole --dce --reorder-items %s 2>&1 \
;; RUN:   | FileCheck %s --check-prefix=MODULE
;; MODULE:      error: module changed how the module behaves in instantiation
;; MODULE-NEXT:   before: returned
;; MODULE-NEXT:   after: failed to link (no such export as "memory")

;; The same change is no fault in a transform, and what follows it is still compared.
;; RUN: wopt-misbehave transform --check --peephole -S %s | FileCheck %s --check-prefix=TRANSFORM
;; TRANSFORM: i32.xor
;; TRANSFORM: "calls_compared": {{[1-9]}}
(module
  (import "env" "log" (func $log (param i32)))
  (memory (export "memory") 1)
  (func $hidden (param $p i32)
    (if (i32.eq (i32.load (local.get $p)) (i32.const 123456))
      (then
        (call $log
          (i32.sub (i32.add (i32.load offset=8 (local.get $p)) (i32.const 7)) (i32.const 0)))))))
