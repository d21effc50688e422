// The exact product of two matrices of 128-bit integers, for any shape with K up to 2^17.
//
//   crt-opt examples/gemm_i128.mlir --crt-expand
//   crt-opt examples/gemm_i128.mlir --crt-to-nvvm=target=sm_90a
//   crt-opt examples/gemm_i128.mlir --crt-to-cpu
func.func @gemm_i128(%a: tensor<?x?xi128>, %b: tensor<?x?xi128>) -> tensor<?x?xi320> {
  %c = crt.gemm %a, %b max_k 131072 : tensor<?x?xi128>, tensor<?x?xi128> -> tensor<?x?xi320>
  return %c : tensor<?x?xi320>
}
