#ifndef CRTGEMM_TEST_FAULTS_FUSE_H
#define CRTGEMM_TEST_FAULTS_FUSE_H

#include <atomic>
#include <cstdint>

namespace crt::test {

/// Makes one operation of a series fail.
class Fuse {
public:
  void arm(int64_t successes) { remaining = successes; }
  /// Returns whether the failure came.
  bool disarm() { return remaining.exchange(-1) < 0; }
  /// Counts an operation, and returns whether it must fail.
  bool blows() { return remaining-- == 0; }

private:
  std::atomic<int64_t> remaining = -1;
};

} // namespace crt::test

#endif // CRTGEMM_TEST_FAULTS_FUSE_H
