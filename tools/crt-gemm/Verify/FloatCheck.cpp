#include "Verify/FloatCheck.h"

#include "Numbers/FloatMatrix.h"
#include "Support/Error.h"

#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace crt::cli {
namespace {

constexpr int kSignificandBits = std::numeric_limits<double>::digits;
/// Every finite double is a multiple of 2^-kFractionBits.
constexpr int kFractionBits = kSignificandBits - std::numeric_limits<double>::min_exponent;

/// Work is counted in terms that are zero; one that is not costs about kExactTermWork of those.
constexpr int64_t kExactTermWork = 64;
constexpr int64_t kWorkLimit = int64_t{1} << 28;
constexpr int64_t kLeastEntries = 16;

/// value * 2^kFractionBits.
mpz_class toFixedPoint(double value) {
  int exponent = 0;
  mpz_class fixed(std::ldexp(std::frexp(value, &exponent), kSignificandBits));
  const int shift = exponent - kSignificandBits + kFractionBits;
  if (shift >= 0)
    fixed <<= shift;
  else
    fixed >>= -shift;
  return fixed;
}

mpz_class toFixedPoint(DoubleDouble value) {
  mpz_class fixed = toFixedPoint(value.hi);
  if (value.lo != 0)
    fixed += toFixedPoint(value.lo);
  return fixed;
}

struct ExactEntry {
  /// The sum of the finite terms, and of their magnitudes.
  mpq_class sum;
  mpq_class magnitudes;
  /// The IEEE sum of the other terms: an infinity, NaN, or 0 if there are none.
  double nonFinite = 0;
  int64_t work = 0;
};

ExactEntry computeEntry(const crt_matrix &a, const crt_matrix &b, int64_t row, int64_t column) {
  ExactEntry entry{.work = a.columns + kExactTermWork};
  mpz_class sum;
  mpz_class magnitudes;
  for (int64_t k = 0; k < a.columns; ++k) {
    const DoubleDouble x = getEntry(a, row, k);
    const DoubleDouble y = getEntry(b, k, column);
    if (!std::isfinite(x.hi) || !std::isfinite(y.hi)) {
      entry.nonFinite += (x.hi + x.lo) * (y.hi + y.lo);
    } else if (x != DoubleDouble() && y != DoubleDouble()) {
      const mpz_class term = toFixedPoint(x) * toFixedPoint(y);
      sum += term;
      magnitudes += abs(term);
      entry.work += kExactTermWork;
    }
  }
  constexpr int kTermFractionBits = 2 * kFractionBits;
  entry.sum = mpq_class(sum) >> kTermFractionBits;
  entry.magnitudes = mpq_class(magnitudes) >> kTermFractionBits;
  return entry;
}

DoubleDouble roundEntry(NumberType type, const ExactEntry &exact) {
  return exact.nonFinite != 0 ? DoubleDouble{.hi = exact.nonFinite} : roundTo(type, exact.sum);
}

/// Whether |error| <= 4u (|A||B|) + 2^-1074.
bool isWithinBound(NumberType type, DoubleDouble actual, const ExactEntry &exact) {
  if (!std::isfinite(actual.hi) || !std::isfinite(actual.lo))
    return false;
  const int precision = type == NumberType::DoubleDouble ? 2 * kSignificandBits : kSignificandBits;
  const mpq_class bound = ((4 * exact.magnitudes) >> precision) + (mpq_class(1) >> kFractionBits);
  return abs(toRational(actual) - exact.sum) <= bound;
}

bool keepsContract(NumberType type, crt_accuracy accuracy, DoubleDouble actual,
                   const ExactEntry &exact) {
  const DoubleDouble rounded = roundEntry(type, exact);
  if (std::isnan(rounded.hi))
    return std::isnan(actual.hi) && actual.lo == 0;
  if (std::isinf(rounded.hi))
    return actual == rounded;
  if (exact.magnitudes == 0)
    return actual == rounded && !std::signbit(actual.hi);
  return accuracy == CRT_ROUNDED ? actual == rounded : isWithinBound(type, actual, exact);
}

} // namespace

std::string checkFloatProduct(const crt_matrix &a, const crt_matrix &b, const crt_matrix &c,
                              crt_accuracy accuracy, uint64_t seed) {
  const int64_t count = c.rows * c.columns;
  if (count == 0)
    return "the product is empty";

  // Steps of a size coprime to the count visit every entry once.
  std::mt19937_64 random(seed);
  std::uniform_int_distribution<int64_t> draw(0, count - 1);
  int64_t index = draw(random);
  int64_t step = draw(random);
  while (std::gcd(step, count) != 1)
    ++step;

  const NumberType type = getType(c);
  int64_t checked = 0;
  for (int64_t work = 0; checked < count && (checked < kLeastEntries || work < kWorkLimit);
       ++checked, index = (index + step) % count) {
    const int64_t row = index / c.columns;
    const int64_t column = index % c.columns;
    const ExactEntry exact = computeEntry(a, b, row, column);
    const DoubleDouble actual = getEntry(c, row, column);
    if (!keepsContract(type, accuracy, actual, exact))
      throw Error(concat("verification failed: entry (", row + 1, ", ", column + 1, ") is ",
                         toText(type, actual), ", but the exact product rounds to ",
                         toText(type, roundEntry(type, exact))));
    work += exact.work;
  }
  return concat(checked, " of ", countEntries(count), " recomputed exactly, and all ",
                accuracy == CRT_ROUNDED ? "correctly rounded" : "within the error bound");
}

} // namespace crt::cli
