"""Print a module whose one data segment has N bytes, each followed by twelve zeros."""

import sys

DATA = ("x" + "\\00" * 12) * int(sys.argv[1])
print(f'(module (memory (export "memory") 64) (data (i32.const 0) "{DATA}"))')
