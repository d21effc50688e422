#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_FLOATORACLE_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_FLOATORACLE_H

#include "support/FloatProduct.h"

namespace crt::test {

/// The contract of floating-point products, in exact arithmetic.
class FloatOracle {
public:
  /// With CRT_WINDOW the operands are first rounded to their windows; the other accuracies share
  /// one oracle.
  explicit FloatOracle(const FloatProduct &product);

  /// alpha A B + beta C just before its last rounding.
  const Matrix<Exact> &values() const { return unrounded; }

  /// A failure names the first entry that breaks the promise of `accuracy`.
  testing::AssertionResult accepts(const FloatMatrix &actual, crt_accuracy accuracy) const;

private:
  Precision precision;
  Matrix<Exact> unrounded;
  /// What CRT_BOUNDED may err by: 0 where it too has to round correctly.
  Matrix<mpq_class> tolerances;
};

} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_FLOATORACLE_H
