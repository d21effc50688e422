#include "varying/Allocation.h"

#include "support/Error.h"

#include <algorithm>
#include <sys/mman.h>

namespace crt::varying {
namespace {

constexpr int64_t kHugePageBytes = 2 << 20;

/// The first touch of small pages costs more than a whole pass over the matrix that they hold.
void *allocateHugePages(size_t bytes) {
  size_t rounded = (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
  void *memory = std::aligned_alloc(kHugePageBytes, rounded);
  if (memory)
    madvise(memory, rounded, MADV_HUGEPAGE);
  return memory;
}

} // namespace

Allocation::Allocation(int64_t rows, int64_t columns, int64_t entryBytes) {
  int64_t bytes = 0;
  if (!__builtin_mul_overflow(rows, columns, &bytes) &&
      !__builtin_mul_overflow(bytes, entryBytes, &bytes))
    memory.reset(bytes >= kHugePageBytes ? allocateHugePages(bytes)
                                         : std::malloc(std::max<int64_t>(1, bytes)));
  if (!memory)
    fail(CRT_OUT_OF_MEMORY, "cannot allocate ", rows, " x ", columns, " entries of ", entryBytes,
         " bytes in host memory");
}

} // namespace crt::varying
