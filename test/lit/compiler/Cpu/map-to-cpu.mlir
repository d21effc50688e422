// RUN: crt-opt %s --crt-outline-kernels --crt-map-to-cpu=target=avx512vnni | FileCheck %s -DLANES=16
// RUN: crt-opt %s --crt-outline-kernels --crt-map-to-cpu=target=generic | FileCheck %s -DLANES=4

// The assumed bound reaches the descriptor, where the planner reads it.
// CHECK-LABEL: module @reconstruct_p2_16x64
// CHECK-SAME: bound = 1.000000e+03 {{.*}}moduli = 2 {{.*}}task_columns = 64 {{.*}}task_rows = 16
// CHECK: llvm.func @reconstruct_p2_16x64(%{{.*}}: !llvm.ptr, %{{.*}}: i64)
// CHECK: crt.lift {{.*}} -> vector<[[LANES]]xi32>

!known = !crt.planes<?x?, #crt.basis<[256, 255]>, bound = 2**99>
!assumed = !crt.planes<?x?, #crt.basis<[256, 255]>, bound = 1000>

func.func @f(%a: !known) {
  %0 = crt.assume %a : !known -> !assumed
  %1 = crt.reconstruct %0 {crt.tiling = #crt.tiling<rows = 16, columns = 64>} : !assumed -> tensor<?x?xi64>
  return
}
