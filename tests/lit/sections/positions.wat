;; Unknown sections keep their bytes, their order and their places, whatever a pass removes.
;; RUN: wopt --remove-unused-module-elements %s -o - | %binary sections - | %match
(module
  ;; CHECK:      "go:buildid": front
  (@custom "go:buildid" (before first) "front")
  ;; CHECK-NEXT: type: {{.*}}
  ;; CHECK-NEXT: "twice": one
  ;; CHECK-NEXT: "twice": two
  (@custom "twice" (after type) "one")
  (@custom "twice" (after type) "two")
  ;; CHECK-NEXT: function: {{.*}}
  (func (export "f"))
  ;; CHECK-NEXT: "": after a section that goes
  (global i32 (i32.const 0))
  (@custom "" (after global) "after a section that goes")
  ;; CHECK-NEXT: export: {{.*}}
  ;; CHECK-NEXT: code: {{.*}}
  ;; CHECK-NEXT: "component-type:a": \00\ff
  (@custom "component-type:a" "\00\ff"))
