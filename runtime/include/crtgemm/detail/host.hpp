// The host's memory and cores, as the runtime and the adapters both take them.
#ifndef CRTGEMM_DETAIL_HOST_HPP
#define CRTGEMM_DETAIL_HOST_HPP

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <sched.h>
#include <sys/mman.h>
#include <thread>

namespace crtgemm::detail {

struct Free {
  void operator()(void *memory) const { std::free(memory); }
};
using HostMemory = std::unique_ptr<void, Free>;

/// Uninitialised, and null if there is none to spare. Large blocks ask for huge pages, since the
/// first touch of small ones costs more than a whole pass over what they hold.
inline HostMemory allocateOnHost(size_t bytes, size_t alignment = alignof(std::max_align_t)) {
  constexpr size_t kHugePageBytes = size_t{2} << 20;
  bool isHuge = bytes >= kHugePageBytes;
  void *memory = nullptr;
  if (posix_memalign(&memory, isHuge ? kHugePageBytes : alignment, std::max<size_t>(bytes, 1)) != 0)
    return nullptr;
  if (isHuge)
    madvise(memory, bytes, MADV_HUGEPAGE);
  return HostMemory(memory);
}

/// `requested`, or for 0 every core that the process may use.
inline int countThreads(int requested) {
  if (requested > 0)
    return requested;
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0)
    return CPU_COUNT(&cores);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

} // namespace crtgemm::detail

#endif // CRTGEMM_DETAIL_HOST_HPP
