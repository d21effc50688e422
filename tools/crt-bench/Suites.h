#ifndef CRTGEMM_TOOLS_CRT_BENCH_SUITES_H
#define CRTGEMM_TOOLS_CRT_BENCH_SUITES_H

#include "crt-bench/Case.h"

#include <optional>
#include <string>
#include <vector>

namespace crt::bench {

/// A case, and perhaps the companion that its time is divided by.
struct Request {
  Case product;
  std::optional<Case> companion;
};

/// Expands suite names, cases and "CASE/COMPANION" pairs. One without an n runs at each of `sizes`.
std::vector<Request> expandRequests(const std::vector<std::string> &names,
                                    const std::vector<int64_t> &sizes);

/// The suites and their cases, for --help.
std::string describeSuites();

} // namespace crt::bench

#endif // CRTGEMM_TOOLS_CRT_BENCH_SUITES_H
