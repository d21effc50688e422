// The product for GPUs without wgmma: `cp.async` fills a ring, and each warp multiplies 64 rows by
// 64 or 32 columns with `mma.sync`.

#include "compiler/Gpu/Products.h"

namespace mlir::crt {
namespace {

/// A warp's fragments: 4 of 16 rows, by 2 or 1 of 8 columns for each byte of a quad.
constexpr int64_t kRowFragments = 4;

class AmpereProduct {
public:
  AmpereProduct(Mapping &m, const Product &product)
      : b(m.b), product(product), tiling(m.tiling), order(b, product, tiling), ring(tiling),
        shared(getSharedMemory(b)), thread(readRegister<NVVM::ThreadIdXOp>(b)),
        wordFragments(2 * tiling.getColumns() / tiling.getThreads()) {
    Int warp = thread / kWarpThreads;
    warpRow = warp % 2 * (16 * kRowFragments);
    warpWord = warp / 2 * (8 * wordFragments) % kGpuLayout.tileWords;
    warpTile = warp / 2 * (8 * wordFragments) / kGpuLayout.tileWords;
  }

  void emit(Int firstTask) {
    Int block = firstTask + readRegister<NVVM::BlockIdXOp>(b);
    b.when(block < order.size(), [&] {
      Tile tile = order.locate(block, b.i32(0));
      b.when(~product.isTriangle | (tile.column <= tile.row), [&] { emitTile(tile); });
    });
  }

private:
  int64_t getPosition(int64_t rowFragment, int64_t wordFragment, int64_t byte) const {
    return ((rowFragment * wordFragments + wordFragment) * 4 + byte) * 4;
  }

  void emitTile(const Tile &tile) {
    Int firstRow = tile.row * kGpuLayout.tileRows + warpRow.zext(64);
    Int column = tile.column + warpTile.zext(64);
    Fragments fragments;
    for (int64_t i = 0; i < kRowFragments; ++i)
      for (int64_t j = 0; j < wordFragments; ++j)
        fragments.add(firstRow + 16 * i, column * kGpuLayout.tileWords + warpWord.zext(64) + 8 * j,
                      {getPosition(i, j, 0), getPosition(i, j, 1), getPosition(i, j, 2),
                       getPosition(i, j, 3)});

    Ints sums(getPosition(kRowFragments, 0, 0), b.i32(0));
    for (int64_t pass = 0; pass < product.passes; ++pass) {
      if (pass > 0)
        product.shift(tile.index, pass - 1, sums);
      sums = emitMainLoop(tile, pass, sums);
    }
    b.when((firstRow < product.rows) & (column * kGpuLayout.tileRows < product.columns),
           [&] { fragments.finish(product, tile.index, sums); });
  }

  Ints emitMainLoop(const Tile &tile, int64_t pass, ArrayRef<Int> sums) {
    SmallVector<Ptr> sources{order.getLhs(tile, pass)};
    for (int64_t i = 0; i < tiling.getColumns() / kGpuLayout.tileRows; ++i)
      sources.push_back(order.getRhs(tile, pass, i));
    b.loop(b.i32(ring.stages - 1), [&](Int step) { startCopies(sources, step); });
    Ints result = b.fold(b.i32(0), order.getSteps(), sums, [&](Int step, ArrayRef<Int> partial) {
      NVVM::CpAsyncWaitGroupOp::create(b, ring.stages - 2);
      // Past this barrier the step's tiles are whole, and every warp has left the step before.
      NVVM::Barrier0Op::create(b);
      startCopies(sources, step + (ring.stages - 1));
      return multiply(getStage(step), Ints(partial));
    });
    NVVM::Barrier0Op::create(b);
    return result;
  }

  Ptr getStage(Int step) const { return shared + step % ring.stages * ring.stageBytes; }

