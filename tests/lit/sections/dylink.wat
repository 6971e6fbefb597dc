;; The lists of `dylink.0` follow their exports and imports. Its other subsections are copied.
;; RUN: wopt %s -o - | %binary sections - | grep dylink | FileCheck %s --check-prefix=SAME
;; RUN: wopt --remove-unused-module-elements --post-emscripten %s -o - | %binary sections - \
;; RUN:   | grep dylink | FileCheck %s --check-prefix=REMOVED
;; RUN: wopt --minify-imports-and-exports %s -o %t.wasm
;; RUN: (wopt -S %t.wasm -o -; %binary sections %t.wasm) | FileCheck %s --check-prefix=RENAMED

;; SAME:      "dylink.0": \01\04\01\02\03\04
;; SAME-SAME: \03\1c\03\03tls\01\0b__em_js__go\02\07unknown\03
;; SAME-SAME: \04 \03\03env\04used\01\03env\04dead\02\03env\05taken\03{{$}}

;; `taken` stays, because the GOT import of that name is still there.
;; REMOVED:      "dylink.0": \01\04\01\02\03\04
;; REMOVED-SAME: \03\0f\02\03tls\01\07unknown\03
;; REMOVED-SAME: \04\16\02\03env\04used\01\03env\05taken\03{{$}}

;; RENAMED:      (import "env" "[[USED:.]]" (func (;0;)
;; RENAMED:      (export "[[TLS:.]]")
;; RENAMED:      "dylink.0": \01\04\01\02\03\04\03\10\03\01[[TLS]]\01
;; RENAMED-SAME: \03env\01[[USED]]\01

;; A section that cannot be decoded is copied.
;; RUN: echo '(@custom "dylink.0" "\03\01\05")' | wopt - -o - | %binary sections - \
;; RUN:   | %match --check-prefix=BROKEN
;; BROKEN: "dylink.0": \03\01\05
(module
  (@custom "dylink.0" (before first) "\01\04\01\02\03\04"
    "\03\1c\03" "\03tls\01" "\0b__em_js__go\02" "\07unknown\03"
    "\04\20\03" "\03env\04used\01" "\03env\04dead\02" "\03env\05taken\03")
  (import "env" "used" (func $used))
  (import "env" "dead" (func))
  (import "env" "taken" (func))
  (import "GOT.func" "taken" (global $taken (mut i32)))
  (global (export "tls") i32 (i32.const 0))
  (global (export "__em_js__go") i32 (i32.const 1))
  (func (export "main") (result i32) (call $used) (global.get $taken)))
