// RUN: crt-opt %s --crt-outline-kernels | FileCheck %s
// RUN: crt-opt %s --crt-outline-kernels --crt-outline-kernels | FileCheck %s

!i64 = tensor<?x?xi64>

// Equal ops share a kernel, a view takes none, and no kernel takes the function's name.
// CHECK-LABEL: func.func @add(
// CHECK-NEXT: crt.launch @[[SUM:add_[0-9]+]](%arg0, %arg0)
// CHECK-NEXT: crt.launch @[[SUM]](%0, %arg0)
// CHECK-NEXT: crt.transpose
// CHECK-NEXT: crt.launch @[[DIFFERENCE:add_[0-9]+]](%2, %arg0)
func.func @add(%a: !i64) -> !i64 {
  %0 = crt.add %a, %a : (!i64, !i64) -> !i64
  %1 = crt.add %0, %a : (!i64, !i64) -> !i64
  %2 = crt.transpose %1 : !i64 -> !i64
  %3 = crt.add %2, %a {negated} : (!i64, !i64) -> !i64
  return %3 : !i64
}

// CHECK: module @[[SUM]] attributes {crt.kernel}
// CHECK-NEXT: func.func @[[SUM]]
// CHECK-NEXT: crt.add %arg0, %arg1 :
// CHECK: module @[[DIFFERENCE]] attributes {crt.kernel}
// CHECK: crt.add %arg0, %arg1 {negated}
// CHECK-NOT: module
