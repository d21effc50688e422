// RUN: crt-opt %s --split-input-file --verify-diagnostics --crt-outline-kernels --crt-map-to-gpu=target=sm_80

!p = !crt.planes<2x2, #crt.basis<[7]>, bound = 0>
func.func @f(%a: !p) {
  // expected-error @+1 {{on sm_80: a product takes 128 rows}}
  %0 = crt.matmul %a, %a {crt.tiling = #crt.tiling<rows = 128, columns = 128, threads = 128, stages = 3, cluster = 2>} : !p, !p -> !p
  return
}

// -----

!p = !crt.planes<2x2, #crt.basis<[7]>, bound = 0>
func.func @f(%a: !p) {
  // expected-error @+1 {{the ring needs at least 2 stages and at most}}
  %0 = crt.matmul %a, %a {crt.tiling = #crt.tiling<rows = 128, columns = 128, threads = 128>} : !p, !p -> !p
  return
}
