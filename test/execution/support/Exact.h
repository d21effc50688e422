#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_EXACT_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_EXACT_H

#include <gmpxx.h>
#include <ostream>

namespace crt::test {

/// hi + lo. An FP64 value has lo = 0.
struct DoubleDouble {
  DoubleDouble(double hi = 0, double lo = 0) : hi(hi), lo(lo) {}

  /// Compares bits, so that the signs of zeros and the patterns of NaNs count.
  bool operator==(const DoubleDouble &other) const;

  double hi, lo;
};

std::ostream &operator<<(std::ostream &out, const DoubleDouble &value);

/// The value is the number of limbs.
enum class Precision { Fp64 = 1, DoubleDouble = 2 };

inline int significandBits(Precision precision) { return 53 * static_cast<int>(precision); }

/// x 2^exponent.
mpq_class scaled(const mpq_class &x, int64_t exponent);
/// The least t with |x| < 2^t, and the greatest s of which x / 2^s is an integer, for dyadic x !=
/// 0.
int64_t topExponent(const mpq_class &x);
int64_t lowestBit(const mpq_class &x);

/// A dyadic rational, an infinity or NaN, with arithmetic that never rounds.
struct Exact {
  Exact() = default;
  Exact(mpq_class finite) : finite(std::move(finite)) {}
  Exact(const DoubleDouble &value);

  bool isFinite() const { return special == 0; }
  /// To nearest, ties to even: hi = round(x) and lo = round(x - hi).
  DoubleDouble rounded(Precision precision) const;

  mpq_class finite;   ///< 0 unless the value is finite.
  double special = 0; ///< 0 if it is.
};

Exact operator+(const Exact &a, const Exact &b);
Exact operator*(const Exact &a, const Exact &b);

} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_EXACT_H
