// A warpgroup's INT8 products of operands that its block has put in shared memory.
#ifndef CRTGEMM_COMPILER_GPU_SHAREDPRODUCT_H
#define CRTGEMM_COMPILER_GPU_SHAREDPRODUCT_H

#include "compiler/Gpu/Hardware.h"
#include "compiler/Target.h"

namespace mlir::crt {

/// What one instruction takes of a row.
constexpr int64_t kStepChunks = kMmaDepth / kChunkBytes, kStepWords = kMmaDepth / (kWordBits / 8);

/// Rows of signed bytes, cut into chunks. The first chunks of all rows lie side by side, then the
/// second.
struct SharedRows {
  Ptr locate(Int row, Int chunk) const { return first + (chunk * pitchRows + row) * kChunkBytes; }
  SharedRows from(Int row, Int chunk) const { return {locate(row, chunk), pitchRows}; }

  Ptr first;
  /// From one chunk of a row to the next.
  int64_t pitchRows;
};

/// Must come between a thread's writes of an operand and the barrier before the product.
void publishShared(KernelBuilder &b, const Target &target);

/// Adds some steps of lhs rhs^T to the sums, in blocks of 64 rows of lhs by `columns`. A warp has
/// 16 rows of each block, and a thread four sums for every eight columns, as Fragments describes
/// them.
Ints multiplyShared(KernelBuilder &b, const Target &target, const SharedRows &lhs,
                    const SharedRows &rhs, int64_t columns, Int steps, ArrayRef<Int> sums);

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_GPU_SHAREDPRODUCT_H
