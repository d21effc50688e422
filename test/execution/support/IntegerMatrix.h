#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_INTEGERMATRIX_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_INTEGERMATRIX_H

#include "support/Matrix.h"
#include "support/Random.h"
#include "support/StoredMatrix.h"

#include <gmpxx.h>
#include <gtest/gtest.h>

namespace crt::test {

using IntegerMatrix = Matrix<mpz_class>;

inline mpz_class powerOfTwo(int64_t exponent) { return mpz_class(1) << exponent; }
/// The ends of the range of a signed width.
inline mpz_class mostNegative(int64_t bits) { return -powerOfTwo(bits - 1); }
inline mpz_class mostPositive(int64_t bits) { return powerOfTwo(bits - 1) - 1; }

/// The width in two's complement, sign bit included.
int64_t signedBits(const mpz_class &value);
int64_t signedBits(const IntegerMatrix &matrix);
inline int64_t limbsFor(int64_t bits) { return (bits + 63) / 64; }
inline bool isSigned(crt_type type) { return type < CRT_UINT64; }

IntegerMatrix identity(int64_t size);
/// Uniform over a signed width.
IntegerMatrix randomIntegers(Random &random, int64_t rows, int64_t columns, int64_t bits);
/// Uniform over an unsigned width.
IntegerMatrix randomNaturals(Random &random, int64_t rows, int64_t columns, int64_t bits);

StoredMatrix storeIntegers(const IntegerMatrix &values, const Storage &storage,
                           crt_memory defaultMemory);
void overwrite(StoredMatrix &stored, const IntegerMatrix &values);
IntegerMatrix loadIntegers(const StoredMatrix &stored);
/// The value of `limbs` elements of `type`.
mpz_class decodeInteger(const uint64_t *elements, int64_t limbs, crt_type type);

/// Borrows the limbs of `value`.
crt_integer borrow(const mpz_class &value);

/// Decimal, with the middle of a long number left out.
std::string abbreviate(const mpz_class &value);

/// A failure names the first entry that differs.
testing::AssertionResult areEqual(const IntegerMatrix &actual, const IntegerMatrix &expected);

} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_INTEGERMATRIX_H
