#ifndef CRTGEMM_TOOLS_CRT_BENCH_CASE_H
#define CRTGEMM_TOOLS_CRT_BENCH_CASE_H

#include "crtgemm/crtgemm.h"

#include <compare>
#include <cstdint>
#include <string>

namespace crt::bench {

/// A is m by k, and B is k by n.
struct Shape {
  int64_t m = 0, n = 0, k = 0;

  double multiplyAdds() const { return static_cast<double>(m) * n * k; }
  auto operator<=>(const Shape &) const = default;
};

enum class Distribution { Normal, Phi, Grading };

/// One product to time.
struct Case {
  std::string name; ///< As it was written, less its sizes.
  Shape shape;
  crt_type type = CRT_INT64;
  bool gram = false;
  bool columnMajorA = false, columnMajorB = false;

  int64_t aBits = 0, bBits = 0;
  int64_t wideColumnBits = 0;
  std::string modulus; ///< In decimal; empty for none.

  int64_t operandDoubles = 1, resultDoubles = 1;
  crt_accuracy accuracy = CRT_BOUNDED;
  int windowBits = 0;
  Distribution distribution = Distribution::Normal;
  double phi = 0;
  double zeroShare = 0;
  bool triangular = false;

  bool cpu = false;
  int threads = 0;
  std::string target;
  bool host = false;
  bool varying = false;
  bool fmpz = false;
  bool declared = false;
  bool graph = false;
  size_t maxMemory = 0;

  bool isInteger() const { return type == CRT_INT64; }
  /// Points into this case.
  crt_context_options contextOptions() const;
};

/// Reads a type and its settings, such as "int128,n=4096,gram". Throws on a wrong one.
Case parseCase(const std::string &text, int64_t defaultSize);

/// The types and settings that parseCase knows, for --help.
std::string describeCases();

} // namespace crt::bench

#endif // CRTGEMM_TOOLS_CRT_BENCH_CASE_H
