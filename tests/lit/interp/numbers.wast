;; RUN: wopt-wast %s
;;
;; Every load, and every numeric instruction that neither traps nor is relaxed, on all pairs of the
;; operands below. The results are hashed, with each NaN as zero. The expected hashes are V8's.
(module
  (type $op (func (param i32 i32 i32) (result v128)))
  (memory 1)
  (data (i32.const 0)
    "\00\00\00\00\00\00\00\00\01\00\00\00\00\00\00\80"
    "\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\ff\7f\21\00\00\00"
    "\00\00\00\80\00\00\00\80\00\80\00\80\01\ff\80\7f"
    "\87\56\34\12\f0\de\bc\9a\02\05\10\0f\ff\7f\ff\00"
    "\23\00\00\00\00\00\00\00\7f\ff\ff\ff\80\00\00\80"
    "\00\00\20\40\00\00\c0\bf\00\00\80\7f\00\00\c0\7f"
    "\00\00\00\bf\5e\d0\32\4f\5e\d0\32\cf\ca\02\00\00"
    "\00\00\c0\7f\23\c7\0a\5f\cd\cc\cc\3d\00\00\00\80"
    "\5e\d0\32\cf\00\00\80\4b\00\00\60\40\00\00\80\ff"
    "\00\00\00\00\00\00\04\c0\00\00\f0\ff\ff\ff\ef\41"
    "\9c\75\00\88\3c\e4\37\7e\00\00\00\00\00\00\f8\7f"
    "\9a\99\99\99\99\99\b9\3f\00\00\00\00\00\00\00\80"
    "\00\00\10\00\00\00\e0\41\00\3d\91\60\e4\58\e1\c3"
    "\01\00\00\00\80\00\00\80\01\00\00\20\00\00\20\00")
  (table funcref (elem
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19
    20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39
    40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59
    60 61 62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79
    80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95 96 97 98 99
    100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119
    120 121 122 123 124 125 126 127 128 129 130 131 132 133 134 135 136 137 138 139
    140 141 142 143 144 145 146 147 148 149 150 151 152 153 154 155 156 157 158 159
    160 161 162 163 164 165 166 167 168 169 170 171 172 173 174 175 176 177 178 179
    180 181 182 183 184 185 186 187 188 189 190 191 192 193 194 195 196 197 198 199
    200 201 202 203 204 205 206 207 208 209 210 211 212 213 214 215 216 217 218 219
    220 221 222 223 224 225 226 227 228 229 230 231 232 233 234 235 236 237 238 239
    240 241 242 243 244 245 246 247 248 249 250 251 252 253 254 255 256 257 258 259
    260 261 262 263 264 265 266 267 268 269 270 271 272 273 274 275 276 277 278 279
    280 281 282 283 284 285 286 287 288 289 290 291 292 293 294 295 296 297 298 299
    300 301 302 303 304 305 306 307 308 309 310 311 312 313 314 315 316 317 318 319
    320 321 322 323 324 325 326 327 328 329 330 331 332 333 334 335 336 337 338 339
    340 341 342 343 344 345 346 347 348 349 350 351 352 353 354 355 356 357 358 359
    360 361 362 363))

  (func (type $op) (call $i32 (i32.load (local.get 0))))
  (func (type $op) (call $i64 (i64.load (local.get 0))))
  (func (type $op) (call $f32 (f32.load (local.get 0))))
  (func (type $op) (call $f64 (f64.load (local.get 0))))
  (func (type $op) (call $i32 (i32.load8_s (local.get 0))))
  (func (type $op) (call $i32 (i32.load8_u (local.get 0))))
  (func (type $op) (call $i32 (i32.load16_s (local.get 0))))
  (func (type $op) (call $i32 (i32.load16_u (local.get 0))))
  (func (type $op) (call $i64 (i64.load8_s (local.get 0))))
  (func (type $op) (call $i64 (i64.load8_u (local.get 0))))
  (func (type $op) (call $i64 (i64.load16_s (local.get 0))))
  (func (type $op) (call $i64 (i64.load16_u (local.get 0))))
  (func (type $op) (call $i64 (i64.load32_s (local.get 0))))
  (func (type $op) (call $i64 (i64.load32_u (local.get 0))))
  (func (type $op) (call $i32 (i32.eqz (i32.load (local.get 0)))))
  (func (type $op) (call $i32 (i32.eq (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.ne (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.lt_s (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.lt_u (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.gt_s (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.gt_u (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.le_s (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.le_u (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.ge_s (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.ge_u (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i64.eqz (i64.load (local.get 0)))))
  (func (type $op) (call $i32 (i64.eq (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i32 (i64.ne (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i32 (i64.lt_s (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i32 (i64.lt_u (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i32 (i64.gt_s (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i32 (i64.gt_u (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i32 (i64.le_s (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i32 (i64.le_u (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i32 (i64.ge_s (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i32 (i64.ge_u (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i32 (f32.eq (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $i32 (f32.ne (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $i32 (f32.lt (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $i32 (f32.gt (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $i32 (f32.le (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $i32 (f32.ge (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $i32 (f64.eq (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $i32 (f64.ne (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $i32 (f64.lt (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $i32 (f64.gt (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $i32 (f64.le (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $i32 (f64.ge (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.clz (i32.load (local.get 0)))))
  (func (type $op) (call $i32 (i32.ctz (i32.load (local.get 0)))))
  (func (type $op) (call $i32 (i32.popcnt (i32.load (local.get 0)))))
  (func (type $op) (call $i32 (i32.add (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.sub (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.mul (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.and (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.or (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.xor (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.shl (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.shr_s (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.shr_u (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.rotl (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.rotr (i32.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i64 (i64.clz (i64.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.ctz (i64.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.popcnt (i64.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.add (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i64 (i64.sub (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i64 (i64.mul (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i64 (i64.and (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i64 (i64.or (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i64 (i64.xor (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i64 (i64.shl (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i64 (i64.shr_s (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i64 (i64.shr_u (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i64 (i64.rotl (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $i64 (i64.rotr (i64.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $f32 (f32.abs (f32.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.neg (f32.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.ceil (f32.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.floor (f32.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.trunc (f32.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.nearest (f32.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.sqrt (f32.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.add (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $f32 (f32.sub (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $f32 (f32.mul (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $f32 (f32.div (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $f32 (f32.min (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $f32 (f32.max (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $f32 (f32.copysign (f32.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $f64 (f64.abs (f64.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.neg (f64.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.ceil (f64.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.floor (f64.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.trunc (f64.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.nearest (f64.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.sqrt (f64.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.add (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $f64 (f64.sub (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $f64 (f64.mul (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $f64 (f64.div (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $f64 (f64.min (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $f64 (f64.max (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $f64 (f64.copysign (f64.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $i32 (i32.wrap_i64 (i64.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.extend_i32_s (i32.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.extend_i32_u (i32.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.convert_i32_s (i32.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.convert_i32_u (i32.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.convert_i64_s (i64.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.convert_i64_u (i64.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.demote_f64 (f64.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.convert_i32_s (i32.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.convert_i32_u (i32.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.convert_i64_s (i64.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.convert_i64_u (i64.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.promote_f32 (f32.load (local.get 0)))))
  (func (type $op) (call $i32 (i32.reinterpret_f32 (f32.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.reinterpret_f64 (f64.load (local.get 0)))))
  (func (type $op) (call $f32 (f32.reinterpret_i32 (i32.load (local.get 0)))))
  (func (type $op) (call $f64 (f64.reinterpret_i64 (i64.load (local.get 0)))))
  (func (type $op) (call $i32 (i32.extend8_s (i32.load (local.get 0)))))
  (func (type $op) (call $i32 (i32.extend16_s (i32.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.extend8_s (i64.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.extend16_s (i64.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.extend32_s (i64.load (local.get 0)))))
  (func (type $op) (call $i32 (i32.trunc_sat_f32_s (f32.load (local.get 0)))))
  (func (type $op) (call $i32 (i32.trunc_sat_f32_u (f32.load (local.get 0)))))
  (func (type $op) (call $i32 (i32.trunc_sat_f64_s (f64.load (local.get 0)))))
  (func (type $op) (call $i32 (i32.trunc_sat_f64_u (f64.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.trunc_sat_f32_s (f32.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.trunc_sat_f32_u (f32.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.trunc_sat_f64_s (f64.load (local.get 0)))))
  (func (type $op) (call $i64 (i64.trunc_sat_f64_u (f64.load (local.get 0)))))
  (func (type $op) (call $v128 (v128.load (local.get 0))))
  (func (type $op) (call $v128 (v128.load8x8_s (local.get 0))))
  (func (type $op) (call $v128 (v128.load8x8_u (local.get 0))))
  (func (type $op) (call $v128 (v128.load16x4_s (local.get 0))))
  (func (type $op) (call $v128 (v128.load16x4_u (local.get 0))))
  (func (type $op) (call $v128 (v128.load32x2_s (local.get 0))))
  (func (type $op) (call $v128 (v128.load32x2_u (local.get 0))))
  (func (type $op) (call $v128 (v128.load8_splat (local.get 0))))
  (func (type $op) (call $v128 (v128.load16_splat (local.get 0))))
  (func (type $op) (call $v128 (v128.load32_splat (local.get 0))))
  (func (type $op) (call $v128 (v128.load64_splat (local.get 0))))
  (func (type $op) (call $v128 (i8x16.shuffle 0 17 2 31 4 4 16 7 8 9 26 11 12 1 14 15 (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.swizzle (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.splat (i32.load (local.get 0)))))
  (func (type $op) (call $v128 (i16x8.splat (i32.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.splat (i32.load (local.get 0)))))
  (func (type $op) (call $v128 (i64x2.splat (i64.load (local.get 0)))))
  (func (type $op) (call $f32x4 (f32x4.splat (f32.load (local.get 0)))))
  (func (type $op) (call $f64x2 (f64x2.splat (f64.load (local.get 0)))))
  (func (type $op) (call $i32 (i8x16.extract_lane_s 1 (v128.load (local.get 0)))))
  (func (type $op) (call $i32 (i8x16.extract_lane_u 1 (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i8x16.replace_lane 1 (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i16x8.extract_lane_s 1 (v128.load (local.get 0)))))
  (func (type $op) (call $i32 (i16x8.extract_lane_u 1 (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i16x8.replace_lane 1 (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i32 (i32x4.extract_lane 1 (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.replace_lane 1 (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $i64 (i64x2.extract_lane 1 (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i64x2.replace_lane 1 (v128.load (local.get 0)) (i64.load (local.get 1)))))
  (func (type $op) (call $f32 (f32x4.extract_lane 1 (v128.load (local.get 0)))))
  (func (type $op) (call $f32x4 (f32x4.replace_lane 1 (v128.load (local.get 0)) (f32.load (local.get 1)))))
  (func (type $op) (call $f64 (f64x2.extract_lane 1 (v128.load (local.get 0)))))
  (func (type $op) (call $f64x2 (f64x2.replace_lane 1 (v128.load (local.get 0)) (f64.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.eq (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.ne (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.lt_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.lt_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.gt_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.gt_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.le_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.le_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.ge_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.ge_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.eq (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.ne (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.lt_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.lt_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.gt_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.gt_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.le_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.le_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.ge_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.ge_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.eq (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.ne (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.lt_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.lt_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.gt_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.gt_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.le_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.le_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.ge_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.ge_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (f32x4.eq (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (f32x4.ne (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (f32x4.lt (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (f32x4.gt (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (f32x4.le (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (f32x4.ge (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (f64x2.eq (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (f64x2.ne (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (f64x2.lt (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (f64x2.gt (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (f64x2.le (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (f64x2.ge (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (v128.not (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (v128.and (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (v128.andnot (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (v128.or (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (v128.xor (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (v128.bitselect (v128.load (local.get 0)) (v128.load (local.get 1)) (v128.load (local.get 2)))))
  (func (type $op) (call $i32 (v128.any_true (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (v128.load8_lane 1 (local.get 0) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (v128.load16_lane 1 (local.get 0) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (v128.load32_lane 1 (local.get 0) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (v128.load64_lane 1 (local.get 0) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (v128.load32_zero (local.get 0))))
  (func (type $op) (call $v128 (v128.load64_zero (local.get 0))))
  (func (type $op) (call $f32x4 (f32x4.demote_f64x2_zero (v128.load (local.get 0)))))
  (func (type $op) (call $f64x2 (f64x2.promote_low_f32x4 (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i8x16.abs (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i8x16.neg (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i8x16.popcnt (v128.load (local.get 0)))))
  (func (type $op) (call $i32 (i8x16.all_true (v128.load (local.get 0)))))
  (func (type $op) (call $i32 (i8x16.bitmask (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i8x16.narrow_i16x8_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.narrow_i16x8_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f32x4 (f32x4.ceil (v128.load (local.get 0)))))
  (func (type $op) (call $f32x4 (f32x4.floor (v128.load (local.get 0)))))
  (func (type $op) (call $f32x4 (f32x4.trunc (v128.load (local.get 0)))))
  (func (type $op) (call $f32x4 (f32x4.nearest (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i8x16.shl (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.shr_s (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.shr_u (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.add (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.add_sat_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.add_sat_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.sub (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.sub_sat_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.sub_sat_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f64x2 (f64x2.ceil (v128.load (local.get 0)))))
  (func (type $op) (call $f64x2 (f64x2.floor (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i8x16.min_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.min_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.max_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i8x16.max_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f64x2 (f64x2.trunc (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i8x16.avgr_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.extadd_pairwise_i8x16_s (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i16x8.extadd_pairwise_i8x16_u (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.extadd_pairwise_i16x8_s (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.extadd_pairwise_i16x8_u (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i16x8.abs (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i16x8.neg (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i16x8.q15mulr_sat_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $i32 (i16x8.all_true (v128.load (local.get 0)))))
  (func (type $op) (call $i32 (i16x8.bitmask (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i16x8.narrow_i32x4_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.narrow_i32x4_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.extend_low_i8x16_s (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i16x8.extend_high_i8x16_s (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i16x8.extend_low_i8x16_u (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i16x8.extend_high_i8x16_u (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i16x8.shl (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.shr_s (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.shr_u (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.add (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.add_sat_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.add_sat_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.sub (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.sub_sat_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.sub_sat_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f64x2 (f64x2.nearest (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i16x8.mul (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.min_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.min_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.max_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.max_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.avgr_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.extmul_low_i8x16_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.extmul_high_i8x16_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.extmul_low_i8x16_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i16x8.extmul_high_i8x16_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.abs (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.neg (v128.load (local.get 0)))))
  (func (type $op) (call $i32 (i32x4.all_true (v128.load (local.get 0)))))
  (func (type $op) (call $i32 (i32x4.bitmask (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.extend_low_i16x8_s (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.extend_high_i16x8_s (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.extend_low_i16x8_u (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.extend_high_i16x8_u (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.shl (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.shr_s (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.shr_u (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.add (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.sub (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.mul (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.min_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.min_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.max_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.max_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.dot_i16x8_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.extmul_low_i16x8_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.extmul_high_i16x8_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.extmul_low_i16x8_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.extmul_high_i16x8_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.abs (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i64x2.neg (v128.load (local.get 0)))))
  (func (type $op) (call $i32 (i64x2.all_true (v128.load (local.get 0)))))
  (func (type $op) (call $i32 (i64x2.bitmask (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i64x2.extend_low_i32x4_s (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i64x2.extend_high_i32x4_s (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i64x2.extend_low_i32x4_u (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i64x2.extend_high_i32x4_u (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i64x2.shl (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.shr_s (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.shr_u (v128.load (local.get 0)) (i32.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.add (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.sub (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.mul (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.eq (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.ne (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.lt_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.gt_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.le_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.ge_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.extmul_low_i32x4_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.extmul_high_i32x4_s (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.extmul_low_i32x4_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i64x2.extmul_high_i32x4_u (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f32x4 (f32x4.abs (v128.load (local.get 0)))))
  (func (type $op) (call $f32x4 (f32x4.neg (v128.load (local.get 0)))))
  (func (type $op) (call $f32x4 (f32x4.sqrt (v128.load (local.get 0)))))
  (func (type $op) (call $f32x4 (f32x4.add (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f32x4 (f32x4.sub (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f32x4 (f32x4.mul (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f32x4 (f32x4.div (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f32x4 (f32x4.min (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f32x4 (f32x4.max (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f32x4 (f32x4.pmin (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f32x4 (f32x4.pmax (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f64x2 (f64x2.abs (v128.load (local.get 0)))))
  (func (type $op) (call $f64x2 (f64x2.neg (v128.load (local.get 0)))))
  (func (type $op) (call $f64x2 (f64x2.sqrt (v128.load (local.get 0)))))
  (func (type $op) (call $f64x2 (f64x2.add (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f64x2 (f64x2.sub (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f64x2 (f64x2.mul (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f64x2 (f64x2.div (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f64x2 (f64x2.min (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f64x2 (f64x2.max (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f64x2 (f64x2.pmin (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $f64x2 (f64x2.pmax (v128.load (local.get 0)) (v128.load (local.get 1)))))
  (func (type $op) (call $v128 (i32x4.trunc_sat_f32x4_s (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.trunc_sat_f32x4_u (v128.load (local.get 0)))))
  (func (type $op) (call $f32x4 (f32x4.convert_i32x4_s (v128.load (local.get 0)))))
  (func (type $op) (call $f32x4 (f32x4.convert_i32x4_u (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.trunc_sat_f64x2_s_zero (v128.load (local.get 0)))))
  (func (type $op) (call $v128 (i32x4.trunc_sat_f64x2_u_zero (v128.load (local.get 0)))))
  (func (type $op) (call $f64x2 (f64x2.convert_low_i32x4_s (v128.load (local.get 0)))))
  (func (type $op) (call $f64x2 (f64x2.convert_low_i32x4_u (v128.load (local.get 0)))))

  (func $i32 (param i32) (result v128) (call $i64 (i64.extend_i32_u (local.get 0))))
  (func $i64 (param i64) (result v128) (i64x2.splat (local.get 0)))
  (func $f32 (param f32) (result v128) (call $f32x4 (f32x4.splat (local.get 0))))
  (func $f64 (param f64) (result v128) (call $f64x2 (f64x2.splat (local.get 0))))
  (func $v128 (param v128) (result v128) (local.get 0))
  (func $f32x4 (param v128) (result v128)
    (v128.and (local.get 0) (f32x4.eq (local.get 0) (local.get 0))))
  (func $f64x2 (param v128) (result v128)
    (v128.and (local.get 0) (f64x2.eq (local.get 0) (local.get 0))))

  (func $mix (param $hash i64) (param $word i64) (result i64)
    (i64.rotl (i64.mul (i64.add (local.get $hash) (local.get $word)) (i64.const 0x9e3779b97f4a7c15))
      (i64.const 29)))
  (func (export "hash") (param $op i32) (result i32)
    (local $a i32) (local $b i32) (local $result v128) (local $hash i64)
    (loop $rows
      (local.set $b (i32.const 0))
      (loop $columns
        (local.set $result
          (call_indirect (type $op) (local.get $a) (local.get $b) (i32.const 48) (local.get $op)))
        (local.set $hash
          (call $mix (call $mix (local.get $hash) (i64x2.extract_lane 0 (local.get $result)))
            (i64x2.extract_lane 1 (local.get $result))))
        (br_if $columns
          (i32.lt_u (local.tee $b (i32.add (local.get $b) (i32.const 16))) (i32.const 224))))
      (br_if $rows
        (i32.lt_u (local.tee $a (i32.add (local.get $a) (i32.const 16))) (i32.const 224))))
    (i32.wrap_i64 (local.get $hash))))

(assert_return (invoke "hash" (i32.const 0)) (i32.const 0xe3c46aa0)) ;; i32.load
(assert_return (invoke "hash" (i32.const 1)) (i32.const 0x87ad3f81)) ;; i64.load
(assert_return (invoke "hash" (i32.const 2)) (i32.const 0x6f3c0a67)) ;; f32.load
(assert_return (invoke "hash" (i32.const 3)) (i32.const 0x31eaaf78)) ;; f64.load
(assert_return (invoke "hash" (i32.const 4)) (i32.const 0xa7fae946)) ;; i32.load8_s
(assert_return (invoke "hash" (i32.const 5)) (i32.const 0x98a6ee2b)) ;; i32.load8_u
(assert_return (invoke "hash" (i32.const 6)) (i32.const 0xe1f34901)) ;; i32.load16_s
(assert_return (invoke "hash" (i32.const 7)) (i32.const 0x1f301df4)) ;; i32.load16_u
(assert_return (invoke "hash" (i32.const 8)) (i32.const 0x3482ccc6)) ;; i64.load8_s
(assert_return (invoke "hash" (i32.const 9)) (i32.const 0x98a6ee2b)) ;; i64.load8_u
(assert_return (invoke "hash" (i32.const 10)) (i32.const 0x96d79055)) ;; i64.load16_s
(assert_return (invoke "hash" (i32.const 11)) (i32.const 0x1f301df4)) ;; i64.load16_u
(assert_return (invoke "hash" (i32.const 12)) (i32.const 0x4e32be5b)) ;; i64.load32_s
(assert_return (invoke "hash" (i32.const 13)) (i32.const 0xe3c46aa0)) ;; i64.load32_u
(assert_return (invoke "hash" (i32.const 14)) (i32.const 0xf5b8773f)) ;; i32.eqz
(assert_return (invoke "hash" (i32.const 15)) (i32.const 0x45326e58)) ;; i32.eq
(assert_return (invoke "hash" (i32.const 16)) (i32.const 0xf7c19c15)) ;; i32.ne
(assert_return (invoke "hash" (i32.const 17)) (i32.const 0xd9a4c0ae)) ;; i32.lt_s
(assert_return (invoke "hash" (i32.const 18)) (i32.const 0x65995b92)) ;; i32.lt_u
(assert_return (invoke "hash" (i32.const 19)) (i32.const 0xdcc04f99)) ;; i32.gt_s
(assert_return (invoke "hash" (i32.const 20)) (i32.const 0x2dea5745)) ;; i32.gt_u
(assert_return (invoke "hash" (i32.const 21)) (i32.const 0x4941540c)) ;; i32.le_s
(assert_return (invoke "hash" (i32.const 22)) (i32.const 0x155244bf)) ;; i32.le_u
(assert_return (invoke "hash" (i32.const 23)) (i32.const 0x14690f34)) ;; i32.ge_s
(assert_return (invoke "hash" (i32.const 24)) (i32.const 0xbcd12344)) ;; i32.ge_u
(assert_return (invoke "hash" (i32.const 25)) (i32.const 0x00379a29)) ;; i64.eqz
(assert_return (invoke "hash" (i32.const 26)) (i32.const 0x0f5254f8)) ;; i64.eq
(assert_return (invoke "hash" (i32.const 27)) (i32.const 0xb0c15b3d)) ;; i64.ne
(assert_return (invoke "hash" (i32.const 28)) (i32.const 0x1a8ace53)) ;; i64.lt_s
(assert_return (invoke "hash" (i32.const 29)) (i32.const 0x4334f254)) ;; i64.lt_u
(assert_return (invoke "hash" (i32.const 30)) (i32.const 0x3f4b7538)) ;; i64.gt_s
(assert_return (invoke "hash" (i32.const 31)) (i32.const 0xa7def668)) ;; i64.gt_u
(assert_return (invoke "hash" (i32.const 32)) (i32.const 0xdbd829ab)) ;; i64.le_s
(assert_return (invoke "hash" (i32.const 33)) (i32.const 0x06a18a7a)) ;; i64.le_u
(assert_return (invoke "hash" (i32.const 34)) (i32.const 0xf423af9b)) ;; i64.ge_s
(assert_return (invoke "hash" (i32.const 35)) (i32.const 0xc1252de0)) ;; i64.ge_u
(assert_return (invoke "hash" (i32.const 36)) (i32.const 0x08a5eb62)) ;; f32.eq
(assert_return (invoke "hash" (i32.const 37)) (i32.const 0xe9533d5a)) ;; f32.ne
(assert_return (invoke "hash" (i32.const 38)) (i32.const 0xd871705b)) ;; f32.lt
(assert_return (invoke "hash" (i32.const 39)) (i32.const 0xf9ac97bd)) ;; f32.gt
(assert_return (invoke "hash" (i32.const 40)) (i32.const 0xd7e42955)) ;; f32.le
(assert_return (invoke "hash" (i32.const 41)) (i32.const 0x2e89c3ca)) ;; f32.ge
(assert_return (invoke "hash" (i32.const 42)) (i32.const 0xd0926f8f)) ;; f64.eq
(assert_return (invoke "hash" (i32.const 43)) (i32.const 0x156894c1)) ;; f64.ne
(assert_return (invoke "hash" (i32.const 44)) (i32.const 0xd2ad5047)) ;; f64.lt
(assert_return (invoke "hash" (i32.const 45)) (i32.const 0x5247ef9e)) ;; f64.gt
(assert_return (invoke "hash" (i32.const 46)) (i32.const 0x4779fb26)) ;; f64.le
(assert_return (invoke "hash" (i32.const 47)) (i32.const 0x074eb761)) ;; f64.ge
(assert_return (invoke "hash" (i32.const 48)) (i32.const 0x3ba14500)) ;; i32.clz
(assert_return (invoke "hash" (i32.const 49)) (i32.const 0x367cd4ce)) ;; i32.ctz
(assert_return (invoke "hash" (i32.const 50)) (i32.const 0xcee8d83b)) ;; i32.popcnt
(assert_return (invoke "hash" (i32.const 51)) (i32.const 0x28a547dd)) ;; i32.add
(assert_return (invoke "hash" (i32.const 52)) (i32.const 0x2ef21997)) ;; i32.sub
(assert_return (invoke "hash" (i32.const 53)) (i32.const 0x2d5d3cde)) ;; i32.mul
(assert_return (invoke "hash" (i32.const 54)) (i32.const 0xf04b838e)) ;; i32.and
(assert_return (invoke "hash" (i32.const 55)) (i32.const 0x2bb9999f)) ;; i32.or
(assert_return (invoke "hash" (i32.const 56)) (i32.const 0x163f5a0b)) ;; i32.xor
(assert_return (invoke "hash" (i32.const 57)) (i32.const 0x0d7d2ea0)) ;; i32.shl
(assert_return (invoke "hash" (i32.const 58)) (i32.const 0x3415cb3f)) ;; i32.shr_s
(assert_return (invoke "hash" (i32.const 59)) (i32.const 0x16b240f7)) ;; i32.shr_u
(assert_return (invoke "hash" (i32.const 60)) (i32.const 0xbcf6c1ed)) ;; i32.rotl
(assert_return (invoke "hash" (i32.const 61)) (i32.const 0x1aedce9e)) ;; i32.rotr
(assert_return (invoke "hash" (i32.const 62)) (i32.const 0x873687b9)) ;; i64.clz
(assert_return (invoke "hash" (i32.const 63)) (i32.const 0xbe68652b)) ;; i64.ctz
(assert_return (invoke "hash" (i32.const 64)) (i32.const 0xa2c575ac)) ;; i64.popcnt
(assert_return (invoke "hash" (i32.const 65)) (i32.const 0xee27ff7d)) ;; i64.add
(assert_return (invoke "hash" (i32.const 66)) (i32.const 0x4d77d604)) ;; i64.sub
(assert_return (invoke "hash" (i32.const 67)) (i32.const 0x1f77c16e)) ;; i64.mul
(assert_return (invoke "hash" (i32.const 68)) (i32.const 0xab15ecb0)) ;; i64.and
(assert_return (invoke "hash" (i32.const 69)) (i32.const 0x4946e81e)) ;; i64.or
(assert_return (invoke "hash" (i32.const 70)) (i32.const 0xac9dfdd2)) ;; i64.xor
(assert_return (invoke "hash" (i32.const 71)) (i32.const 0xeda64dce)) ;; i64.shl
(assert_return (invoke "hash" (i32.const 72)) (i32.const 0x694895d1)) ;; i64.shr_s
(assert_return (invoke "hash" (i32.const 73)) (i32.const 0x92087653)) ;; i64.shr_u
(assert_return (invoke "hash" (i32.const 74)) (i32.const 0x3adab2f3)) ;; i64.rotl
(assert_return (invoke "hash" (i32.const 75)) (i32.const 0x8881414f)) ;; i64.rotr
(assert_return (invoke "hash" (i32.const 76)) (i32.const 0x1df4ea66)) ;; f32.abs
(assert_return (invoke "hash" (i32.const 77)) (i32.const 0x8a1465cd)) ;; f32.neg
(assert_return (invoke "hash" (i32.const 78)) (i32.const 0x7425a565)) ;; f32.ceil
(assert_return (invoke "hash" (i32.const 79)) (i32.const 0xbc96b22d)) ;; f32.floor
(assert_return (invoke "hash" (i32.const 80)) (i32.const 0x2c672382)) ;; f32.trunc
(assert_return (invoke "hash" (i32.const 81)) (i32.const 0x2c672382)) ;; f32.nearest
(assert_return (invoke "hash" (i32.const 82)) (i32.const 0x133f2b4b)) ;; f32.sqrt
(assert_return (invoke "hash" (i32.const 83)) (i32.const 0x02915a4f)) ;; f32.add
(assert_return (invoke "hash" (i32.const 84)) (i32.const 0x630d37b8)) ;; f32.sub
(assert_return (invoke "hash" (i32.const 85)) (i32.const 0x30bb62c2)) ;; f32.mul
(assert_return (invoke "hash" (i32.const 86)) (i32.const 0x86885964)) ;; f32.div
(assert_return (invoke "hash" (i32.const 87)) (i32.const 0x07b20faf)) ;; f32.min
(assert_return (invoke "hash" (i32.const 88)) (i32.const 0x063e3e94)) ;; f32.max
(assert_return (invoke "hash" (i32.const 89)) (i32.const 0x20fb54fd)) ;; f32.copysign
(assert_return (invoke "hash" (i32.const 90)) (i32.const 0xdc9348b5)) ;; f64.abs
(assert_return (invoke "hash" (i32.const 91)) (i32.const 0x97f52d69)) ;; f64.neg
(assert_return (invoke "hash" (i32.const 92)) (i32.const 0x2d4a7000)) ;; f64.ceil
(assert_return (invoke "hash" (i32.const 93)) (i32.const 0x4801574d)) ;; f64.floor
(assert_return (invoke "hash" (i32.const 94)) (i32.const 0xe84612f1)) ;; f64.trunc
(assert_return (invoke "hash" (i32.const 95)) (i32.const 0xe84612f1)) ;; f64.nearest
(assert_return (invoke "hash" (i32.const 96)) (i32.const 0x75555654)) ;; f64.sqrt
(assert_return (invoke "hash" (i32.const 97)) (i32.const 0xf25c4e36)) ;; f64.add
(assert_return (invoke "hash" (i32.const 98)) (i32.const 0x07616fcd)) ;; f64.sub
(assert_return (invoke "hash" (i32.const 99)) (i32.const 0x594f440f)) ;; f64.mul
(assert_return (invoke "hash" (i32.const 100)) (i32.const 0x317f67d9)) ;; f64.div
(assert_return (invoke "hash" (i32.const 101)) (i32.const 0x96d4a0f9)) ;; f64.min
(assert_return (invoke "hash" (i32.const 102)) (i32.const 0x28e1f8d2)) ;; f64.max
(assert_return (invoke "hash" (i32.const 103)) (i32.const 0xa98bc3f8)) ;; f64.copysign
(assert_return (invoke "hash" (i32.const 104)) (i32.const 0xe3c46aa0)) ;; i32.wrap_i64
(assert_return (invoke "hash" (i32.const 105)) (i32.const 0x4e32be5b)) ;; i64.extend_i32_s
(assert_return (invoke "hash" (i32.const 106)) (i32.const 0xe3c46aa0)) ;; i64.extend_i32_u
(assert_return (invoke "hash" (i32.const 107)) (i32.const 0x6bfd840a)) ;; f32.convert_i32_s
(assert_return (invoke "hash" (i32.const 108)) (i32.const 0x7a0c105d)) ;; f32.convert_i32_u
(assert_return (invoke "hash" (i32.const 109)) (i32.const 0x04b2af16)) ;; f32.convert_i64_s
(assert_return (invoke "hash" (i32.const 110)) (i32.const 0x0df251d9)) ;; f32.convert_i64_u
(assert_return (invoke "hash" (i32.const 111)) (i32.const 0xe347a29c)) ;; f32.demote_f64
(assert_return (invoke "hash" (i32.const 112)) (i32.const 0x7b44a432)) ;; f64.convert_i32_s
(assert_return (invoke "hash" (i32.const 113)) (i32.const 0x941e1b24)) ;; f64.convert_i32_u
(assert_return (invoke "hash" (i32.const 114)) (i32.const 0x60e6470d)) ;; f64.convert_i64_s
(assert_return (invoke "hash" (i32.const 115)) (i32.const 0x0a6f6c45)) ;; f64.convert_i64_u
(assert_return (invoke "hash" (i32.const 116)) (i32.const 0x33687232)) ;; f64.promote_f32
(assert_return (invoke "hash" (i32.const 117)) (i32.const 0xe3c46aa0)) ;; i32.reinterpret_f32
(assert_return (invoke "hash" (i32.const 118)) (i32.const 0x87ad3f81)) ;; i64.reinterpret_f64
(assert_return (invoke "hash" (i32.const 119)) (i32.const 0x6f3c0a67)) ;; f32.reinterpret_i32
(assert_return (invoke "hash" (i32.const 120)) (i32.const 0x31eaaf78)) ;; f64.reinterpret_i64
(assert_return (invoke "hash" (i32.const 121)) (i32.const 0xa7fae946)) ;; i32.extend8_s
(assert_return (invoke "hash" (i32.const 122)) (i32.const 0xe1f34901)) ;; i32.extend16_s
(assert_return (invoke "hash" (i32.const 123)) (i32.const 0x3482ccc6)) ;; i64.extend8_s
(assert_return (invoke "hash" (i32.const 124)) (i32.const 0x96d79055)) ;; i64.extend16_s
(assert_return (invoke "hash" (i32.const 125)) (i32.const 0x4e32be5b)) ;; i64.extend32_s
(assert_return (invoke "hash" (i32.const 126)) (i32.const 0x298a4a89)) ;; i32.trunc_sat_f32_s
(assert_return (invoke "hash" (i32.const 127)) (i32.const 0x025e6bd1)) ;; i32.trunc_sat_f32_u
(assert_return (invoke "hash" (i32.const 128)) (i32.const 0xc6538ce0)) ;; i32.trunc_sat_f64_s
(assert_return (invoke "hash" (i32.const 129)) (i32.const 0x2719df05)) ;; i32.trunc_sat_f64_u
(assert_return (invoke "hash" (i32.const 130)) (i32.const 0xe137cff6)) ;; i64.trunc_sat_f32_s
(assert_return (invoke "hash" (i32.const 131)) (i32.const 0x025e6bd1)) ;; i64.trunc_sat_f32_u
(assert_return (invoke "hash" (i32.const 132)) (i32.const 0xd4865823)) ;; i64.trunc_sat_f64_s
(assert_return (invoke "hash" (i32.const 133)) (i32.const 0xe1101582)) ;; i64.trunc_sat_f64_u
(assert_return (invoke "hash" (i32.const 134)) (i32.const 0xf8a8e9a0)) ;; v128.load
(assert_return (invoke "hash" (i32.const 135)) (i32.const 0x4ba4fafb)) ;; v128.load8x8_s
(assert_return (invoke "hash" (i32.const 136)) (i32.const 0x547055b0)) ;; v128.load8x8_u
(assert_return (invoke "hash" (i32.const 137)) (i32.const 0x415319f5)) ;; v128.load16x4_s
(assert_return (invoke "hash" (i32.const 138)) (i32.const 0x12ba31b1)) ;; v128.load16x4_u
(assert_return (invoke "hash" (i32.const 139)) (i32.const 0xb6657e3e)) ;; v128.load32x2_s
(assert_return (invoke "hash" (i32.const 140)) (i32.const 0x16e172f0)) ;; v128.load32x2_u
(assert_return (invoke "hash" (i32.const 141)) (i32.const 0xa88916a6)) ;; v128.load8_splat
(assert_return (invoke "hash" (i32.const 142)) (i32.const 0x3acabbee)) ;; v128.load16_splat
(assert_return (invoke "hash" (i32.const 143)) (i32.const 0x87815455)) ;; v128.load32_splat
(assert_return (invoke "hash" (i32.const 144)) (i32.const 0x87ad3f81)) ;; v128.load64_splat
(assert_return (invoke "hash" (i32.const 145)) (i32.const 0xb2ff9188)) ;; i8x16.shuffle
(assert_return (invoke "hash" (i32.const 146)) (i32.const 0x91115489)) ;; i8x16.swizzle
(assert_return (invoke "hash" (i32.const 147)) (i32.const 0xa88916a6)) ;; i8x16.splat
(assert_return (invoke "hash" (i32.const 148)) (i32.const 0x3acabbee)) ;; i16x8.splat
(assert_return (invoke "hash" (i32.const 149)) (i32.const 0x87815455)) ;; i32x4.splat
(assert_return (invoke "hash" (i32.const 150)) (i32.const 0x87ad3f81)) ;; i64x2.splat
(assert_return (invoke "hash" (i32.const 151)) (i32.const 0x6f3c0a67)) ;; f32x4.splat
(assert_return (invoke "hash" (i32.const 152)) (i32.const 0x31eaaf78)) ;; f64x2.splat
(assert_return (invoke "hash" (i32.const 153)) (i32.const 0x2e53871a)) ;; i8x16.extract_lane_s
(assert_return (invoke "hash" (i32.const 154)) (i32.const 0xa9de2dc3)) ;; i8x16.extract_lane_u
(assert_return (invoke "hash" (i32.const 155)) (i32.const 0x74deae40)) ;; i8x16.replace_lane
(assert_return (invoke "hash" (i32.const 156)) (i32.const 0x4d7ef748)) ;; i16x8.extract_lane_s
(assert_return (invoke "hash" (i32.const 157)) (i32.const 0x8954d145)) ;; i16x8.extract_lane_u
(assert_return (invoke "hash" (i32.const 158)) (i32.const 0x5413176d)) ;; i16x8.replace_lane
(assert_return (invoke "hash" (i32.const 159)) (i32.const 0xab5467f5)) ;; i32x4.extract_lane
(assert_return (invoke "hash" (i32.const 160)) (i32.const 0xa7f50cbe)) ;; i32x4.replace_lane
(assert_return (invoke "hash" (i32.const 161)) (i32.const 0x01b9fb1d)) ;; i64x2.extract_lane
(assert_return (invoke "hash" (i32.const 162)) (i32.const 0x5810012c)) ;; i64x2.replace_lane
(assert_return (invoke "hash" (i32.const 163)) (i32.const 0x64601ac8)) ;; f32x4.extract_lane
(assert_return (invoke "hash" (i32.const 164)) (i32.const 0xa99aa08b)) ;; f32x4.replace_lane
(assert_return (invoke "hash" (i32.const 165)) (i32.const 0x1b9cd3d8)) ;; f64x2.extract_lane
(assert_return (invoke "hash" (i32.const 166)) (i32.const 0x53f8d1bc)) ;; f64x2.replace_lane
(assert_return (invoke "hash" (i32.const 167)) (i32.const 0xe65d3273)) ;; i8x16.eq
(assert_return (invoke "hash" (i32.const 168)) (i32.const 0x6bef2a74)) ;; i8x16.ne
(assert_return (invoke "hash" (i32.const 169)) (i32.const 0xf04eb987)) ;; i8x16.lt_s
(assert_return (invoke "hash" (i32.const 170)) (i32.const 0xb5a16a91)) ;; i8x16.lt_u
(assert_return (invoke "hash" (i32.const 171)) (i32.const 0xaf5d2f49)) ;; i8x16.gt_s
(assert_return (invoke "hash" (i32.const 172)) (i32.const 0xdb523640)) ;; i8x16.gt_u
(assert_return (invoke "hash" (i32.const 173)) (i32.const 0x4e0bea6b)) ;; i8x16.le_s
(assert_return (invoke "hash" (i32.const 174)) (i32.const 0xac6132e2)) ;; i8x16.le_u
(assert_return (invoke "hash" (i32.const 175)) (i32.const 0xa136e28e)) ;; i8x16.ge_s
(assert_return (invoke "hash" (i32.const 176)) (i32.const 0xafff9ce1)) ;; i8x16.ge_u
(assert_return (invoke "hash" (i32.const 177)) (i32.const 0xba275dc1)) ;; i16x8.eq
(assert_return (invoke "hash" (i32.const 178)) (i32.const 0x5610951f)) ;; i16x8.ne
(assert_return (invoke "hash" (i32.const 179)) (i32.const 0xbb7be4aa)) ;; i16x8.lt_s
(assert_return (invoke "hash" (i32.const 180)) (i32.const 0xc0b47529)) ;; i16x8.lt_u
(assert_return (invoke "hash" (i32.const 181)) (i32.const 0x50d9d250)) ;; i16x8.gt_s
(assert_return (invoke "hash" (i32.const 182)) (i32.const 0xbbdbcee6)) ;; i16x8.gt_u
(assert_return (invoke "hash" (i32.const 183)) (i32.const 0xa7c4815a)) ;; i16x8.le_s
(assert_return (invoke "hash" (i32.const 184)) (i32.const 0xaa50b483)) ;; i16x8.le_u
(assert_return (invoke "hash" (i32.const 185)) (i32.const 0xfd0749e6)) ;; i16x8.ge_s
(assert_return (invoke "hash" (i32.const 186)) (i32.const 0xf645cf81)) ;; i16x8.ge_u
(assert_return (invoke "hash" (i32.const 187)) (i32.const 0xabb5252c)) ;; i32x4.eq
(assert_return (invoke "hash" (i32.const 188)) (i32.const 0x42b17a3e)) ;; i32x4.ne
(assert_return (invoke "hash" (i32.const 189)) (i32.const 0x148d327e)) ;; i32x4.lt_s
(assert_return (invoke "hash" (i32.const 190)) (i32.const 0x070dd689)) ;; i32x4.lt_u
(assert_return (invoke "hash" (i32.const 191)) (i32.const 0x69fb1450)) ;; i32x4.gt_s
(assert_return (invoke "hash" (i32.const 192)) (i32.const 0x329b886b)) ;; i32x4.gt_u
(assert_return (invoke "hash" (i32.const 193)) (i32.const 0x46f1d080)) ;; i32x4.le_s
(assert_return (invoke "hash" (i32.const 194)) (i32.const 0x8cdc9813)) ;; i32x4.le_u
(assert_return (invoke "hash" (i32.const 195)) (i32.const 0x443ce8c2)) ;; i32x4.ge_s
(assert_return (invoke "hash" (i32.const 196)) (i32.const 0xc1a8efd8)) ;; i32x4.ge_u
(assert_return (invoke "hash" (i32.const 197)) (i32.const 0xe02b7b74)) ;; f32x4.eq
(assert_return (invoke "hash" (i32.const 198)) (i32.const 0xa2d6b39b)) ;; f32x4.ne
(assert_return (invoke "hash" (i32.const 199)) (i32.const 0x2fa2df78)) ;; f32x4.lt
(assert_return (invoke "hash" (i32.const 200)) (i32.const 0x1a5a8b26)) ;; f32x4.gt
(assert_return (invoke "hash" (i32.const 201)) (i32.const 0xe933de23)) ;; f32x4.le
(assert_return (invoke "hash" (i32.const 202)) (i32.const 0xced7734e)) ;; f32x4.ge
(assert_return (invoke "hash" (i32.const 203)) (i32.const 0x89009ba9)) ;; f64x2.eq
(assert_return (invoke "hash" (i32.const 204)) (i32.const 0xcaf795b9)) ;; f64x2.ne
(assert_return (invoke "hash" (i32.const 205)) (i32.const 0x35d96676)) ;; f64x2.lt
(assert_return (invoke "hash" (i32.const 206)) (i32.const 0xe4d10e4e)) ;; f64x2.gt
(assert_return (invoke "hash" (i32.const 207)) (i32.const 0x6b263522)) ;; f64x2.le
(assert_return (invoke "hash" (i32.const 208)) (i32.const 0x684f6118)) ;; f64x2.ge
(assert_return (invoke "hash" (i32.const 209)) (i32.const 0x6c765801)) ;; v128.not
(assert_return (invoke "hash" (i32.const 210)) (i32.const 0x43fceb22)) ;; v128.and
(assert_return (invoke "hash" (i32.const 211)) (i32.const 0xf2d4b1e3)) ;; v128.andnot
(assert_return (invoke "hash" (i32.const 212)) (i32.const 0x5359f7f7)) ;; v128.or
(assert_return (invoke "hash" (i32.const 213)) (i32.const 0x9a85988b)) ;; v128.xor
(assert_return (invoke "hash" (i32.const 214)) (i32.const 0x1026905c)) ;; v128.bitselect
(assert_return (invoke "hash" (i32.const 215)) (i32.const 0x4745e089)) ;; v128.any_true
(assert_return (invoke "hash" (i32.const 216)) (i32.const 0xc18b190b)) ;; v128.load8_lane
(assert_return (invoke "hash" (i32.const 217)) (i32.const 0xcb29add6)) ;; v128.load16_lane
(assert_return (invoke "hash" (i32.const 218)) (i32.const 0xe0917f2f)) ;; v128.load32_lane
(assert_return (invoke "hash" (i32.const 219)) (i32.const 0xc52bdd7e)) ;; v128.load64_lane
(assert_return (invoke "hash" (i32.const 220)) (i32.const 0xd7a0671d)) ;; v128.load32_zero
(assert_return (invoke "hash" (i32.const 221)) (i32.const 0x87b87ccb)) ;; v128.load64_zero
(assert_return (invoke "hash" (i32.const 222)) (i32.const 0xa222214b)) ;; f32x4.demote_f64x2_zero
(assert_return (invoke "hash" (i32.const 223)) (i32.const 0x3839afe1)) ;; f64x2.promote_low_f32x4
(assert_return (invoke "hash" (i32.const 224)) (i32.const 0xc3202095)) ;; i8x16.abs
(assert_return (invoke "hash" (i32.const 225)) (i32.const 0xe3b3f169)) ;; i8x16.neg
(assert_return (invoke "hash" (i32.const 226)) (i32.const 0xb2ab175e)) ;; i8x16.popcnt
(assert_return (invoke "hash" (i32.const 227)) (i32.const 0x00000000)) ;; i8x16.all_true
(assert_return (invoke "hash" (i32.const 228)) (i32.const 0x0c9e4e5b)) ;; i8x16.bitmask
(assert_return (invoke "hash" (i32.const 229)) (i32.const 0x6e241ff9)) ;; i8x16.narrow_i16x8_s
(assert_return (invoke "hash" (i32.const 230)) (i32.const 0x86289d8a)) ;; i8x16.narrow_i16x8_u
(assert_return (invoke "hash" (i32.const 231)) (i32.const 0xb061b83d)) ;; f32x4.ceil
(assert_return (invoke "hash" (i32.const 232)) (i32.const 0xd2766c5d)) ;; f32x4.floor
(assert_return (invoke "hash" (i32.const 233)) (i32.const 0x666265d7)) ;; f32x4.trunc
(assert_return (invoke "hash" (i32.const 234)) (i32.const 0x5aa7bd06)) ;; f32x4.nearest
(assert_return (invoke "hash" (i32.const 235)) (i32.const 0x2d6ceffe)) ;; i8x16.shl
(assert_return (invoke "hash" (i32.const 236)) (i32.const 0xd4899da4)) ;; i8x16.shr_s
(assert_return (invoke "hash" (i32.const 237)) (i32.const 0x7f065ab0)) ;; i8x16.shr_u
(assert_return (invoke "hash" (i32.const 238)) (i32.const 0xcc07d770)) ;; i8x16.add
(assert_return (invoke "hash" (i32.const 239)) (i32.const 0x977862ac)) ;; i8x16.add_sat_s
(assert_return (invoke "hash" (i32.const 240)) (i32.const 0x0d05751f)) ;; i8x16.add_sat_u
(assert_return (invoke "hash" (i32.const 241)) (i32.const 0xc50f2db4)) ;; i8x16.sub
(assert_return (invoke "hash" (i32.const 242)) (i32.const 0x37ac70a6)) ;; i8x16.sub_sat_s
(assert_return (invoke "hash" (i32.const 243)) (i32.const 0x8325b3a1)) ;; i8x16.sub_sat_u
(assert_return (invoke "hash" (i32.const 244)) (i32.const 0x6ebe0ee4)) ;; f64x2.ceil
(assert_return (invoke "hash" (i32.const 245)) (i32.const 0x42531792)) ;; f64x2.floor
(assert_return (invoke "hash" (i32.const 246)) (i32.const 0x4061b4c7)) ;; i8x16.min_s
(assert_return (invoke "hash" (i32.const 247)) (i32.const 0x61da04bd)) ;; i8x16.min_u
(assert_return (invoke "hash" (i32.const 248)) (i32.const 0x33a97df6)) ;; i8x16.max_s
(assert_return (invoke "hash" (i32.const 249)) (i32.const 0xe8c9ac37)) ;; i8x16.max_u
(assert_return (invoke "hash" (i32.const 250)) (i32.const 0xc3346192)) ;; f64x2.trunc
(assert_return (invoke "hash" (i32.const 251)) (i32.const 0xd7ca8fd2)) ;; i8x16.avgr_u
(assert_return (invoke "hash" (i32.const 252)) (i32.const 0xf5a97baf)) ;; i16x8.extadd_pairwise_i8x16_s
(assert_return (invoke "hash" (i32.const 253)) (i32.const 0xa8264f56)) ;; i16x8.extadd_pairwise_i8x16_u
(assert_return (invoke "hash" (i32.const 254)) (i32.const 0xa1b0a9c0)) ;; i32x4.extadd_pairwise_i16x8_s
(assert_return (invoke "hash" (i32.const 255)) (i32.const 0xbfdcce85)) ;; i32x4.extadd_pairwise_i16x8_u
(assert_return (invoke "hash" (i32.const 256)) (i32.const 0x9fd75f45)) ;; i16x8.abs
(assert_return (invoke "hash" (i32.const 257)) (i32.const 0x772b652d)) ;; i16x8.neg
(assert_return (invoke "hash" (i32.const 258)) (i32.const 0xbd4af682)) ;; i16x8.q15mulr_sat_s
(assert_return (invoke "hash" (i32.const 259)) (i32.const 0xebedd2d2)) ;; i16x8.all_true
(assert_return (invoke "hash" (i32.const 260)) (i32.const 0xabf67a7f)) ;; i16x8.bitmask
(assert_return (invoke "hash" (i32.const 261)) (i32.const 0x08f9a96e)) ;; i16x8.narrow_i32x4_s
(assert_return (invoke "hash" (i32.const 262)) (i32.const 0x98252f2e)) ;; i16x8.narrow_i32x4_u
(assert_return (invoke "hash" (i32.const 263)) (i32.const 0x4ba4fafb)) ;; i16x8.extend_low_i8x16_s
(assert_return (invoke "hash" (i32.const 264)) (i32.const 0xe95c88ab)) ;; i16x8.extend_high_i8x16_s
(assert_return (invoke "hash" (i32.const 265)) (i32.const 0x547055b0)) ;; i16x8.extend_low_i8x16_u
(assert_return (invoke "hash" (i32.const 266)) (i32.const 0x056dcc43)) ;; i16x8.extend_high_i8x16_u
(assert_return (invoke "hash" (i32.const 267)) (i32.const 0x1b6977f4)) ;; i16x8.shl
(assert_return (invoke "hash" (i32.const 268)) (i32.const 0x9f7cefac)) ;; i16x8.shr_s
(assert_return (invoke "hash" (i32.const 269)) (i32.const 0x4c9ec464)) ;; i16x8.shr_u
(assert_return (invoke "hash" (i32.const 270)) (i32.const 0xb428cf4a)) ;; i16x8.add
(assert_return (invoke "hash" (i32.const 271)) (i32.const 0xd90fd164)) ;; i16x8.add_sat_s
(assert_return (invoke "hash" (i32.const 272)) (i32.const 0x4e1e30bc)) ;; i16x8.add_sat_u
(assert_return (invoke "hash" (i32.const 273)) (i32.const 0x5aaeb830)) ;; i16x8.sub
(assert_return (invoke "hash" (i32.const 274)) (i32.const 0x20c4c08f)) ;; i16x8.sub_sat_s
(assert_return (invoke "hash" (i32.const 275)) (i32.const 0xd033e32c)) ;; i16x8.sub_sat_u
(assert_return (invoke "hash" (i32.const 276)) (i32.const 0x7076bd1b)) ;; f64x2.nearest
(assert_return (invoke "hash" (i32.const 277)) (i32.const 0xad36d9f9)) ;; i16x8.mul
(assert_return (invoke "hash" (i32.const 278)) (i32.const 0x815e92fa)) ;; i16x8.min_s
(assert_return (invoke "hash" (i32.const 279)) (i32.const 0xfcf3bf2d)) ;; i16x8.min_u
(assert_return (invoke "hash" (i32.const 280)) (i32.const 0x33bde2d9)) ;; i16x8.max_s
(assert_return (invoke "hash" (i32.const 281)) (i32.const 0xa5710c71)) ;; i16x8.max_u
(assert_return (invoke "hash" (i32.const 282)) (i32.const 0x67faae77)) ;; i16x8.avgr_u
(assert_return (invoke "hash" (i32.const 283)) (i32.const 0xd9b613e0)) ;; i16x8.extmul_low_i8x16_s
(assert_return (invoke "hash" (i32.const 284)) (i32.const 0xe95843a0)) ;; i16x8.extmul_high_i8x16_s
(assert_return (invoke "hash" (i32.const 285)) (i32.const 0x7af70abb)) ;; i16x8.extmul_low_i8x16_u
(assert_return (invoke "hash" (i32.const 286)) (i32.const 0x35dca759)) ;; i16x8.extmul_high_i8x16_u
(assert_return (invoke "hash" (i32.const 287)) (i32.const 0x3a762d06)) ;; i32x4.abs
(assert_return (invoke "hash" (i32.const 288)) (i32.const 0x2899f452)) ;; i32x4.neg
(assert_return (invoke "hash" (i32.const 289)) (i32.const 0xef9111ea)) ;; i32x4.all_true
(assert_return (invoke "hash" (i32.const 290)) (i32.const 0xaf6d5c26)) ;; i32x4.bitmask
(assert_return (invoke "hash" (i32.const 291)) (i32.const 0x415319f5)) ;; i32x4.extend_low_i16x8_s
(assert_return (invoke "hash" (i32.const 292)) (i32.const 0xeda30619)) ;; i32x4.extend_high_i16x8_s
(assert_return (invoke "hash" (i32.const 293)) (i32.const 0x12ba31b1)) ;; i32x4.extend_low_i16x8_u
(assert_return (invoke "hash" (i32.const 294)) (i32.const 0x30b1d553)) ;; i32x4.extend_high_i16x8_u
(assert_return (invoke "hash" (i32.const 295)) (i32.const 0x75d7dc0b)) ;; i32x4.shl
(assert_return (invoke "hash" (i32.const 296)) (i32.const 0xdadb6aa8)) ;; i32x4.shr_s
(assert_return (invoke "hash" (i32.const 297)) (i32.const 0x2e4cb795)) ;; i32x4.shr_u
(assert_return (invoke "hash" (i32.const 298)) (i32.const 0x55f12b2e)) ;; i32x4.add
(assert_return (invoke "hash" (i32.const 299)) (i32.const 0x42870f04)) ;; i32x4.sub
(assert_return (invoke "hash" (i32.const 300)) (i32.const 0x13209e4c)) ;; i32x4.mul
(assert_return (invoke "hash" (i32.const 301)) (i32.const 0x2e556aca)) ;; i32x4.min_s
(assert_return (invoke "hash" (i32.const 302)) (i32.const 0xbe75f8c5)) ;; i32x4.min_u
(assert_return (invoke "hash" (i32.const 303)) (i32.const 0x5329547e)) ;; i32x4.max_s
(assert_return (invoke "hash" (i32.const 304)) (i32.const 0x54672cb1)) ;; i32x4.max_u
(assert_return (invoke "hash" (i32.const 305)) (i32.const 0xd2135c82)) ;; i32x4.dot_i16x8_s
(assert_return (invoke "hash" (i32.const 306)) (i32.const 0xae484846)) ;; i32x4.extmul_low_i16x8_s
(assert_return (invoke "hash" (i32.const 307)) (i32.const 0x77cacbdf)) ;; i32x4.extmul_high_i16x8_s
(assert_return (invoke "hash" (i32.const 308)) (i32.const 0xe86e8c3c)) ;; i32x4.extmul_low_i16x8_u
(assert_return (invoke "hash" (i32.const 309)) (i32.const 0x468b68f4)) ;; i32x4.extmul_high_i16x8_u
(assert_return (invoke "hash" (i32.const 310)) (i32.const 0x8c9f6567)) ;; i64x2.abs
(assert_return (invoke "hash" (i32.const 311)) (i32.const 0x3037d85b)) ;; i64x2.neg
(assert_return (invoke "hash" (i32.const 312)) (i32.const 0x5931ab0f)) ;; i64x2.all_true
(assert_return (invoke "hash" (i32.const 313)) (i32.const 0x521ba277)) ;; i64x2.bitmask
(assert_return (invoke "hash" (i32.const 314)) (i32.const 0xb6657e3e)) ;; i64x2.extend_low_i32x4_s
(assert_return (invoke "hash" (i32.const 315)) (i32.const 0x4a687d6c)) ;; i64x2.extend_high_i32x4_s
(assert_return (invoke "hash" (i32.const 316)) (i32.const 0x16e172f0)) ;; i64x2.extend_low_i32x4_u
(assert_return (invoke "hash" (i32.const 317)) (i32.const 0x92f7f3a1)) ;; i64x2.extend_high_i32x4_u
(assert_return (invoke "hash" (i32.const 318)) (i32.const 0x52b24b3f)) ;; i64x2.shl
(assert_return (invoke "hash" (i32.const 319)) (i32.const 0x69e53be1)) ;; i64x2.shr_s
(assert_return (invoke "hash" (i32.const 320)) (i32.const 0x047732e8)) ;; i64x2.shr_u
(assert_return (invoke "hash" (i32.const 321)) (i32.const 0x093637e1)) ;; i64x2.add
(assert_return (invoke "hash" (i32.const 322)) (i32.const 0x3332f657)) ;; i64x2.sub
(assert_return (invoke "hash" (i32.const 323)) (i32.const 0xea91d46b)) ;; i64x2.mul
(assert_return (invoke "hash" (i32.const 324)) (i32.const 0x217ba869)) ;; i64x2.eq
(assert_return (invoke "hash" (i32.const 325)) (i32.const 0x0ce5dedd)) ;; i64x2.ne
(assert_return (invoke "hash" (i32.const 326)) (i32.const 0x5bbcc3da)) ;; i64x2.lt_s
(assert_return (invoke "hash" (i32.const 327)) (i32.const 0xb907ea7c)) ;; i64x2.gt_s
(assert_return (invoke "hash" (i32.const 328)) (i32.const 0x1cfc31dd)) ;; i64x2.le_s
(assert_return (invoke "hash" (i32.const 329)) (i32.const 0xfff446c5)) ;; i64x2.ge_s
(assert_return (invoke "hash" (i32.const 330)) (i32.const 0x9d801591)) ;; i64x2.extmul_low_i32x4_s
(assert_return (invoke "hash" (i32.const 331)) (i32.const 0xf9ef4f03)) ;; i64x2.extmul_high_i32x4_s
(assert_return (invoke "hash" (i32.const 332)) (i32.const 0x56f5ff33)) ;; i64x2.extmul_low_i32x4_u
(assert_return (invoke "hash" (i32.const 333)) (i32.const 0x3ace919b)) ;; i64x2.extmul_high_i32x4_u
(assert_return (invoke "hash" (i32.const 334)) (i32.const 0xe08b9e9a)) ;; f32x4.abs
(assert_return (invoke "hash" (i32.const 335)) (i32.const 0xcb0e8126)) ;; f32x4.neg
(assert_return (invoke "hash" (i32.const 336)) (i32.const 0x642df5b4)) ;; f32x4.sqrt
(assert_return (invoke "hash" (i32.const 337)) (i32.const 0x19915e8e)) ;; f32x4.add
(assert_return (invoke "hash" (i32.const 338)) (i32.const 0x7f0db97c)) ;; f32x4.sub
(assert_return (invoke "hash" (i32.const 339)) (i32.const 0x4042c217)) ;; f32x4.mul
(assert_return (invoke "hash" (i32.const 340)) (i32.const 0x0d0da27b)) ;; f32x4.div
(assert_return (invoke "hash" (i32.const 341)) (i32.const 0xc7248097)) ;; f32x4.min
(assert_return (invoke "hash" (i32.const 342)) (i32.const 0x0ccbdcd5)) ;; f32x4.max
(assert_return (invoke "hash" (i32.const 343)) (i32.const 0x97a3a789)) ;; f32x4.pmin
(assert_return (invoke "hash" (i32.const 344)) (i32.const 0x4fd55e53)) ;; f32x4.pmax
(assert_return (invoke "hash" (i32.const 345)) (i32.const 0x86a3ee33)) ;; f64x2.abs
(assert_return (invoke "hash" (i32.const 346)) (i32.const 0xaa1eaa1d)) ;; f64x2.neg
(assert_return (invoke "hash" (i32.const 347)) (i32.const 0xf5cd295d)) ;; f64x2.sqrt
(assert_return (invoke "hash" (i32.const 348)) (i32.const 0xf89f8979)) ;; f64x2.add
(assert_return (invoke "hash" (i32.const 349)) (i32.const 0x79dff11d)) ;; f64x2.sub
(assert_return (invoke "hash" (i32.const 350)) (i32.const 0x8fe1c4ae)) ;; f64x2.mul
(assert_return (invoke "hash" (i32.const 351)) (i32.const 0xdb33d5b9)) ;; f64x2.div
(assert_return (invoke "hash" (i32.const 352)) (i32.const 0x5e5fa7e2)) ;; f64x2.min
(assert_return (invoke "hash" (i32.const 353)) (i32.const 0x5a51d75a)) ;; f64x2.max
(assert_return (invoke "hash" (i32.const 354)) (i32.const 0x0ccf3070)) ;; f64x2.pmin
(assert_return (invoke "hash" (i32.const 355)) (i32.const 0x53c30b31)) ;; f64x2.pmax
(assert_return (invoke "hash" (i32.const 356)) (i32.const 0xe2a1916d)) ;; i32x4.trunc_sat_f32x4_s
(assert_return (invoke "hash" (i32.const 357)) (i32.const 0xeeee8355)) ;; i32x4.trunc_sat_f32x4_u
(assert_return (invoke "hash" (i32.const 358)) (i32.const 0x0276392f)) ;; f32x4.convert_i32x4_s
(assert_return (invoke "hash" (i32.const 359)) (i32.const 0xee286fd9)) ;; f32x4.convert_i32x4_u
(assert_return (invoke "hash" (i32.const 360)) (i32.const 0x802c1bb0)) ;; i32x4.trunc_sat_f64x2_s_zero
(assert_return (invoke "hash" (i32.const 361)) (i32.const 0xf24a1da2)) ;; i32x4.trunc_sat_f64x2_u_zero
(assert_return (invoke "hash" (i32.const 362)) (i32.const 0xca42d0f1)) ;; f64x2.convert_low_i32x4_s
(assert_return (invoke "hash" (i32.const 363)) (i32.const 0x1fddf900)) ;; f64x2.convert_low_i32x4_u
