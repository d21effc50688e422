// RUN: crt-opt %s --crt-lower-gpu-primitives | FileCheck %s --check-prefix=GPU --implicit-check-not=crt.
// RUN: crt-opt %s --crt-lower-cpu-primitives=target=avx512vnni | FileCheck %s --check-prefixes=CPU,VNNI --implicit-check-not=crt.
// RUN: crt-opt %s --crt-lower-cpu-primitives=target=avx2 | FileCheck %s --check-prefixes=CPU,AVX2 --implicit-check-not=crt.
// RUN: crt-opt %s --crt-lower-cpu-primitives=target=generic | FileCheck %s --check-prefix=CPU --implicit-check-not=x86

// GPU-COUNT-25: nvvm.dot.accumulate.4way {{.*}}<unsigned>, {{.*}}<signed>
// VNNI: "llvm.x86.avx512.vpdpbusd.512"(%arg2,
// AVX2-COUNT-2: "llvm.x86.avx2.pmadd.wd"
func.func @dot4(%x: i32, %y: vector<8xi32>, %z: vector<16xi32>) -> (i32, vector<8xi32>, vector<16xi32>) {
  %0 = crt.dot4 %x, %x, %x : i32
  %1 = crt.dot4 %y, %y, %y : vector<8xi32>
  %2 = crt.dot4 %z, %z, %z : vector<16xi32>
  return %0, %1, %2 : i32, vector<8xi32>, vector<16xi32>
}

// The selector is 0x7140.
// GPU: arith.constant 28992
// GPU-COUNT-2: nvvm.prmt
// CPU: vector.shuffle {{.*}} [0, 8, 1, 11, 4, 12, 5, 15]
func.func @permute(%x: vector<2xi32>, %y: vector<2xi32>) -> vector<2xi32> {
  %0 = crt.permute %x, %y [0, 4, 1, 7] : vector<2xi32>
  return %0 : vector<2xi32>
}

// GPU-LABEL: @reduce_small
// CPU-LABEL: @reduce_small
// CPU: arith.subi %arg0
func.func @reduce_small(%x: i32, %m: i32, %r: i32) -> i32 {
  %0 = crt.reduce %x, %m, %r {small} : i32
  return %0 : i32
}

// GPU-LABEL: @dot_weights
// GPU: mma.sync
// CPU-LABEL: @dot_weights
func.func @dot_weights(%x: vector<4xi32>) -> (vector<4xi32>, vector<4xi32>) {
  %0:2 = crt.dot_weights %x, %x [%x, %x, %x, %x] {weights = array<i32: 1, 2, 3, 4, 5, 6, 7, 8>} : vector<4xi32>
  return %0#0, %0#1 : vector<4xi32>, vector<4xi32>
}
