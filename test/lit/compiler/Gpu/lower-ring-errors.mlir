// RUN: crt-opt %s --split-input-file --verify-diagnostics --crt-lower-ring

!ring = !crt.ring<<rows = 2, columns = 4>>
func.func @f() {
  // expected-error @+1 {{a product takes 128 rows}}
  %0 = crt.ring.create : !ring
  return
}

// -----

!ring = !crt.ring<<rows = 2, columns = 4>>
func.func @f() {
  // expected-error @+1 {{has a user that is no ring op}}
  %0 = crt.ring.create : !ring
  %1 = builtin.unrealized_conversion_cast %0 : !ring to i32
  return
}
