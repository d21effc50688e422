#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_LATEENTRY_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_LATEENTRY_H

#include "crtgemm/crtgemm.h"
#include "harness/Gpu.h"

namespace crt::test {

/// A 1 x 1 matrix in host memory that gets its value only at the end of a busy stream.
class LateEntry {
public:
  static constexpr int64_t kValue = 3;

  LateEntry() { value.upload(&kValue, sizeof kValue); }

  /// Zeroes the entry, and enqueues its value behind tens of milliseconds of copies.
  crt_matrix enqueue() {
    *static_cast<int64_t *>(entry.data()) = 0;
    for (int i = 0; i < 50; ++i)
      stream.copy(slowTarget.data(), slowSource.data(), kDelayBytes);
    stream.copy(entry.data(), value.data(), sizeof kValue);
    return crt_dense(entry.data(), CRT_INT64, CRT_HOST, 1, 1, 1);
  }

  harness::Stream stream;

private:
  static constexpr size_t kDelayBytes = size_t{1} << 30;

  harness::DeviceBuffer value{sizeof kValue}, slowSource{kDelayBytes}, slowTarget{kDelayBytes};
  harness::PinnedBuffer entry{sizeof kValue};
};

} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_LATEENTRY_H
