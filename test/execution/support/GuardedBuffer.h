#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_GUARDEDBUFFER_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_GUARDEDBUFFER_H

#include "crtgemm/crtgemm.h"
#include "harness/Gpu.h"

#include <cstdint>
#include <span>
#include <vector>

namespace crt::test {

using Bytes = std::vector<uint8_t>;

/// Host or device memory, aligned to 256 bytes, that starts as junk between two guards.
class GuardedBuffer {
public:
  GuardedBuffer(crt_memory memory, size_t bytes);

  uint8_t *data() const { return start; }
  size_t size() const { return byteCount; }

  Bytes read() const;
  void write(std::span<const uint8_t> bytes);
  bool guardsAreIntact() const;

private:
  Bytes readRange(ptrdiff_t offset, size_t bytes) const;
  void writeRange(ptrdiff_t offset, std::span<const uint8_t> bytes);

  Bytes host;
  std::unique_ptr<harness::DeviceBuffer> device;
  uint8_t *start = nullptr;
  size_t byteCount;
  ptrdiff_t guardBytes;
};

/// The same irregular bytes on every call.
Bytes junk(size_t bytes);

} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_GUARDEDBUFFER_H
