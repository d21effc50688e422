#include "crt-tune/Buffer.h"

#include <algorithm>
#include <cstring>
#include <new>

namespace crt::tune {
namespace {

constexpr std::align_val_t kAlignment{256};
constexpr uint8_t kJunk = 0xa5;

} // namespace

Buffer::Buffer(size_t limbs, bool isOnGpu)
    : limbs(limbs), onHost(nullptr, [](void *memory) { operator delete(memory, kAlignment); }) {
  if (isOnGpu)
    onGpu.emplace(countBytes());
  else
    onHost.reset(operator new(countBytes(), kAlignment));
}

void Buffer::repeat(std::span<const uint64_t> pattern) {
  for (size_t offset = 0; offset < countBytes(); offset += pattern.size_bytes()) {
    size_t bytes = std::min(pattern.size_bytes(), countBytes() - offset);
    if (onGpu)
      onGpu->upload(pattern.data(), bytes, offset);
    else
      std::memcpy(static_cast<std::byte *>(data()) + offset, pattern.data(), bytes);
  }
}

void Buffer::fillWithJunk() {
  if (onGpu)
    onGpu->fill(kJunk);
  else
    std::memset(data(), kJunk, countBytes());
}

std::vector<uint64_t> Buffer::read() const {
  std::vector<uint64_t> contents(limbs);
  if (onGpu)
    onGpu->download(contents.data(), countBytes());
  else
    std::memcpy(contents.data(), data(), countBytes());
  return contents;
}

} // namespace crt::tune
