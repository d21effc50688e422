#include "linalg/Rings.h"

namespace crt::linalg {
namespace {

void assign(mpf_class &target, const Exact &value) {
  requireArgument(value.special == 0,
                  "the matrix holds a NaN or an infinity, or its factors overflow");
  requireArgument(value.mantissa == 0 || isOrdinary(value),
                  "an exponent is past 2^59, which linear algebra does not take");
  target = value.mantissa;
  if (value.exponent < 0)
    target >>= static_cast<mp_bitcnt_t>(-value.exponent);
  else
    target <<= static_cast<mp_bitcnt_t>(value.exponent);
}

Exact toExact(const mpf_class &number) {
  mpf_srcptr value = number.get_mpf_t();
  return {toMpz({value->_mp_d, value->_mp_size}),
          __int128{value->_mp_exp - std::abs(value->_mp_size)} * kLimbBits};
}

} // namespace

void refuseComposite() { fail(CRT_INVALID_ARGUMENT, "the modulus is not prime"); }

uint64_t Words::prepareDivisor(const Value &divisor) const {
  // Euclid's algorithm, where each remainder is its factor times the divisor.
  uint64_t remainder = modulus;
  __int128 factor = 0, nextFactor = 1;
  for (uint64_t next = divisor; next != 0;) {
    uint64_t quotient = remainder / next;
    remainder = std::exchange(next, remainder - quotient * next);
    factor = std::exchange(nextFactor, factor - quotient * nextFactor);
  }
  if (remainder != 1)
    refuseComposite();
  return static_cast<uint64_t>(factor < 0 ? factor + modulus : factor);
}

void LongResidues::read(const Matrix &matrix, int64_t row, int64_t column, Value &value) {
  Exact exact;
  readExact(matrix, row, column, 0, exact);
  value.swap(exact.mantissa);
}

void LongResidues::subtractDot(Value &from, const Value *lhs, const Value *rhs,
                               int64_t count) const {
  for (int64_t k = 0; k < count; ++k)
    mpz_submul(from.get_mpz_t(), lhs[k].get_mpz_t(), rhs[k].get_mpz_t());
  mpz_mod(from.get_mpz_t(), from.get_mpz_t(), modulus.get_mpz_t());
}

mpz_class LongResidues::prepareDivisor(const Value &divisor) const {
  mpz_class inverse;
  if (mpz_invert(inverse.get_mpz_t(), divisor.get_mpz_t(), modulus.get_mpz_t()) == 0)
    refuseComposite();
  return inverse;
}

Floats::Value Floats::make() const {
  return {mpf_class(0, bits), isComplex ? std::optional(mpf_class(0, bits)) : std::nullopt};
}

void Floats::read(const Matrix &matrix, int64_t row, int64_t column, Value &value) {
  Exact exact;
  readExact(matrix, row, column, 0, exact);
  assign(value.real, exact);
  if (value.imaginary) {
    readExact(matrix, row, column, 1, exact);
    assign(*value.imaginary, exact);
  }
}

void Floats::Writer::set(int64_t row, int64_t column, const Value &value) const {
  for (int64_t part = 0; part < matrix.format.parts(); ++part)
    setPart(row, column, part,
            toExact(part == 1 && value.imaginary ? *value.imaginary : value.real));
}

void Floats::subtractDot(Value &from, const Value *lhs, const Value *rhs, int64_t count) const {
  mpf_class term(0, bits);
  for (int64_t k = 0; k < count; ++k) {
    const auto &[a, b] = lhs[k];
    const auto &[c, d] = rhs[k];
    from.real -= term = a * c;
    if (from.imaginary && b && d) {
      from.real += term = *b * *d;
      *from.imaginary -= term = a * *d;
      *from.imaginary -= term = *b * c;
    }
  }
}

void Floats::multiply(Value &value, const Value &factor) const {
  Value negated = make();
  subtractDot(negated, &value, &factor, 1);
  value.real = -negated.real;
  if (value.imaginary && negated.imaginary)
    *value.imaginary = -*negated.imaginary;
}

void Floats::divide(Value &value, const Value &prepared) const {
  if (!prepared.imaginary) {
    value.real /= prepared.real;
    return;
  }
  multiply(value, {prepared.real, mpf_class(-*prepared.imaginary)});
  mpf_class norm(prepared.real * prepared.real + *prepared.imaginary * *prepared.imaginary, bits);
  value.real /= norm;
  if (value.imaginary)
    *value.imaginary /= norm;
}

bool Floats::isLarger(const Value &value, const Value &other) {
  if (!value.imaginary || !other.imaginary)
    return abs(value.real) > abs(other.real);
  return abs(value.real) + abs(*value.imaginary) > abs(other.real) + abs(*other.imaginary);
}

} // namespace crt::linalg
