// RUN: crt-opt %s --canonicalize | FileCheck %s

#basis = #crt.basis<[256, 255]>
!loose = !crt.planes<?x?, #basis, bound = 900>
!middle = !crt.planes<?x?, #basis, bound = 90>
!shaped = !crt.planes<4x4, #basis, bound = 90>
!tight = !crt.planes<?x?, #basis, bound = 9>

// CHECK-LABEL: @assume_nothing
// CHECK-NEXT: return %arg0
func.func @assume_nothing(%p: !loose) -> !loose {
  %0 = crt.assume %p : !loose -> !loose
  return %0 : !loose
}

// CHECK-LABEL: @assume_twice
// CHECK-NEXT: crt.assume %arg0
// CHECK-NEXT: return
func.func @assume_twice(%p: !loose) -> !tight {
  %0 = crt.assume %p : !loose -> !middle
  %1 = crt.assume %0 : !middle -> !tight
  return %1 : !tight
}

// CHECK-LABEL: @assume_keeps_a_shape
// CHECK-COUNT-2: crt.assume
func.func @assume_keeps_a_shape(%p: !loose) -> !tight {
  %0 = crt.assume %p : !loose -> !shaped
  %1 = crt.assume %0 : !shaped -> !tight
  return %1 : !tight
}

// CHECK-LABEL: @whole_entries
// CHECK-NEXT: return %arg0
func.func @whole_entries(%a: tensor<2x2xi99>) -> tensor<2x2xi99> {
  %0 = crt.digit %a from 0 : tensor<2x2xi99> -> tensor<2x2xi99>
  %1 = crt.wrap %0 : (tensor<2x2xi99>) -> tensor<2x2xi99>
  return %1 : tensor<2x2xi99>
}

// CHECK-LABEL: @dot_with_zero
// CHECK-NEXT: return %arg1
func.func @dot_with_zero(%x: i32, %sum: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %0 = crt.dot4 %x, %zero, %sum : i32
  %1 = crt.dot4 %zero, %x, %0 : i32
  return %1 : i32
}
