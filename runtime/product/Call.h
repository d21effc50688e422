#ifndef CRTGEMM_RUNTIME_PRODUCT_CALL_H
#define CRTGEMM_RUNTIME_PRODUCT_CALL_H

#include "backend/CpuBackend.h"
#include "product/DenseEngine.h"

namespace crt {

/// A back end's queue as one call uses it: it notes kernels and phases for the report and, in a
/// rehearsal, only loads what the steps would need.
class ObservedQueue : public Queue {
public:
  ObservedQueue(Backend &backend, Report *report, bool isTimed)
      : backend(backend), report(report), isTimed(isTimed) {}

  void launch(const abi::Kernel &kernel, const void *arguments, const Grid &grid) override;
  abi::Address getTable(const TableKey &key) override { return backend.getTable(key); }
  bool isRehearsal() const override { return rehearses; }
  void upload(Role role, const View &host, const View &staged) override;
  void download(const View &staged, const View &host) override;

  void clear(abi::Address address, int64_t bytes) const;
  void write(abi::Address to, const void *from, int64_t bytes) const;

  Backend &backend;
  bool rehearses = false;

private:
  Report *report;
  bool isTimed;
};

/// One product or query, from its first step to its last: its memory, its plan and its outcome.
class Call {
public:
  /// `report` may be null.
  Call(Backend &device, CpuBackend &host, const crt_options &options, bool isQuery,
       bool onlyEnqueues, Report *report);
  ~Call();
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;

  /// Where kernels can read `view` as it is.
  Backend &getOwner(const View &view) const { return view.isOnGpu ? device : host; }
  ObservedQueue &getQueue(const Backend &backend) {
    return &backend == &device ? onDevice : onHost;
  }
  Launcher getLauncher(Backend &backend, const Problem &problem);
  abi::Address getStatus(Backend &backend) const {
    return toAddress(&backend.getStatus(onlyEnqueues));
  }

  /// Device memory that is needed before there is a plan. It counts as workspace.
  abi::Address reserveAhead(int64_t bytes);
  /// Makes room for copies of the operands that C overlaps. `run` makes them.
  void protectOperands(const Problem &problem);

  /// The fastest plan that fits the cap or the caller's workspace. Throws if none does.
  Plan plan(const Problem &problem);
  std::optional<Plan> tryToPlan(const Problem &problem);
  /// Makes the workspace cover `problem` too, in case it has to follow. False if it cannot.
  bool allowFor(const Problem &problem);
  /// The plan needs no more from the data, so from here on a query only loads kernels. Nothing
  /// would wait for any step that it left on the stream.
  void stopLooking() { onDevice.rehearses = onHost.rehearses = isQuery; }
  /// Schedules a plan, and points `problem` at any copies of its operands. A query only loads.
  void run(Problem &problem, const Plan &plan);
  /// Waits unless the call only enqueues, and throws what kernels have found.
  void finish();

  Backend &device;
  CpuBackend &host;
  const crt_options &options;
  bool isQuery, onlyEnqueues;
  Report *report;

private:
  int64_t getCap() const;
  int64_t getFixedBytes() const { return aheadBytes + copyBytes; }
  void copyOverlapped(Problem &problem, abi::Address space);

  ObservedQueue onDevice, onHost;
  int64_t aheadBytes = 0, copyBytes = 0;
  /// Of the plan that may follow a first one.
  int64_t fallbackBytes = 0;
  std::vector<Memory> hostCopies;
  bool hasRun = false;
};

/// Clears the flags, and throws if any was raised.
void throwIfRaised(abi::Status &status);

} // namespace crt

#endif // CRTGEMM_RUNTIME_PRODUCT_CALL_H
