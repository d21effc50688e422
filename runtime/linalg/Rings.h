// The arithmetic of single numbers on the host, for the leaves of the recursions. Each ring has the
// same functions; see Leaves.h.
#ifndef CRTGEMM_RUNTIME_LINALG_RINGS_H
#define CRTGEMM_RUNTIME_LINALG_RINGS_H

#include "linalg/Writers.h"
#include "values/Mpzs.h"

#include <optional>

namespace crt::linalg {

[[noreturn]] void refuseComposite();

/// Modulo a prime of one limb.
struct Words {
  using Value = uint64_t;
  using Writer = IntegerWriter;
  static constexpr bool kIsExact = true;

  static Value make() { return 0; }
  static void read(const Matrix &matrix, int64_t row, int64_t column, Value &value) {
    value = *locateLimbs(matrix, row, column);
  }

  void subtractDot(Value &from, const Value *lhs, const Value *rhs, int64_t count) const {
    __uint128_t sum = 0;
    uint64_t carries = 0;
    for (int64_t k = 0; k < count; ++k)
      carries += __builtin_add_overflow(sum, __uint128_t{lhs[k]} * rhs[k], &sum);
    if (carries != 0)
      sum = ((__uint128_t{carries} << kLimbBits | sum >> kLimbBits) % modulus) << kLimbBits |
            static_cast<uint64_t>(sum);
    auto dot = static_cast<uint64_t>(sum % modulus);
    from = from - dot + (from < dot ? modulus : 0);
  }
  /// What `divide` takes for that divisor.
  Value prepareDivisor(const Value &divisor) const;
  void divide(Value &value, const Value &prepared) const {
    value = __uint128_t{value} * prepared % modulus;
  }
  static bool isZero(const Value &value) { return value == 0; }
  static double getTermNanoseconds() { return 1; }

  uint64_t modulus;
};

/// Modulo a prime of any size.
struct LongResidues {
  using Value = mpz_class;
  using Writer = IntegerWriter;
  static constexpr bool kIsExact = true;

  static Value make() { return 0; }
  static void read(const Matrix &matrix, int64_t row, int64_t column, Value &value);

  void subtractDot(Value &from, const Value *lhs, const Value *rhs, int64_t count) const;
  Value prepareDivisor(const Value &divisor) const;
  void divide(Value &value, const Value &prepared) const { value = value * prepared % modulus; }
  static bool isZero(const Value &value) { return value == 0; }
  double getTermNanoseconds() const { return estimateMpzNanoseconds(countBits(modulus)); }

  mpz_class modulus;
};

/// GMP's floating point, with a limb more than the format, and rounded to that when it is written.
class Floats {
public:
  /// A real number has one part.
  struct Value {
    mpf_class real;
    std::optional<mpf_class> imaginary;
  };
  struct Writer : RoundingWriter {
    using RoundingWriter::RoundingWriter;
    void set(int64_t row, int64_t column, const Value &value) const;
  };
  static constexpr bool kIsExact = false;

  explicit Floats(const Format &format)
      : bits(format.precision() + kLimbBits), isComplex(format.isComplex) {}

  Value make() const;
  /// Refuses a NaN or an infinity.
  static void read(const Matrix &matrix, int64_t row, int64_t column, Value &value);

  void subtractDot(Value &from, const Value *lhs, const Value *rhs, int64_t count) const;
  static Value prepareDivisor(const Value &divisor) { return divisor; }
  void divide(Value &value, const Value &prepared) const;
  void multiply(Value &value, const Value &factor) const;
  static bool isZero(const Value &value) {
    return value.real == 0 && (!value.imaginary || *value.imaginary == 0);
  }
  /// By the sum of the parts' magnitudes, as LAPACK compares pivots.
  static bool isLarger(const Value &value, const Value &other);
  double getTermNanoseconds() const { return (isComplex ? 8 : 2) * estimateMpzNanoseconds(bits); }

private:
  int64_t bits;
  bool isComplex;
};

} // namespace crt::linalg

#endif // CRTGEMM_RUNTIME_LINALG_RINGS_H
