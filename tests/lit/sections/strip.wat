;; What -g keeps, and what each --strip option drops.
;; RUN: list() { wopt -q %s -o - "$@" | %binary sections - | grep -o '^"[^"]*' | tr -d '\n'; echo; }
;; RUN: (list; list -g; list -g --strip-dwarf; list -g --strip-debug; \
;; RUN:  list --strip-producers --strip-target-features --strip-toolchain-annotations) | %match

;; CHECK:      "binaryen.js.called".debug_info"external_debug_info"producers"target_features
;; CHECK-NEXT: "binaryen.js.called"name".debug_info"external_debug_info"producers"target_features
;; CHECK-NEXT: "binaryen.js.called"name"producers"target_features
;; CHECK-NEXT: "binaryen.js.called"producers"target_features
;; CHECK-NEXT: ".debug_info"external_debug_info
(module
  (@binaryen.js.called "") (func $f)
  (@custom ".debug_info" "dwarf")
  (@custom "external_debug_info" "\01a")
  (@custom "sourceMappingURL" "\01a")
  (@custom "producers" "\00")
  (@custom "producers" "\00")
  (@custom "target_features" "\00"))
