#ifndef CRTGEMM_RUNTIME_VARYING_ALLOCATION_H
#define CRTGEMM_RUNTIME_VARYING_ALLOCATION_H

#include "crtgemm/detail/host.hpp"

#include <cstdint>

namespace crt::varying {

/// Uninitialised host memory for the entries of a matrix.
class Allocation {
public:
  Allocation() = default;
  Allocation(int64_t rows, int64_t columns, int64_t entryBytes);

  template <typename Element>
  Element *as() const {
    return static_cast<Element *>(memory.get());
  }

private:
  crtgemm::detail::HostMemory memory;
};

} // namespace crt::varying

#endif // CRTGEMM_RUNTIME_VARYING_ALLOCATION_H
