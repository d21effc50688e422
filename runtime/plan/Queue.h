// The steps that a plan is made of. A back end runs them in order.
#ifndef CRTGEMM_RUNTIME_PLAN_QUEUE_H
#define CRTGEMM_RUNTIME_PLAN_QUEUE_H

#include "plan/Tables.h"
#include "support/View.h"

namespace crt {

/// The work of one launch: `count` times rows x columns.
struct Grid {
  int64_t rows, columns;
  /// About the steps that each entry takes, which tells a CPU whether threads would pay.
  int64_t depth = 1;
  int64_t count = 1;

  int64_t countTasks(const abi::Kernel &kernel) const {
    return ceilDiv(rows, kernel.taskRows) * ceilDiv(columns, kernel.taskColumns) * count;
  }
};

enum class Role { A, B, C };

class Queue {
public:
  virtual ~Queue() = default;

  virtual void launch(const abi::Kernel &kernel, const void *arguments, const Grid &grid) = 0;
  virtual abi::Address getTable(const TableKey &key) = 0;

  /// Such a queue only prepares for its steps, so it needs one of each sort and not all.
  virtual bool isRehearsal() const { return false; }

  /// Copies a block from the host into a packed one. Earlier steps may still be reading the block
  /// of the role's last upload, but none before that.
  virtual void upload(Role role, const View &host, const View &staged) = 0;
  /// The reverse. `staged` may be written again after the next download.
  virtual void download(const View &staged, const View &host) = 0;
};

/// Launches the kernels that the tuning table chose for one class of shapes.
class Launcher {
public:
  Launcher(Queue &queue, const Catalogue &catalogue, abi::ShapeClass shape)
      : queue(queue), catalogue(catalogue), shape(shape) {}

  const abi::Kernel &find(abi::Kind kind, abi::Element element = {}, int64_t bytes = 0,
                          int64_t moduli = 0) const;

  template <typename Arguments>
  void launch(const abi::Kernel &kernel, const Arguments &arguments, const Grid &grid) const {
    if (grid.rows > 0 && grid.columns > 0)
      queue.launch(kernel, &arguments, grid);
  }
  template <typename Arguments>
  void launch(abi::Kind kind, const Arguments &arguments, const Grid &grid) const {
    launch(find(kind), arguments, grid);
  }

  /// Cuts [first, end) into blocks of `size`. A rehearsal visits only the first two and the last.
  template <typename Body>
  void forEachBlock(int64_t first, int64_t end, int64_t size, Body body) const {
    for (int64_t start = first; start < end; start += size) {
      if (start > first + size && queue.isRehearsal())
        start += (end - 1 - start) / size * size;
      body(Range{start, std::min(size, end - start)});
    }
  }

  /// result = +-lhs +- rhs. A sum that does not fit raises a flag at `status`, if that is not null.
  void add(const View &result, const View &lhs, bool negatesLhs = false, const View &rhs = {},
           bool negatesRhs = false, abi::Address status = 0) const;
  /// Reduces `value` in place. It must be signed and wider than `modulus`, which has no high zeros.
  void reduce(const View &value, std::span<const uint64_t> modulus) const;

  Queue &queue;
  const Catalogue &catalogue;

private:
  abi::ShapeClass shape;
};

} // namespace crt

#endif // CRTGEMM_RUNTIME_PLAN_QUEUE_H
