#include "varying/Allocation.h"

#include "support/Error.h"

namespace crt::varying {

Allocation::Allocation(int64_t rows, int64_t columns, int64_t entryBytes) {
  int64_t bytes = 0;
  if (!__builtin_mul_overflow(rows, columns, &bytes) &&
      !__builtin_mul_overflow(bytes, entryBytes, &bytes))
    memory = crtgemm::detail::allocateOnHost(bytes);
  if (!memory)
    fail(CRT_OUT_OF_MEMORY, "cannot allocate ", rows, " x ", columns, " entries of ", entryBytes,
         " bytes in host memory");
}

} // namespace crt::varying
