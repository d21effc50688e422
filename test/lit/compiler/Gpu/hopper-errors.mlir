// RUN: crt-opt %s --split-input-file --verify-diagnostics --crt-outline-kernels --crt-map-to-gpu=target=sm_90a

!p = !crt.planes<2x2, #crt.basis<[7]>, bound = 0>
func.func @f(%a: !p) {
  // expected-error @+1 {{on sm_90a: a product takes 128 rows}}
  %0 = crt.matmul %a, %a {crt.tiling = #crt.tiling<rows = 64, columns = 256, threads = 384, stages = 4>} : !p, !p -> !p
  return
}

// -----

!p = !crt.planes<2x2, #crt.basis<[7]>, bound = 0>
func.func @f(%a: !p) {
  // expected-error @+1 {{a cluster has}}
  %0 = crt.matmul %a, %a {crt.tiling = #crt.tiling<rows = 128, columns = 256, threads = 384, stages = 4, cluster = 3>} : !p, !p -> !p
  return
}

// -----

!p = !crt.planes<2x2, #crt.basis<[7]>, bound = 0>
func.func @f(%a: !p) {
  // expected-error @+1 {{the ring needs at least 2 stages and at most}}
  %0 = crt.matmul %a, %a {crt.tiling = #crt.tiling<rows = 128, columns = 256, threads = 384, stages = 5>} : !p, !p -> !p
  return
}

// -----

func.func @f(%a: tensor<2x2xi64>) {
  // expected-error @+1 {{a block has whole warps}}
  %0 = crt.mirror %a {crt.tiling = #crt.tiling<rows = 1, columns = 33, threads = 33>} : (tensor<2x2xi64>) -> tensor<2x2xi64>
  return
}

// -----

!p = !crt.planes<2x2, #crt.basis<[7]>, bound = 128>
func.func @f(%a: tensor<2x2xi8>) {
  // expected-error @+1 {{this op takes 128 columns}}
  %0 = crt.split %a {crt.tiling = #crt.tiling<rows = 3, columns = 128, threads = 128>} : tensor<2x2xi8> -> !p
  return
}

// -----

func.func @f(%a: tensor<2x2xi8>) {
  // expected-error @+1 {{a scan takes from 1 to 32 threads for each row}}
  %0:2 = crt.scan %a {crt.tiling = #crt.tiling<rows = 3, columns = 128, threads = 128>} : (tensor<2x2xi8>) -> (i64, f64)
  return
}

// -----

func.func @f(%a: tensor<2x2xi64>) {
  // expected-error @+1 {{this op takes threads that divide its entries}}
  %0 = crt.mirror %a {crt.tiling = #crt.tiling<rows = 1, columns = 33, threads = 32>} : (tensor<2x2xi64>) -> tensor<2x2xi64>
  return
}

// -----

func.func @f(%a: !crt.lines) {
  // expected-error @+1 {{this op takes one row}}
  %0 = crt.summarize %a {crt.tiling = #crt.tiling<rows = 2, columns = 32, threads = 32>} : (!crt.lines) -> tensor<6xi64>
  return
}

// -----

!p = !crt.planes<?x?, #crt.basis<[32633, 32621]>, bound = 2**63>
func.func @f(%a: tensor<?x?xi64>) {
  // expected-error @+1 {{a block has whole warps, and at most 1024 threads}}
  %0 = crt.split %a {crt.tiling = #crt.tiling<rows = 1, columns = 128, threads = 2048, stages = 5>} : tensor<?x?xi64> -> !p
  return
}

// -----

!p = !crt.planes<?x?, #crt.basis<[32633, 32621]>, bound = 2**63>
func.func @f(%a: tensor<?x?xi64>) {
  // expected-error @+1 {{128 or 256 threads, at least 4 stages and a band of at least 2}}
  %0 = crt.split %a {crt.tiling = #crt.tiling<rows = 1, columns = 128, threads = 128, stages = 5>} : tensor<?x?xi64> -> !p
  return
}

// -----

!p = !crt.planes<?x?, #crt.basis<[32633, 32621]>, bound = 2**63>
func.func @f(%a: tensor<?x?xi64>) {
  // expected-error @+1 {{a block has at most 232448 bytes of shared memory, and this takes 237568}}
  %0 = crt.split %a {crt.tiling = #crt.tiling<rows = 1, columns = 128, threads = 256, stages = 50, band = 2>} : tensor<?x?xi64> -> !p
  return
}
