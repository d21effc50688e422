#ifndef CRTGEMM_TOOLS_CRT_BENCH_MACHINE_H
#define CRTGEMM_TOOLS_CRT_BENCH_MACHINE_H

#include "harness/Gpu.h"
#include "support/ThreadPool.h"

#include <cstdint>
#include <optional>
#include <span>

namespace crt::bench {

/// The host's threads and the GPU, which is started only when a case needs it.
class Machine {
public:
  struct Device {
    harness::Gpu gpu;
    harness::Stream stream;
  };

  ThreadPool pool{0};

  Device &device();

  /// Pinned memory for copies in blocks: at least `leastWords`, and enough to fill the bus.
  std::span<uint64_t> staging(size_t leastWords);

  /// Bytes read plus bytes written in a second by a large copy within the GPU. Measured once.
  double copyBandwidth();

private:
  std::optional<Device> started;
  std::optional<harness::PinnedBuffer> pinned;
  size_t pinnedWords = 0;
  double bandwidth = 0;
};

} // namespace crt::bench

#endif // CRTGEMM_TOOLS_CRT_BENCH_MACHINE_H
