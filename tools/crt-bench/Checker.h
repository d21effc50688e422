#ifndef CRTGEMM_TOOLS_CRT_BENCH_CHECKER_H
#define CRTGEMM_TOOLS_CRT_BENCH_CHECKER_H

#include "crt-bench/Matrix.h"
#include "crt-bench/Projection.h"
#include "crt-bench/Sample.h"

#include <optional>
#include <string>
#include <vector>

namespace crt::bench {

struct Verdict {
  std::string failure; ///< Empty for a right result.
  /// Floating point: the largest sampled |error| / (|A||B|), in units of the result's roundoff.
  std::optional<double> error;
};

/// What a floating-point result is held to. Integers must always be exact.
enum class Standard { CaseAccuracy, Finite };

/// Judges results of one case from the operands' formulas, with no code of the library's.
class Checker {
public:
  Checker(ThreadPool &pool, const Case &product, uint64_t seed);

  Verdict check(const Result &result, Standard standard) const;

private:
  using Words = std::vector<uint64_t>;

  /// Passes each row to `reader`, and returns the limbs of the sampled entries.
  std::vector<Words> gather(const Result &result, const Result::RowReader &reader) const;
  Verdict checkIntegers(const Result &result) const;
  Verdict checkFloats(const Result &result, Standard standard) const;
  bool isAccurate(const ExactEntry &exact, const Words &found) const;
  mpz_class reduce(const mpz_class &value) const;

  Case product;
  std::vector<ExactEntry> sample;
  std::optional<Projection> projection;
};

} // namespace crt::bench

#endif // CRTGEMM_TOOLS_CRT_BENCH_CHECKER_H
