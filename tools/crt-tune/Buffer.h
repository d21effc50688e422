#ifndef CRTGEMM_TOOLS_CRT_TUNE_BUFFER_H
#define CRTGEMM_TOOLS_CRT_TUNE_BUFFER_H

#include "harness/Gpu.h"

#include <optional>
#include <span>
#include <vector>

namespace crt::tune {

/// 64-bit limbs in the memory of the device that is tuned, aligned for a workspace.
class Buffer {
public:
  Buffer(size_t limbs, bool isOnGpu);

  void *data() const { return onGpu ? onGpu->data() : onHost.get(); }
  size_t countBytes() const { return limbs * sizeof(uint64_t); }

  /// Fills the buffer with copies of `pattern`.
  void repeat(std::span<const uint64_t> pattern);
  void fillWithJunk();
  std::vector<uint64_t> read() const;

private:
  size_t limbs;
  std::optional<harness::DeviceBuffer> onGpu;
  harness::Handle onHost;
};

} // namespace crt::tune

#endif // CRTGEMM_TOOLS_CRT_TUNE_BUFFER_H
