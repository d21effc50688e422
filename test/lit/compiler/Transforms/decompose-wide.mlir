// RUN: crt-opt %s --crt-decompose-wide | FileCheck %s

!wide = !crt.planes<3x2, #crt.basis<[65521, 65519, 65497]>, bound = 2**39>
!bytes = !crt.planes<2x3, #crt.basis<[256, 255]>, bound = 128>
!scales = !crt.scales<39>

// CHECK-LABEL: @integers
// CHECK-NEXT: crt.gather_bytes %arg0 {transposed} : (tensor<2x3xi40>) -> tensor<3x2x8xi8>
// CHECK-NEXT: crt.reduce_bytes %0 {entry = i40}
// CHECK-NEXT: crt.gather_residues %1 {{.*}} -> tensor<3x2x6xi8>
// CHECK-NEXT: crt.weigh_residues %2 {{.*}} -> tensor<3x2x3xi64>
// CHECK-NEXT: crt.carry %3 {{.*}} -> tensor<3x2xi64>
func.func @integers(%a: tensor<2x3xi40>) -> tensor<3x2xi64> {
  %0 = crt.split %a transposed : tensor<2x3xi40> -> !wide
  %1 = crt.reconstruct %0 : !wide -> tensor<3x2xi64>
  return %1 : tensor<3x2xi64>
}

// CHECK-LABEL: @floats
// CHECK-NEXT: crt.quantize %arg0, %arg1 {transposed} {{.*}} -> tensor<3x2xi41>
// CHECK-NEXT: crt.gather_bytes %0 :
// CHECK: %[[SUM:.*]] = crt.carry
// CHECK-NEXT: crt.round %[[SUM]], %arg1, %arg1
func.func @floats(%a: tensor<2x3xf64>, %s: !scales) -> tensor<3x2xf64> {
  %0 = crt.split %a transposed by %s : !scales : tensor<2x3xf64> -> !wide
  %1 = crt.reconstruct %0 by %s, %s : !scales, !scales : !wide -> tensor<3x2xf64>
  return %1 : tensor<3x2xf64>
}

// CHECK-LABEL: @byte_moduli
// CHECK-NEXT: crt.split
// CHECK-NEXT: crt.reconstruct
func.func @byte_moduli(%a: tensor<2x3xi8>) -> tensor<2x3xi64> {
  %0 = crt.split %a : tensor<2x3xi8> -> !bytes
  %1 = crt.reconstruct %0 : !bytes -> tensor<2x3xi64>
  return %1 : tensor<2x3xi64>
}
