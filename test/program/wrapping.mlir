!i8 = tensor<?x?xi8>
!i64 = tensor<?x?xi64>
!i100 = tensor<?x?xi100>
!i256 = tensor<?x?xi256>

func.func @accumulate_i256(%a: !i256, %b: !i256, %c: !i256) -> !i256 {
  %0 = linalg.matmul ins(%a, %b : !i256, !i256) outs(%c : !i256) -> !i256
  return %0 : !i256
}

// (C + A B) B + C
func.func @chain_i64(%a: !i64, %b: !i64, %c: !i64) -> !i64 {
  %0 = linalg.matmul ins(%a, %b : !i64, !i64) outs(%c : !i64) -> !i64
  %1 = linalg.matmul ins(%0, %b : !i64, !i64) outs(%c : !i64) -> !i64
  return %1 : !i64
}

func.func @unsigned_i100(%a: !i8, %b: !i100, %c: !i100) -> (!i100, !i8) {
  %0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : !i8, !i100) outs(%c : !i100) -> !i100
  %1 = arith.trunci %0 : !i100 to !i8
  return %0, %1 : !i100, !i8
}
