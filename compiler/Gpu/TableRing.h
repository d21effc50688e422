#ifndef CRTGEMM_COMPILER_GPU_TABLERING_H
#define CRTGEMM_COMPILER_GPU_TABLERING_H

#include "compiler/Gpu/SharedProduct.h"
#include "compiler/Kernels/Mapping.h"

namespace mlir::crt {

/// Brings a table to shared memory in parts, ahead of their use. A round has a slab for each
/// warpgroup. It starts with the stretch of words that the one before ended with, and goes round.
class TableRing {
public:
  static constexpr int64_t kPartSteps = 4, kPartWords = kPartSteps * kStepWords;

  static int64_t countRows(TilingAttr tiling) {
    return tiling.getThreads() / kWarpgroupThreads * abi::TableLayout::kSlabRows;
  }
  static int64_t countPartBytes(TilingAttr tiling) {
    return countRows(tiling) * kPartSteps * kMmaDepth;
  }
  static int64_t countBytes(TilingAttr tiling) { return tiling.getBand() * countPartBytes(tiling); }

  /// Starts the first copies of that many rows.
  TableRing(Mapping &m, const TableRef &table, Int rows, int64_t stretchWords, Ptr shared);

  /// The next part. It is a barrier, which also shows the block what was staged before it.
  SharedRows take();

  /// The warpgroup's slab of a round or, past the end, the last one.
  Int getSlab(Int round) const { return min(round * warpgroups + warpgroup, slabs - 1); }
  Int countRounds() const { return ceilDiv(slabs, warpgroups); }

private:
  SharedRows locate(Int part) const;
  void startCopy();

  Mapping &m;
  KernelBuilder &b;
  const TableRef &table;
  int64_t stretchWords;
  Ptr shared;
  int64_t warpgroups;
  Int warpgroup, slabs;
  /// Variables, for the next copy and the start of its round.
  Ptr nextPart, nextRound, nextWord, roundWord;
};

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_GPU_TABLERING_H
