;; With no pass, everything is respelled in its shortest form and keeps its index.
;; RUN: wopt %s -o - | %binary sections - | %match --implicit-check-not=:
(module binary "\00asm\01\00\00\00"
  ;; A group of one that says it is final, and an empty group.
  ;; CHECK: type: 01 60 00 00
  "\01\8a\00" "\02" "\4e\01\4f\00\60\00\00" "\4e\00"
  "\02\01" "\00"
  ;; CHECK: function: 01 00
  "\03\04" "\81\00\80\00"
  ;; The long spelling of `funcref`, and a null initializer.
  ;; CHECK: table: 01 70 00 01
  "\04\0a" "\01" "\40\00\63\70\00\01\d0\70\0b"
  ;; The default page size.
  ;; CHECK: memory: 01 00 01
  "\05\04" "\01" "\08\01\10"
  ;; Table 0 is named, and the entry is an expression.
  ;; CHECK: elem: 01 00 41 00 0b 01 00
  "\09\0b" "\01" "\06\00\41\00\0b\70\01\d2\00\0b"
  ;; No instruction needs the data count.
  "\0c\01" "\01"
  ;; Locals in three runs, a padded constant, and memory 0 named.
  ;; CHECK: code: 01 0a 01 03 7f 41 7f 28 02 00 1a 0b
  "\0a\14" "\01\12" "\03\01\7f\00\7e\02\7f" "\41\ff\ff\7f" "\28\42\00\80\00" "\1a\0b"
  ;; CHECK: data: 01 00 41 00 0b 01 61
  "\0b\08" "\01" "\02\00\41\00\0b\01a")
