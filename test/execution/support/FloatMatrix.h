#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_FLOATMATRIX_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_FLOATMATRIX_H

#include "support/Exact.h"
#include "support/Matrix.h"
#include "support/Random.h"
#include "support/StoredMatrix.h"

#include <gtest/gtest.h>
#include <limits>

namespace crt::test {

using FloatMatrix = Matrix<DoubleDouble>;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kLargest = std::numeric_limits<double>::max();

/// Gives `hi` a random low part if the precision has one.
DoubleDouble fillOut(Random &random, double hi, Precision precision);

FloatMatrix normalMatrix(Random &random, int64_t rows, int64_t columns, Precision precision);
/// (U - 1/2) exp(phi N), for uniform U and normal N: the larger phi, the wider each row's range.
FloatMatrix phiMatrix(Random &random, int64_t rows, int64_t columns, Precision precision,
                      double phi);
/// Random integers of a signed width, each row times its own power of two up to 2^(+-spread).
FloatMatrix dyadicRows(Random &random, int64_t rows, int64_t columns, int64_t bits, int64_t spread);

StoredMatrix storeFloats(const FloatMatrix &values, Precision precision, Layout layout,
                         crt_memory memory);
void overwrite(StoredMatrix &stored, const FloatMatrix &values);
FloatMatrix loadFloats(const StoredMatrix &stored);

/// A failure names the first entry that differs.
testing::AssertionResult haveSameBits(const FloatMatrix &actual, const FloatMatrix &expected);

} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_FLOATMATRIX_H
