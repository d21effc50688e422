#include "crt-bench/Projection.h"

#include "crt-bench/Limbs.h"

#include <array>
#include <mutex>

namespace crt::bench {
namespace {

constexpr double kLimbNanoseconds = 3;

std::vector<uint32_t> drawWeights(int64_t count, Random random) {
  std::vector<uint32_t> weights(count);
  for (uint32_t &weight : weights)
    weight = random.word();
  return weights;
}

/// The weighted sum of a row's entries. Each limb's sum has under 2^31 terms below 2^96.
mpz_class weigh(std::span<const uint64_t> words, std::span<const uint32_t> weights) {
  int64_t limbs = words.size() / weights.size();
  std::vector<__int128> sums(limbs);
  const uint64_t *next = words.data();
  for (uint32_t weight : weights) {
    for (int64_t limb = 0; limb < limbs - 1; ++limb)
      sums[limb] += static_cast<__int128>(*next++) * weight;
    sums.back() += static_cast<__int128>(static_cast<int64_t>(*next++)) * weight;
  }
  mpz_class total;
  mpz_class part;
  for (int64_t limb = limbs - 1; limb >= 0; --limb) {
    fromLimbs(part.get_mpz_t(), std::array{static_cast<uint64_t>(sums[limb]),
                                           static_cast<uint64_t>(sums[limb] >> 64)});
    total = (total << 64) + part;
  }
  return total;
}

mpz_class weighRow(const Operand &operand, int64_t row, std::span<const uint32_t> weights) {
  std::vector<uint64_t> words(operand.columns() * operand.limbs());
  operand.generateRow(row, words);
  return weigh(words, weights);
}

} // namespace

Projection::Projection(ThreadPool &pool, const Operand &a, const Operand &b, Random random)
    : u(drawWeights(a.rows(), random.at(0))), v(drawWeights(b.columns(), random.at(1))) {
  Operand columnsOfA = a.transposed();
  double termNanoseconds = kLimbNanoseconds * (a.rows() * a.limbs() + b.columns() * b.limbs());
  std::mutex mutex;
  pool.forRanges(b.rows(), termNanoseconds, [&](int64_t first, int64_t end) {
    mpz_class sum;
    for (int64_t k = first; k < end; ++k)
      sum += weighRow(columnsOfA, k, u) * weighRow(b, k, v);
    std::scoped_lock lock(mutex);
    total += sum;
  });
}

mpz_class Projection::project(int64_t row, std::span<const uint64_t> words) const {
  return weigh(words, v) * u[row];
}

} // namespace crt::bench