  /// Commits a group even past the last step, so that the count of pending groups stays the same.
  void startCopies(ArrayRef<Ptr> sources, Int step) {
    b.when(step < order.getSteps(), [&] {
      Ptr stage = getStage(step) + thread * kChunkBytes;
      for (auto [index, source] : llvm::enumerate(sources)) {
        Ptr from =
            source + (step.zext(64) * RingLayout::kTileBytes + thread.zext(64) * kChunkBytes);
        for (int64_t offset = 0; offset < RingLayout::kTileBytes;
             offset += tiling.getThreads() * kChunkBytes)
          startChunkCopy(b, stage + (index * RingLayout::kTileBytes + offset), from + offset);
      }
    });
    NVVM::CpAsyncCommitGroupOp::create(b);
  }

  Ints loadRows(Ptr tile, Int row, Int chunk, int64_t rowOffset) {
    return loadMatrices(b, tile + kGpuLayout.offsetOf(row, chunk * 4, b.i32(0)) +
                               rowOffset * kGpuLayout.tileColumns());
  }

  Ints multiply(Ptr stage, Ints sums) {
    Int lane = thread % kWarpThreads;
    Ptr rhsTile = stage + (warpTile + 1) * RingLayout::kTileBytes;
    for (int64_t chunk = 0; chunk < kGpuLayout.tileColumns() / kChunkBytes;
         chunk += kMmaDepth / kChunkBytes) {
      auto lhs = llvm::map_to_vector<4>(llvm::seq(kRowFragments), [&](int64_t i) {
        return loadRows(stage, warpRow + lane % 16, chunk + lane / 16, 16 * i);
      });
      // A load takes two of the fragments for the quads' bytes, in the order of their positions.
      for (int64_t first = 0; first < 4 * wordFragments; first += 2) {
        Int own = lane / 16;
        Int row = wordFragments == 2 ? own * 8 : own * kGpuLayout.tileWords;
        Ints rhs = loadRows(rhsTile, warpWord + row + lane % 8, chunk + lane / 8 % 2,
                            first / wordFragments * kGpuLayout.tileWords);
        for (int64_t j = first; j < first + 2; ++j)
          for (int64_t i = 0; i < kRowFragments; ++i) {
            MutableArrayRef<Int> fragment = MutableArrayRef(sums).slice(
                getPosition(i, j % wordFragments, j / wordFragments), 4);
            llvm::copy(emitMmaSync(b, lhs[i], ArrayRef(rhs).slice(2 * (j - first), 2),
                                   {product.isSigned, product.isSigned}, fragment),
                       fragment.begin());
          }
      }
    }
    return sums;
  }

  KernelBuilder &b;
  const Product &product;
  TilingAttr tiling;
  TileOrder order;
  RingLayout ring;
  Ptr shared;
  Int thread;
  int64_t wordFragments;
  Int warpRow, warpWord, warpTile;
};

} // namespace

LogicalResult verifyAmpereTiling(TilingAttr tiling, EmitError error) {
  if (tiling.getRows() != kGpuLayout.tileRows ||
      !llvm::is_contained({128, 256}, tiling.getColumns()) ||
      !llvm::is_contained({tiling.getColumns(), int64_t{256}}, tiling.getThreads()) ||
      tiling.getCluster() != 1)
    return error() << "a product takes 128 rows, 128 or 256 columns, 256 threads or one for each "
                      "column, and no cluster";
  if (tiling.getStages() < 2 || RingLayout(tiling).getRingBytes() > kAmpereSharedBytes)
    return error() << "the ring needs at least 2 stages and at most " << kAmpereSharedBytes
                   << " bytes, and has " << RingLayout(tiling).getRingBytes();
  return success();
}

void emitAmpereProduct(Mapping &m, const Product &product, Tasks tasks) {
  m.descriptor.sharedBytes = RingLayout(m.tiling).getRingBytes();
  AmpereProduct(m, product).emit(tasks.first);
}

} // namespace mlir::crt
