#ifndef CRTGEMM_RUNTIME_DEVICE_CALL_H
#define CRTGEMM_RUNTIME_DEVICE_CALL_H

#include "device/CpuBackend.h"
#include "device/Stream.h"
#include "support/Error.h"

namespace crt {

enum class Mode {
  Run,
  /// The steps are left on the caller's stream, and nothing waits for them.
  Enqueue,
  /// The data may be looked at, but no result is written.
  Query,
};

/// One call of the API on one device, from its first step to its last.
class Call {
public:
  /// `report` may be null.
  Call(Backend &device, CpuBackend &host, const crt_options &options, Mode mode = Mode::Run,
       Report *report = nullptr);
  ~Call();
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;

  /// Where kernels can read `matrix` as it is.
  Backend &getOwner(const Matrix &matrix) const { return matrix.isOnGpu ? device : host; }
  /// Refuses a matrix that is not where it is said to be, and waits for what may be writing one
  /// that host threads will read.
  void admit(const char *name, const Matrix &matrix) const;

  /// For steps whose outcome the host reads. They run in a query too.
  Stream look(Backend &backend);
  /// For all other steps. A query only rehearses them.
  Stream act(Backend &backend);
  int64_t getHeldBytes() const { return heldEnds.empty() ? 0 : heldEnds.back(); }
  Progress &getProgress() { return watch.progress; }

  /// Adds a line to the report's explanation.
  template <typename... Parts>
  void explain(const Parts &...parts) const {
    if (report)
      report->explanation += concat(parts..., "\n");
  }

  /// Throws what the host's kernels have found so far.
  void checkHost() const;
  /// Waits unless the call only enqueues, and throws what kernels have found.
  void finish();

  Backend &device;
  CpuBackend &host;
  const crt_options &options;
  const Mode mode;
  Report *const report;
  /// Where each part of the workspace ends that the clients of the products hold, in order.
  std::vector<int64_t> heldEnds;

private:
  Watch watch;
  Rehearsal query;
};

/// Clears the flags, and throws if any was raised.
void throwIfRaised(abi::Status &status);

} // namespace crt

#endif // CRTGEMM_RUNTIME_DEVICE_CALL_H
