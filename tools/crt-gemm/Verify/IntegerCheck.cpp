#include "Verify/IntegerCheck.h"

#include "Numbers/IntegerMatrix.h"
#include "Support/Error.h"

#include <bit>
#include <random>

namespace crt::cli {
namespace {

/// A wrong product passes with a chance of at most 2^-kConfidenceBits.
constexpr int kConfidenceBits = 40;

using Vector = std::vector<mpz_class>;

Vector multiply(const crt_integer_matrix &matrix, const Vector &vector) {
  Vector product(matrix.rows);
  for (int64_t row = 0; row < matrix.rows; ++row)
    for (int64_t column = 0; column < matrix.columns; ++column)
      mpz_addmul(product[row].get_mpz_t(), IntegerEntry(matrix, row, column).get(),
                 vector[column].get_mpz_t());
  return product;
}

/// Over the integers, an error escapes a vector of 64-bit entries with a chance of 2^-64. Modulo n
/// the chance can be 1/p, for the least prime p that divides n.
int countRounds(const mpz_class &modulus) {
  if (modulus == 0)
    return 1;
  constexpr unsigned kLargestTrialFactor = 1024;
  unsigned factor = 2;
  while (factor < kLargestTrialFactor && modulus % factor != 0)
    ++factor;
  const int bitsPerRound = static_cast<int>(std::bit_width(factor)) - 1;
  return (kConfidenceBits + bitsPerRound - 1) / bitsPerRound;
}

void checkReduced(const crt_integer_matrix &c, const mpz_class &modulus) {
  for (int64_t row = 0; row < c.rows; ++row)
    for (int64_t column = 0; column < c.columns; ++column) {
      const IntegerEntry entry(c, row, column);
      if (mpz_sgn(entry.get()) < 0 || mpz_cmp(entry.get(), modulus.get_mpz_t()) >= 0)
        throw Error(
            concat("verification failed: entry (", row + 1, ", ", column + 1, ") is not reduced"));
    }
}

} // namespace

std::string checkIntegerProduct(const crt_integer_matrix &a, const crt_integer_matrix &b,
                                const crt_integer_matrix &c, const mpz_class &modulus,
                                uint64_t seed) {
  if (modulus != 0)
    checkReduced(c, modulus);
  std::mt19937_64 random(seed);
  for (int rounds = countRounds(modulus); rounds > 0; --rounds) {
    Vector probe(c.columns);
    for (mpz_class &entry : probe)
      entry = random();
    const Vector expected = multiply(a, multiply(b, probe));
    const Vector actual = multiply(c, probe);
    // GMP takes congruence modulo 0 to be equality.
    for (int64_t row = 0; row < c.rows; ++row)
      if (mpz_congruent_p(actual[row].get_mpz_t(), expected[row].get_mpz_t(),
                          modulus.get_mpz_t()) == 0)
        throw Error(concat("verification failed: row ", row + 1, " is wrong"));
  }
  return concat(
      "the product is exact (Freivalds' test; an error escapes with a chance of at most 2^-",
      kConfidenceBits, ')');
}

} // namespace crt::cli
