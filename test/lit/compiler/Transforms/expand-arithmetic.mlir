// RUN: crt-opt %s --crt-expand-arithmetic | FileCheck %s --implicit-check-not=crt.reduce --implicit-check-not=crt.lift --implicit-check-not=arith.divui --implicit-check-not=arith.remui

#basis = #crt.basis<[256, 255, 253, 251, 247]>

// CHECK: llvm.mlir.global internal constant @crt_constants({{.*}}xi32>)
llvm.mlir.global internal constant @crt_constants(dense<[1, 2, 3]> : tensor<3xi8>) : !llvm.array<3 x i8>

// CHECK-LABEL: @reduce(
// CHECK: arith.subi %arg0
// CHECK: arith.minui
func.func @reduce(%x: i32, %m: i32, %r: i32) -> i32 {
  %0 = crt.reduce %x, %m, %r : i32
  return %0 : i32
}

// A small reduction is a primitive.
// CHECK-LABEL: @reduce_small(
// CHECK-NEXT: crt.reduce {{.*}} {small}
func.func @reduce_small(%x: vector<8xi32>, %m: vector<8xi32>, %r: vector<8xi32>) -> vector<8xi32> {
  %0 = crt.reduce %x, %m, %r {small} : vector<8xi32>
  return %0 : vector<8xi32>
}

// CHECK-LABEL: @lift_from_a_table(
// CHECK: scf.for
// CHECK: llvm.load
// CHECK: crt.dot4 %arg0
func.func @lift_from_a_table(%x: i32, %y: i32) -> (i32, i32) {
  %0:2 = crt.lift %x, %y in #basis : (i32, i32) -> (i32, i32)
  return %0#0, %0#1 : i32, i32
}

// CHECK-LABEL: @lift_unrolled(
// CHECK-NOT: {{scf.for|llvm.load}}
// CHECK: crt.dot_weights {{.*}}%arg0, %arg1
// CHECK-NOT: {{scf.for|llvm.load}}
func.func @lift_unrolled(%x: i32, %y: i32) -> (i32, i32) {
  %0:2 = crt.lift %x, %y in #basis {unrolled} : (i32, i32) -> (i32, i32)
  return %0#0, %0#1 : i32, i32
}
