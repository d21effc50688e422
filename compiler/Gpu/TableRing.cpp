#include "compiler/Gpu/TableRing.h"

namespace mlir::crt {

constexpr int64_t kSlabRows = abi::TableLayout::kSlabRows;

TableRing::TableRing(Mapping &m, const TableRef &table, Int rows, int64_t stretchWords, Ptr shared)
    : m(m), b(m.b), table(table), stretchWords(stretchWords), shared(shared),
      warpgroups(m.tiling.getThreads() / kWarpgroupThreads),
      warpgroup(warpgroups == 1 ? b.i32(0) : readWarpgroup(b)),
      slabs(ceilDiv(rows.zext(32), kSlabRows)) {
  for (Ptr *variable : {&nextPart, &nextRound, &nextWord, &roundWord})
    b.store(b.i32(0), *variable = b.allocate(kWordBytes, kWordBytes));
  b.loop(b.i32(m.tiling.getBand() - 1), [&](Int) { startCopy(); });
}

SharedRows TableRing::locate(Int part) const {
  return {shared + part % m.tiling.getBand() * countPartBytes(m.tiling), countRows(m.tiling)};
}

void TableRing::startCopy() {
  constexpr int64_t kSlabStepBytes = kSlabRows * kMmaDepth;
  static_assert(kSlabStepBytes == kWarpgroupThreads * kChunkBytes);
  Int part = b.load(nextPart, kWordBits), round = b.load(nextRound, kWordBits);
  Int word = b.load(nextWord, kWordBits),
      thread = readRegister<NVVM::ThreadIdXOp>(b) % kWarpgroupThreads;
  SharedRows to = locate(part).from(warpgroup * kSlabRows + thread % kSlabRows, thread / kSlabRows);
  Ptr from = table.locateBlock(getSlab(round), word) + thread * kChunkBytes;
  Int left = select(round < countRounds(), table.words.zext(32) - word, 0);
  for (int64_t step = 0; step < kPartSteps; ++step)
    b.when(step * kStepWords < left, [&] {
      startChunkCopy(b, to.locate(b.i32(0), b.i32(step * kStepChunks)),
                     from + step * kSlabStepBytes);
    });
  // Past the end the group is empty, so that the count of pending ones stays the same.
  NVVM::CpAsyncCommitGroupOp::create(b);

  Int next = select(left <= kPartWords, 0, word + kPartWords), start = b.load(roundWord, kWordBits);
  Int endsRound = next == start, lastStretch = word / stretchWords * stretchWords;
  b.store(part + 1, nextPart);
  b.store(round + endsRound.zext(32), nextRound);
  b.store(select(endsRound, lastStretch, start), roundWord);
  b.store(select(endsRound, lastStretch, next), nextWord);
}

SharedRows TableRing::take() {
  int64_t ahead = m.tiling.getBand() - 1;
  SharedRows part = locate(b.load(nextPart, kWordBits) - ahead);
  NVVM::CpAsyncWaitGroupOp::create(b, ahead - 1);
  publishShared(b, m.target);
  // Past this barrier the part is whole, and every warp has left the one before.
  NVVM::Barrier0Op::create(b);
  startCopy();
  return part;
}

} // namespace mlir::crt
