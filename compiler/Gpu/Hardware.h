// The facts about NVIDIA GPUs that kernels rest on.
#ifndef CRTGEMM_COMPILER_GPU_HARDWARE_H
#define CRTGEMM_COMPILER_GPU_HARDWARE_H

#include "compiler/Builder/Words.h"
#include "compiler/Target.h"

namespace mlir::crt {

constexpr unsigned kGlobalSpace = 1;
constexpr unsigned kSharedSpace = 3;
constexpr unsigned kClusterSpace = 7;

constexpr int64_t kWarpThreads = 32;
constexpr int64_t kWarpgroupThreads = 4 * kWarpThreads;
constexpr int64_t kMaxBlockThreads = 1024;
constexpr int64_t kMultiprocessorRegisters = 1 << 16;
/// The bytes of K that one tensor-core instruction takes.
constexpr int64_t kMmaDepth = 32;
/// What `cp.async` copies for a thread, and what tensor cores read of a row at once.
constexpr int64_t kChunkBytes = 16;
/// The rows of the product that one warpgroup's `wgmma` gives.
constexpr int64_t kWarpgroupRows = 64;

constexpr int64_t kHopperSharedBytes = 227 * 1024;
/// What a block gets on the consumer cards among those that sm_80 serves.
constexpr int64_t kAmpereSharedBytes = 99 * 1024;

/// The start of the block's dynamic shared memory, aligned as the 128-byte swizzle needs.
Ptr getSharedMemory(KernelBuilder &b);

/// A word or a limb from another thread of the warp, all of which must ask together.
Int shuffle(KernelBuilder &b, NVVM::ShflKind kind, Int value, Int source);

/// Which of the block's, in a way that shows the assembler that a whole warp agrees.
Int readWarpgroup(KernelBuilder &b);

/// The same word, out of LLVM's sight, and in its place among the side effects.
Int hide(KernelBuilder &b, Int word);

/// NVVM passes a thread's registers as a struct.
Type getWordsType(KernelBuilder &b, int64_t count);
Int packWords(KernelBuilder &b, ArrayRef<Int> words);
Ints unpackWords(KernelBuilder &b, Value aggregate);

/// From global to shared memory, with `cp.async`.
void startChunkCopy(KernelBuilder &b, Ptr to, Ptr from);

/// Four matrices of 8 rows by a chunk, for which each lane of a warp names one row.
Ints loadMatrices(KernelBuilder &b, Ptr row);

/// A warp's 16 by 8 product, over 16 bytes of K for each word of `rhs`.
Ints emitMmaSync(KernelBuilder &b, ArrayRef<Int> lhs, ArrayRef<Int> rhs, Signs signs,
                 ArrayRef<Int> sums);

/// How `wgmma` finds an operand in shared memory. Adding to it moves that on by chunks.
Int describeOperand(KernelBuilder &b, Ptr first, int64_t chunkStride, int64_t eightRowsStride,
                    bool isSwizzled);
/// A warpgroup's product of 64 rows over `kMmaDepth`. The sums are packed, so that no copy of one
/// comes between two products in flight.
Int startWgmma(KernelBuilder &b, Int lhs, Int rhs, Signs signs, Int sums);
/// Waits for all that were started, and unpacks their sums.
Ints finishWgmma(KernelBuilder &b, ArrayRef<Int> sums);

template <typename Register>
Int readRegister(KernelBuilder &b) {
  return {b, Register::create(b, b.getI32Type())};
}

/// Where a ring keeps its tiles and its barriers in shared memory.
struct RingLayout {
  static constexpr int64_t kTileBytes = kGpuLayout.tileBytes();
  static constexpr int64_t kBarrierBytes = 8;

  explicit RingLayout(TilingAttr tiling)
      : stages(tiling.getStages()),
        stageBytes((tiling.getRows() + tiling.getColumns()) * kGpuLayout.tileColumns()) {}

  int64_t getRingBytes() const { return stages * stageBytes; }
  /// Each stage has a barrier for "full" and one for "empty".
  int64_t getSharedBytes() const { return getRingBytes() + 2 * stages * kBarrierBytes; }

  int64_t stages, stageBytes;
};

inline void synchronizeWarp(KernelBuilder &b) { NVVM::SyncWarpOp::create(b, b.i32(-1)); }

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_GPU_HARDWARE_H
