#ifndef CRTGEMM_RUNTIME_BACKEND_BACKEND_H
#define CRTGEMM_RUNTIME_BACKEND_BACKEND_H

#include "crtgemm/crtgemm.h"
#include "plan/Plan.h"
#include "plan/Queue.h"

#include <functional>
#include <map>
#include <memory>

namespace crt {

using Memory = std::unique_ptr<void, std::function<void(void *)>>;
using PhaseSeconds = std::array<double, CRT_PHASE_COUNT>;

/// A device that runs plans, with the memory that one context keeps on it between calls.
class Backend : public Queue {
public:
  /// Memory that grows to the largest request so far. Growing loses its contents.
  class Arena {
  public:
    explicit Arena(Backend &owner) : owner(owner) {}

    abi::Address reserve(int64_t bytes);
    int64_t size() const { return reserved; }

  private:
    Backend &owner;
    Memory memory;
    int64_t reserved = 0;
  };

  virtual const Machine &getMachine() const = 0;
  virtual std::string getName() const = 0;

  /// Brackets a call. If that only enqueues, its kernels may run after it, and again in a graph.
  void begin(void *stream, bool onlyEnqueues);
  /// After a failure, this waits for the steps in flight, so that their memory can be used again.
  virtual void end(bool hasFailed) noexcept {}
  /// Passes on any step that is being held back.
  virtual void flush() {}
  /// Waits for every step so far.
  virtual void wait() {}

  /// The steps from here on count towards `phase`. A call that is not timed marks nothing.
  virtual void mark(crt_phase phase) = 0;
  /// Adds the time since each mark to its phase. Requires a wait since the last step.
  virtual void collectTimes(PhaseSeconds &seconds) = 0;

  virtual void clear(abi::Address address, int64_t bytes) = 0;
  /// Both move whole limbs and wait, so the host's memory is free for other use when they return.
  virtual void read(void *to, abi::Address from, int64_t bytes) = 0;
  virtual void write(abi::Address to, const void *from, int64_t bytes) = 0;

  /// Refuses an address that the device's kernels could not read, before one of them faults.
  virtual void requireReachable(const char *name, abi::Address address, bool isOnGpu) const {}

  /// Launches a kernel from outside the catalogue, made for the same target.
  virtual void launchCode(const abi::Kernel &kernel, const abi::Code &code, const void *arguments,
                          const Grid &grid) = 0;
  /// Does ahead of time whatever the kernel's first launch would have to.
  virtual void load(const abi::Kernel &kernel) {}
  abi::Address getTable(const TableKey &key) final;

  /// The most workspace that a call takes, whatever its cap: a share of the free memory.
  virtual int64_t getDefaultCap() = 0;
  /// The flags that kernels raise, in host memory. Calls that only enqueue have their own.
  virtual abi::Status &getStatus(bool ofEnqueued) = 0;

  /// For a plan's buffers, and for what scans find before there is a plan.
  Arena workspace{*this}, scanSpace{*this};

protected:
  virtual void start(void *stream) {}
  /// Aligned for a workspace. Throws CRT_OUT_OF_MEMORY.
  virtual Memory allocate(int64_t bytes) = 0;
  virtual Memory createTable(std::span<const std::byte> contents) = 0;

private:
  struct Table {
    Memory memory;
    int64_t bytes;
    /// A graph may hold its address.
    bool isPinned;
  };

  std::map<TableKey, Table> tables;
  int64_t unpinnedBytes = 0;
  bool pinsTables = false;
};

} // namespace crt

#endif // CRTGEMM_RUNTIME_BACKEND_BACKEND_H
