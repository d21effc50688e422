// Every split and reconstruct is listed, so the checks count them.
// RUN: crt-opt %s --crt-fuse --mlir-print-local-scope | FileCheck %s --implicit-check-not=crt.split --implicit-check-not=crt.reconstruct --implicit-check-not=crt.gemm

!i8 = tensor<4x4xi8>
!i32 = tensor<4x4xi32>
!i64 = tensor<4x4xi64>

// The bound is that of the 8-bit inputs, not that of the 32-bit type between the products.
// CHECK-LABEL: @left_chain
// CHECK-NEXT: crt.split %arg0 : {{.*}}#crt.basis<[256, 255, 253, 251]>
// CHECK-NEXT: crt.split %arg1 transposed
// CHECK-NEXT: crt.matmul %0, %1 : {{.*}}bound = 2**16>{{$}}
// CHECK-NEXT: crt.split %arg2 transposed
// CHECK-NEXT: crt.matmul %2, %3 : {{.*}}bound = 2**25>{{$}}
// CHECK-NEXT: crt.reconstruct %4
func.func @left_chain(%a: !i8, %b: !i8, %c: !i8) -> !i64 {
  %ab = crt.gemm %a, %b : !i8, !i8 -> !i32
  %abc = crt.gemm %ab, %c : !i32, !i8 -> !i64
  return %abc : !i64
}

// A right operand is wanted transposed, so its own operands change places.
// CHECK-LABEL: @right_chain
// CHECK-NEXT: crt.split %arg1 :
// CHECK-NEXT: crt.split %arg2 transposed
// CHECK-NEXT: crt.matmul %1, %0 : {{.*}} -> !crt.planes<5x3,
// CHECK-NEXT: crt.split %arg0 :
// CHECK-NEXT: crt.matmul %3, %2
// CHECK-NEXT: crt.reconstruct %4
func.func @right_chain(%a: tensor<2x3xi8>, %b: tensor<3x4xi8>, %c: tensor<4x5xi8>) -> tensor<2x5xi64> {
  %bc = crt.gemm %b, %c : tensor<3x4xi8>, tensor<4x5xi8> -> tensor<3x5xi32>
  %abc = crt.gemm %a, %bc : tensor<2x3xi8>, tensor<3x5xi32> -> tensor<2x5xi64>
  return %abc : tensor<2x5xi64>
}

// CHECK-LABEL: @difference
// CHECK-COUNT-2: crt.split
// CHECK-NEXT: %[[AB:.*]] = crt.matmul
// CHECK-COUNT-2: crt.split
// CHECK-NEXT: %[[CD:.*]] = crt.matmul
// CHECK-NEXT: crt.add_residues %[[CD]], %[[AB]] {negated} : {{.*}}bound = 2**17>{{$}}
// CHECK-NEXT: crt.reconstruct
func.func @difference(%a: !i8, %b: !i8, %c: !i8, %d: !i8) -> !i32 {
  %ab = crt.gemm %a, %b : !i8, !i8 -> !i32
  %cd = crt.gemm %c, %d : !i8, !i8 -> !i32
  %0 = crt.add %cd, %ab {negated} : (!i32, !i32) -> !i32
  return %0 : !i32
}

// CHECK-LABEL: @shared_values
// CHECK-NEXT: crt.split %arg0 :
// CHECK-NEXT: crt.matmul %0, %0
// CHECK-NEXT: crt.reconstruct %1
// CHECK-NEXT: crt.add_residues %1, %0
// CHECK-NEXT: crt.reconstruct %3
// CHECK-NEXT: return %2, %4
func.func @shared_values(%a: !i8) -> (!i32, !i32) {
  %gram = crt.gemm %a, %a transposed : !i8, !i8 -> !i32
  %0 = crt.add %gram, %a : (!i32, !i8) -> !i32
  return %gram, %0 : !i32, !i32
}

// CHECK-LABEL: @assumed
// CHECK-NEXT: crt.split {{.*}}#crt.basis<[256, 255]>
// CHECK-NEXT: crt.matmul
// CHECK-NEXT: crt.assume %1 : {{.*}}bound = 50>{{$}}
// CHECK-NEXT: crt.matmul %2, %2 : {{.*}}bound = 10000>{{$}}
// CHECK-NEXT: crt.reconstruct
func.func @assumed(%a: !i64) -> !i32 {
  %0 = crt.gemm %a, %a transposed assume 50 : !i64, !i64 -> !i8
  %1 = crt.gemm %0, %0 transposed : !i8, !i8 -> !i32
  return %1 : !i32
}

// CHECK-LABEL: @wide
// CHECK-NEXT: crt.split {{.*}}#crt.basis<[65521,
// CHECK-COUNT-2: crt.matmul
// CHECK-NEXT: crt.reconstruct
func.func @wide(%a: tensor<4x4xi128>) -> tensor<4x4xi512> {
  %0 = crt.gemm %a, %a transposed : tensor<4x4xi128>, tensor<4x4xi128> -> tensor<4x4xi320>
  %1 = crt.gemm %0, %a transposed : tensor<4x4xi320>, tensor<4x4xi128> -> tensor<4x4xi512>
  return %1 : tensor<4x4xi512>
}

// CHECK-LABEL: @sums_that_stay
// CHECK-NEXT: crt.gemm
// CHECK-COUNT-4: crt.add %
func.func @sums_that_stay(%a: !i8, %large: !i32) -> (tensor<4x4xi18>, tensor<4x4xi128>, !i64, !i32) {
  %p = crt.gemm %a, %a : !i8, !i8 -> !i32
  %may_overflow = crt.add %p, %p : (!i32, !i32) -> tensor<4x4xi18>
  %shifted = crt.add %p, %p {shift = 1} : (!i32, !i32) -> tensor<4x4xi128>
  %would_widen = crt.add %p, %large : (!i32, !i32) -> !i64
  %of_inputs = crt.add %a, %a : (!i8, !i8) -> !i32
  return %may_overflow, %shifted, %would_widen, %of_inputs : tensor<4x4xi18>, tensor<4x4xi128>, !i64, !i32
}

// CHECK-LABEL: @products_that_stay
// CHECK-COUNT-5: crt.gemm
func.func @products_that_stay(%a: !i8, %long: tensor<4x4xi20000>) -> (!i8, tensor<4x4xi20100>) {
  %0 = crt.gemm %a, %a basis [251, 241, 239] : !i8, !i8 -> !i32
  %1 = crt.gemm %0, %a : !i32, !i8 -> !i64
  %2 = crt.gemm %1, %a mod 7 : !i64, !i8 -> !i8
  %3 = crt.gemm %a, %a : !i8, !i8 -> !i32
  %4 = crt.gemm %3, %long : !i32, tensor<4x4xi20000> -> tensor<4x4xi20100>
  return %2, %4 : !i8, tensor<4x4xi20100>
}
