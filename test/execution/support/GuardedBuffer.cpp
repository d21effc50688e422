#include "support/GuardedBuffer.h"

#include <algorithm>
#include <cstdlib>

namespace crt::test {
namespace {

constexpr ptrdiff_t kAlignment = 256;

/// compute-sanitizer sees a read past a matrix only if the allocation ends there too.
ptrdiff_t chooseGuardBytes(crt_memory memory) {
  return memory == CRT_CUDA && std::getenv("CRT_TEST_UNGUARDED") ? 0 : 4 * kAlignment;
}

} // namespace

Bytes junk(size_t bytes) {
  Bytes result(bytes);
  uint32_t state = 1;
  for (uint8_t &byte : result) {
    state = state * 1664525 + 1013904223;
    byte = state >> 24;
  }
  return result;
}

GuardedBuffer::GuardedBuffer(crt_memory memory, size_t bytes)
    : byteCount(bytes), guardBytes(chooseGuardBytes(memory)) {
  size_t guardedBytes = bytes + 2 * guardBytes;
  if (memory == CRT_CUDA) {
    device = std::make_unique<harness::DeviceBuffer>(guardedBytes);
    start = static_cast<uint8_t *>(device->data()) + guardBytes;
  } else {
    host.resize(guardedBytes + kAlignment);
    start = host.data() + -reinterpret_cast<uintptr_t>(host.data()) % kAlignment + guardBytes;
  }
  Bytes image = junk(guardedBytes);
  std::copy_n(image.begin(), guardBytes, image.end() - guardBytes);
  writeRange(-guardBytes, image);
}

Bytes GuardedBuffer::read() const { return readRange(0, byteCount); }

void GuardedBuffer::write(std::span<const uint8_t> bytes) { writeRange(0, bytes); }

bool GuardedBuffer::guardsAreIntact() const {
  Bytes guard = junk(guardBytes);
  return readRange(-guardBytes, guardBytes) == guard && readRange(byteCount, guardBytes) == guard;
}

Bytes GuardedBuffer::readRange(ptrdiff_t offset, size_t bytes) const {
  if (!device || bytes == 0)
    return Bytes(start + offset, start + offset + bytes);
  Bytes result(bytes);
  device->download(result.data(), bytes, guardBytes + offset);
  return result;
}

void GuardedBuffer::writeRange(ptrdiff_t offset, std::span<const uint8_t> bytes) {
  if (!device)
    std::ranges::copy(bytes, start + offset);
  else if (!bytes.empty())
    device->upload(bytes.data(), bytes.size(), guardBytes + offset);
}

} // namespace crt::test
