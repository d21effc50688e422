#ifndef CRTGEMM_TOOLS_CRT_BENCH_PROJECTION_H
#define CRTGEMM_TOOLS_CRT_BENCH_PROJECTION_H

#include "crt-bench/Operand.h"
#include "support/ThreadPool.h"

#include <gmpxx.h>

#include <span>
#include <vector>

namespace crt::bench {

/// Freivalds' check from both sides: u C v against (u A)(B v), exactly, with random 32-bit weights.
/// It covers every entry in one pass, and a wrong C escapes it with probability at most 2^-31.
/// Compared under a modulus, that rises to about 2/p, for the modulus's least prime factor p.
class Projection {
public:
  Projection(ThreadPool &pool, const Operand &a, const Operand &b, Random random);

  /// (u A)(B v).
  const mpz_class &expected() const { return total; }

  /// One row's term of u C v.
  mpz_class project(int64_t row, std::span<const uint64_t> words) const;

private:
  std::vector<uint32_t> u, v;
  mpz_class total;
};

} // namespace crt::bench

#endif // CRTGEMM_TOOLS_CRT_BENCH_PROJECTION_H
