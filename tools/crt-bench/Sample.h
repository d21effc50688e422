#ifndef CRTGEMM_TOOLS_CRT_BENCH_SAMPLE_H
#define CRTGEMM_TOOLS_CRT_BENCH_SAMPLE_H

#include "crt-bench/Operand.h"
#include "support/ThreadPool.h"

#include <gmpxx.h>

#include <vector>

namespace crt::bench {

/// An entry of A B, in exact arithmetic.
struct ExactEntry {
  int64_t row = 0, column = 0;
  mpq_class value;
  mpq_class magnitude;     ///< Floating point: the same entry of |A||B|.
  mpq_class maximaProduct; ///< Floating point: the row's largest magnitude times the column's.
};

/// Recomputes the entries where a few rows meet a few columns, in row-major order. They include the
/// corners, both sides of the last tile boundaries and, for a square result, some of the diagonal.
std::vector<ExactEntry> sampleProduct(ThreadPool &pool, const Operand &a, const Operand &b,
                                      Random random);

} // namespace crt::bench

#endif // CRTGEMM_TOOLS_CRT_BENCH_SAMPLE_H
