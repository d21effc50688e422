!i8 = tensor<?x?xi8>

func.func @only_generic(%a: !i8) -> !i8 {
  %0 = linalg.matmul ins(%a, %a : !i8, !i8) outs(%a : !i8) -> !i8
  return %0 : !i8
}
