#include "crt-bench/BareGemm.h"

#include "crt-bench/Matrix.h"
#include "crt-bench/Timing.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace crt::bench {
namespace {

/// A batch as large as a real product's, where memory allows. Large planes fill the GPU alone.
constexpr int64_t kMostPlanes = 32, kFewestPlanes = 2;
constexpr int64_t kPlanesBytes = int64_t{4} << 30;

/// Every algorithm gets a short trial, and only the fastest get the sustained loop.
constexpr double kTrialShare = 0.1;
constexpr int kFinalists = 3;

Matrix randomBytes(Machine &machine, int64_t bytes, uint64_t seed) {
  constexpr int64_t kRowWords = 4096;
  Case words{.shape = {.m = bytes / (kRowWords * 8) + 1, .k = kRowWords}, .aBits = 64};
  return {machine, CRT_CUDA, Operand::a(words, seed)};
}

} // namespace

std::optional<double> timeBareGemm(Machine &machine, const Module &module, Shape shape,
                                   double leastSeconds) {
  auto [m, n, k] = shape;
  int64_t resultBytes = m * n * sizeof(int32_t);
  int64_t count =
      std::clamp(kPlanesBytes / (m * k + k * n + resultBytes), kFewestPlanes, kMostPlanes);
  Matrix a = randomBytes(machine, count * m * k, 1);
  Matrix b = randomBytes(machine, count * k * n, 2);
  harness::DeviceBuffer c(count * resultBytes);
  const harness::Stream &stream = machine.device().stream;

  std::multimap<double, Work> trials;
  for (const std::function<void()> &algorithm :
       module.int8Gemms({shape, count, a.view().data, b.view().data, c.data()}, stream.handle())) {
    Work work{algorithm, [&] { stream.synchronize(); }};
    work.runOnce();
    trials.emplace(work.secondsPerRun(kTrialShare * leastSeconds), work);
  }
  std::optional<double> best;
  for (const auto &[trialSeconds, work] : trials | std::views::take(kFinalists)) {
    double seconds = work.secondsPerRun(leastSeconds) / count;
    best = std::min(best.value_or(seconds), seconds);
  }
  return best;
}

} // namespace crt::bench
