// DEFINE: %{map} = crt-opt %s --crt-outline-kernels --crt-map-to-gpu=target=sm_90a
// RUN: %{map} | FileCheck %s --check-prefix=MAPPED
// RUN: %{map} --crt-lower-ring | FileCheck %s --implicit-check-not=crt.ring --implicit-check-not=crt.mma

// MAPPED-LABEL: module @matmul_128x256
// MAPPED-SAME: cluster = 2 {{.*}}max_depth = 65536 {{.*}}persistent = 1 {{.*}}task_columns = 256 {{.*}}task_rows = 256 {{.*}}threads = 384
// MAPPED: llvm.func {{.*}}nvvm.cluster_dim = array<i32: 2, 1, 1>, nvvm.kernel
// MAPPED: crt.ring.create
// MAPPED: crt.roles {{.*}} producer {
// MAPPED: crt.ring.fill
// MAPPED: } consumer {
// MAPPED: crt.ring.take
// MAPPED: crt.mma
// MAPPED: crt.mma_wait {{.*}} pending 1
// MAPPED: crt.ring.release
// MAPPED: crt.mma_wait {{.*}} pending 0
// MAPPED: crt.reduce

// CHECK-LABEL: module @matmul_128x256
// CHECK: nvvm.mbarrier.init
// CHECK: nvvm.cluster.wait
// CHECK: nvvm.setmaxregister decrease
// CHECK: nvvm.mbarrier.arrive.expect_tx
// CHECK: nvvm.cp.async.bulk.shared.cluster.global
// CHECK-COUNT-2: nvvm.cp.async.bulk.shared.cluster.global {{.*}} multicast_mask
// CHECK: nvvm.setmaxregister increase
// CHECK: nvvm.mbarrier.try_wait.parity
// CHECK: nvvm.wgmma.fence.aligned
// CHECK-COUNT-4: nvvm.wgmma.mma_async {{.*}}<m = 64, n = 256, k = 32>
// CHECK: nvvm.wgmma.commit.group.sync.aligned
// CHECK: nvvm.wgmma.wait.group.sync.aligned 0
// CHECK: nvvm.cluster.wait

// Without a cluster there is nobody to multicast to.
// CHECK-LABEL: module @matmul_128x128
// CHECK-NOT: multicast_mask
// CHECK: nvvm.wgmma.mma_async {{.*}}<m = 64, n = 128, k = 32>

!in = !crt.planes<?x?, #crt.basis<[256, 255]>, bound = 1>
!out = !crt.planes<?x?, #crt.basis<[256, 255]>, bound = 9>
#pairs = #crt.tiling<rows = 128, columns = 256, threads = 384, stages = 4, cluster = 2>
#alone = #crt.tiling<rows = 128, columns = 128, threads = 384, stages = 4>

func.func @f(%a: !in) {
  %0 = crt.matmul %a, %a max_k 9 {crt.tiling = #pairs} : !in, !in -> !out
  %1 = crt.matmul %a, %a max_k 9 {crt.tiling = #alone} : !in, !in -> !out
  return
}
