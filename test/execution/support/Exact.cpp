#include "support/Exact.h"

#include <bit>
#include <cmath>
#include <mpfr.h>

namespace crt::test {
namespace {

constexpr uint64_t kNanBits = 0x7FF8000000000000;

double roundToDouble(const mpq_class &x) {
  // At full precision, so that subnormals are rounded once.
  mpfr_t value;
  mpfr_init2(value, mpz_sizeinbase(x.get_num_mpz_t(), 2));
  mpfr_set_q(value, x.get_mpq_t(), MPFR_RNDN);
  double nearest = mpfr_get_d(value, MPFR_RNDN);
  mpfr_clear(value);
  return nearest;
}

Exact nonFinite(double special) { return DoubleDouble(special); }

/// Stands for `x` in a product with an infinity or NaN.
double signOrSpecial(const Exact &x) { return x.isFinite() ? sgn(x.finite) : x.special; }

} // namespace

bool DoubleDouble::operator==(const DoubleDouble &other) const {
  return std::bit_cast<uint64_t>(hi) == std::bit_cast<uint64_t>(other.hi) &&
         std::bit_cast<uint64_t>(lo) == std::bit_cast<uint64_t>(other.lo);
}

std::ostream &operator<<(std::ostream &out, const DoubleDouble &value) {
  return out << std::hexfloat << "(" << value.hi << ", " << value.lo << ")" << std::defaultfloat;
}

mpq_class scaled(const mpq_class &x, int64_t exponent) {
  return exponent >= 0 ? mpq_class(x << exponent) : mpq_class(x >> -exponent);
}

int64_t topExponent(const mpq_class &x) {
  return static_cast<int64_t>(mpz_sizeinbase(x.get_num_mpz_t(), 2) -
                              mpz_scan1(x.get_den_mpz_t(), 0));
}

int64_t lowestBit(const mpq_class &x) {
  return static_cast<int64_t>(mpz_scan1(x.get_num_mpz_t(), 0) - mpz_scan1(x.get_den_mpz_t(), 0));
}

Exact::Exact(const DoubleDouble &value) {
  if (!std::isfinite(value.hi) || !std::isfinite(value.lo)) {
    special = value.hi + value.lo;
    return;
  }
  finite = value.hi;
  if (value.lo != 0)
    finite += value.lo;
}

DoubleDouble Exact::rounded(Precision precision) const {
  if (!isFinite())
    return std::isnan(special) ? std::bit_cast<double>(kNanBits) : special;
  double hi = roundToDouble(finite);
  if (precision == Precision::Fp64 || std::isinf(hi))
    return hi;
  double lo = roundToDouble(finite - hi);
  return {hi, lo == 0 ? 0.0 : lo};
}

Exact operator+(const Exact &a, const Exact &b) {
  if (a.isFinite() && b.isFinite())
    return Exact(a.finite + b.finite);
  return nonFinite(a.special + b.special);
}

Exact operator*(const Exact &a, const Exact &b) {
  if (a.isFinite() && b.isFinite())
    return Exact(a.finite * b.finite);
  return nonFinite(signOrSpecial(a) * signOrSpecial(b));
}

} // namespace crt::test
