#include "compiler/Gpu/SharedProduct.h"

namespace mlir::crt {
namespace {

constexpr Signs kSigned{true, true};

Ints multiplyOnHopper(KernelBuilder &b, const SharedRows &lhs, const SharedRows &rhs,
                      int64_t columns, Int steps, ArrayRef<Int> sums) {
  auto describe = [&](const SharedRows &rows, int64_t row, Int step) {
    Int first = describeOperand(b, rows.first, rows.pitchRows * kChunkBytes, 8 * kChunkBytes,
                                /*isSwizzled=*/false);
    return joinWords(first.zext(32) + step * (kStepChunks * rows.pitchRows) + row,
                     (first >> 32).zext(32));
  };
  Ints blocks;
  for (; !sums.empty(); sums = sums.drop_front(columns / 2))
    blocks.push_back(packWords(b, sums.take_front(columns / 2)));
  blocks = b.fold(b.i32(0), steps, blocks, [&](Int step, ArrayRef<Int> before) {
    NVVM::WgmmaFenceAlignedOp::create(b);
    Ints started;
    for (auto [block, partial] : llvm::enumerate(before))
      started.push_back(startWgmma(b, describe(lhs, block * kWarpgroupRows, step),
                                   describe(rhs, 0, step), kSigned, partial));
    NVVM::WgmmaGroupSyncAlignedOp::create(b);
    return started;
  });
  return finishWgmma(b, blocks);
}

Ints multiplyOnAmpere(KernelBuilder &b, const SharedRows &lhs, const SharedRows &rhs,
                      int64_t columns, Int steps, ArrayRef<Int> sums) {
  Int thread = readRegister<NVVM::ThreadIdXOp>(b) % kWarpgroupThreads, lane = thread % kWarpThreads;
  Int lhsRow = thread / kWarpThreads * 16 + lane % 16, rhsRow = lane / 16 * 8 + lane % 8;
  return b.fold(b.i32(0), steps, sums, [&](Int step, ArrayRef<Int> before) {
    Int chunk = step * kStepChunks;
    Ints totals;
    for (int64_t row = 0; totals.size() < before.size(); row += kWarpgroupRows) {
      Ints left = loadMatrices(b, lhs.locate(lhsRow + row, chunk + lane / 16));
      for (int64_t column = 0; column < columns; column += 16) {
        Ints right = loadMatrices(b, rhs.locate(rhsRow + column, chunk + lane / 8 % 2));
        for (int64_t half = 0; half < 2; ++half)
          totals.append(emitMmaSync(b, left, ArrayRef(right).slice(2 * half, 2), kSigned,
                                    before.slice(totals.size(), 4)));
      }
    }
    return totals;
  });
}

} // namespace

void publishShared(KernelBuilder &b, const Target &target) {
  if (target.isa == Isa::Hopper)
    NVVM::FenceProxyOp::create(
        b, NVVM::ProxyKind::async_shared,
        NVVM::SharedSpaceAttr::get(b.getContext(), NVVM::SharedSpace::shared_cta));
}

Ints multiplyShared(KernelBuilder &b, const Target &target, const SharedRows &lhs,
                    const SharedRows &rhs, int64_t columns, Int steps, ArrayRef<Int> sums) {
  auto multiply = target.isa == Isa::Hopper ? multiplyOnHopper : multiplyOnAmpere;
  return multiply(b, lhs, rhs, columns, steps, sums);
}

} // namespace mlir::crt
