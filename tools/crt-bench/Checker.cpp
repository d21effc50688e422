#include "crt-bench/Checker.h"

#include "crt-bench/Limbs.h"
#include "support/Error.h"

#include <mpfr.h>

#include <atomic>
#include <bit>
#include <limits>
#include <numeric>

namespace crt::bench {
namespace {

/// Sequences of the seed that the operands do not use.
constexpr uint64_t kSampleSequence = 3, kProjectionSequence = 4;

mpq_class roundoff(size_t doubles) {
  return mpq_class(1) >> doubles * std::numeric_limits<double>::digits;
}

mpq_class errorOf(const ExactEntry &exact, std::span<const uint64_t> found) {
  mpq_class difference = exact.value;
  for (uint64_t word : found)
    difference -= std::bit_cast<double>(word);
  return abs(difference);
}

/// The nearest double to a rational whose denominator is a power of two.
double roundToDouble(const mpq_class &value) {
  mpfr_t exact;
  mpfr_init2(exact, mpz_sizeinbase(value.get_num_mpz_t(), 2));
  mpfr_set_q(exact, value.get_mpq_t(), MPFR_RNDN);
  double rounded = mpfr_get_d(exact, MPFR_RNDN);
  mpfr_clear(exact);
  return rounded;
}

bool isCorrectlyRounded(mpq_class rest, std::span<const uint64_t> found) {
  for (uint64_t word : found) {
    double part = roundToDouble(rest);
    if (part != std::bit_cast<double>(word))
      return false;
    rest -= part;
  }
  return true;
}

std::string describe(const ExactEntry &entry) {
  return concat("entry (", entry.row, ", ", entry.column, ")");
}

} // namespace

Checker::Checker(ThreadPool &pool, const Case &product, uint64_t seed) : product(product) {
  Operand a = Operand::a(product, seed);
  Operand b = Operand::b(product, seed);
  sample = sampleProduct(pool, a, b, Random(seed).at(kSampleSequence));
  if (product.isInteger())
    projection.emplace(pool, a, b, Random(seed).at(kProjectionSequence));
}

Verdict Checker::check(const Result &result, Standard standard) const {
  return product.isInteger() ? checkIntegers(result) : checkFloats(result, standard);
}

std::vector<Checker::Words> Checker::gather(const Result &result,
                                            const Result::RowReader &reader) const {
  int64_t limbs = result.limbs();
  std::vector<Words> found(sample.size());
  result.readRows([&](int64_t row, std::span<const uint64_t> words) {
    reader(row, words);
    auto [entry, end] = std::ranges::equal_range(sample, row, {}, &ExactEntry::row);
    for (; entry != end; ++entry) {
      std::span<const uint64_t> own = words.subspan(entry->column * limbs, limbs);
      found[entry - sample.begin()].assign(own.begin(), own.end());
    }
  });
  return found;
}

mpz_class Checker::reduce(const mpz_class &value) const {
  mpz_class reduced = value;
  if (!product.modulus.empty())
    mpz_mod(reduced.get_mpz_t(), value.get_mpz_t(), mpz_class(product.modulus).get_mpz_t());
  return reduced;
}

Verdict Checker::checkIntegers(const Result &result) const {
  std::vector<mpz_class> terms(product.shape.m);
  std::vector<Words> found = gather(result, [&](int64_t row, std::span<const uint64_t> words) {
    terms[row] = projection->project(row, words);
  });
  for (size_t i = 0; i < sample.size(); ++i) {
    mpz_class value;
    fromLimbs(value.get_mpz_t(), found[i]);
    if (value != reduce(sample[i].value.get_num()))
      return {describe(sample[i]) + " is wrong"};
  }
  if (reduce(std::accumulate(terms.begin(), terms.end(), mpz_class()) - projection->expected()) !=
      0)
    return {"an entry outside the sample is wrong"};
  return {};
}

Verdict Checker::checkFloats(const Result &result, Standard standard) const {
  std::atomic<int64_t> badRow = -1;
  std::vector<Words> found = gather(result, [&](int64_t row, std::span<const uint64_t> words) {
    auto isFinite = [](uint64_t word) { return std::isfinite(std::bit_cast<double>(word)); };
    if (!std::ranges::all_of(words, isFinite))
      badRow = row;
  });
  if (badRow >= 0)
    return {concat("row ", badRow.load(), " has an entry that is unwritten or not finite")};

  Verdict verdict{.error = 0};
  for (size_t i = 0; i < sample.size(); ++i) {
    const ExactEntry &exact = sample[i];
    if (exact.magnitude != 0) {
      mpq_class units = errorOf(exact, found[i]) / (exact.magnitude * roundoff(found[i].size()));
      verdict.error = std::max(*verdict.error, units.get_d());
    }
    if (standard == Standard::CaseAccuracy && !isAccurate(exact, found[i]))
      verdict.failure = describe(exact) + " is less accurate than promised";
  }
  return verdict;
}

bool Checker::isAccurate(const ExactEntry &exact, const Words &found) const {
  if (product.accuracy == CRT_ROUNDED)
    return isCorrectlyRounded(exact.value, found);
  mpq_class bound =
      4 * roundoff(found.size()) * exact.magnitude + std::numeric_limits<double>::denorm_min();
  // A window's step is at most 4 times 2^-bits of its line's maximum, and both factors lose one.
  if (product.accuracy == CRT_WINDOW)
    bound += 8 * product.shape.k * exact.maximaProduct >> product.windowBits;
  return errorOf(exact, found) <= bound;
}

} // namespace crt::bench
