#include "crt-bench/Peer.h"

#include <cmath>

// Packaged QD splits its factors unless it is told of a fused multiply-add.
#define QD_FMA(a, b, c) std::fma(a, b, c)
#define QD_FMS(a, b, c) std::fma(a, b, -(c))
#include <qd/dd_real.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <thread>

namespace crt::bench {
namespace {

/// QD has no matrix product. This one takes a block of B that stays in cache, and its inner loop
/// vectorises.
class QdProduct {
public:
  explicit QdProduct(const DenseMatrices &matrices)
      : m(matrices.c.rows), n(matrices.c.columns), k(matrices.a.columns), a(load(matrices.a)),
        b(load(matrices.b)), c(m * n) {}

  void multiply(int threads) {
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (int64_t part = 0; part < threads; ++part)
      workers.emplace_back(&QdProduct::multiplyRows, this, m * part / threads,
                           m * (part + 1) / threads);
  }

  void store(const crt_matrix &target) const {
    forEntries(target, [&](int64_t i, int64_t j, std::span<uint64_t> limbs) {
      std::ranges::transform(c[i * n + j].x, limbs.begin(), std::bit_cast<uint64_t, double>);
    });
  }

private:
  static constexpr int64_t kBlockRows = 16;

  static std::vector<dd_real> load(const crt_matrix &source) {
    std::vector<dd_real> entries(source.rows * source.columns);
    forEntries(source, [&](int64_t i, int64_t j, std::span<uint64_t> limbs) {
      std::ranges::transform(limbs, entries[i * source.columns + j].x,
                             std::bit_cast<double, uint64_t>);
    });
    return entries;
  }

  void multiplyRows(int64_t first, int64_t end) {
    std::fill(c.begin() + first * n, c.begin() + end * n, dd_real());
    for (int64_t block = 0; block < k; block += kBlockRows)
      for (int64_t i = first; i < end; ++i)
        for (int64_t l = block; l < std::min(k, block + kBlockRows); ++l)
          addMultiple(&c[i * n], a[i * k + l], &b[l * n], n);
  }

  static void addMultiple(dd_real *__restrict sums, dd_real factor, const dd_real *row,
                          int64_t length) {
    for (int64_t j = 0; j < length; ++j)
      sums[j] += factor * row[j];
  }

  int64_t m, n, k;
  std::vector<dd_real> a, b, c;
};

bool isDoubleDouble(const Case &product) { return product.operandDoubles == 2; }

PeerProduct prepare(const DenseMatrices &matrices, int threads, void * /*stream*/) {
  auto product = std::make_shared<QdProduct>(matrices);
  return {[=] { product->multiply(threads); }, [=] { product->store(matrices.c); }};
}

} // namespace
} // namespace crt::bench

void crt_bench_describe(crt::bench::Module &module) {
  module.peers.push_back({"QD", crt::bench::isDoubleDouble, crt::bench::prepare});
}
