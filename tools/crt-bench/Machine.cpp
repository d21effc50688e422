#include "crt-bench/Machine.h"

#include "crt-bench/Timing.h"

#include <algorithm>

namespace crt::bench {
namespace {

constexpr size_t kStagingWords = size_t{16} << 20;
constexpr size_t kCopyBytes = size_t{1} << 30; // Far beyond any L2 cache.
constexpr double kCopySeconds = 0.1;

} // namespace

Machine::Device &Machine::device() {
  if (!started)
    started.emplace(harness::Gpu());
  return *started;
}

std::span<uint64_t> Machine::staging(size_t leastWords) {
  size_t words = std::max(leastWords, kStagingWords);
  if (words > pinnedWords) {
    device();
    pinned = harness::PinnedBuffer(words * sizeof(uint64_t));
    pinnedWords = words;
  }
  return {static_cast<uint64_t *>(pinned->data()), pinnedWords};
}

double Machine::copyBandwidth() {
  if (bandwidth == 0) {
    const harness::Stream &stream = device().stream;
    harness::DeviceBuffer source(kCopyBytes);
    harness::DeviceBuffer target(kCopyBytes);
    source.fill(0x5a);
    Work copy{[&] { stream.copy(target.data(), source.data(), kCopyBytes); },
              [&] { stream.synchronize(); }};
    copy.runOnce();
    bandwidth = 2 * kCopyBytes / copy.secondsPerRun(kCopySeconds);
  }
  return bandwidth;
}

} // namespace crt::bench
