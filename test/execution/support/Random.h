#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_RANDOM_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_RANDOM_H

#include <cmath>
#include <cstdint>
#include <gmpxx.h>
#include <initializer_list>
#include <numbers>
#include <random>

namespace crt::test {

/// Seeded draws that are the same with every C++ library, as <random>'s distributions are not.
class Random {
public:
  explicit Random(uint64_t seed = 1) : engine(seed) {}

  /// Both ends included.
  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(engine() % (most - least + 1));
  }
  bool oneIn(int64_t count) { return between(1, count) == 1; }
  template <typename Range>
  auto pickFrom(const Range &values) {
    return values.begin()[between(0, std::ssize(values) - 1)];
  }
  template <typename Value>
  Value pick(std::initializer_list<Value> values) {
    return pickFrom(values);
  }

  /// In (0, 1], with 53 random bits.
  double uniform() { return std::ldexp(static_cast<double>((engine() >> 11) + 1), -53); }
  double normal() {
    double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// Uniform in [0, 2^bits).
  mpz_class natural(int64_t bits) {
    mpz_class value;
    int64_t count = bits / 64 + 1;
    mp_limb_t *limbs = mpz_limbs_write(value.get_mpz_t(), count);
    for (int64_t l = 0; l < count; ++l)
      limbs[l] = engine();
    limbs[count - 1] &= (uint64_t{1} << bits % 64) - 1;
    mpz_limbs_finish(value.get_mpz_t(), count);
    return value;
  }

  /// Uniform in [-2^(bits - 1), 2^(bits - 1)).
  mpz_class integer(int64_t bits) {
    mpz_class value = natural(bits - 1);
    if (oneIn(2))
      value = ~value;
    return value;
  }

private:
  std::mt19937_64 engine;
};

} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_RANDOM_H
