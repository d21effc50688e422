// An unreachable block and a graph region may use a value before its definition.
// RUN: crt-opt %s --crt-from-linalg --crt-fuse --crt-clear-padding | FileCheck %s
// RUN: crt-opt %s --crt-expand --crt-lower-cpu-primitives --crt-lower-ring | FileCheck %s

!i8 = tensor<2x2xi8>
!planes = !crt.planes<2x2, #crt.basis<[7]>, bound = 0>

// CHECK-LABEL: @unreachable
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @unreachable() {
  return
^dead:
  %0 = crt.wrap %0 : (!i8) -> !i8
  %1 = arith.addi %0, %1 : !i8
  return
}

// CHECK-COUNT-2: crt.gemm
// CHECK-NOT: crt.clear_padding
%0 = crt.gemm %1, %1 assume 9 : !i8, !i8 -> !i8
%1 = crt.gemm %0, %0 assume 9 : !i8, !i8 -> !i8
%2 = crt.assume %2 : !planes -> !planes
%3 = crt.matmul %2, %2 : !planes, !planes -> !planes
%4 = crt.wrap %4 : (!i8) -> !i8
%5:2 = crt.dot_weights %5#0, %5#1 [] {weights = array<i32>} : i32
%6 = crt.mma_wait %6 pending 1 : !llvm.struct<(i32)>
