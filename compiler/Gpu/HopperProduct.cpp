// The persistent, warp-specialised product: one producer thread feeds a ring, and two consumer
// warpgroups multiply 64 rows each.

#include "compiler/Gpu/Products.h"

namespace mlir::crt {
namespace {

constexpr int64_t kConsumers = kGpuLayout.tileRows / kWarpgroupRows;

class HopperProduct {
public:
  HopperProduct(Mapping &m, const Product &product, Tasks tasks)
      : b(m.b), product(product), tasks(tasks), tiling(m.tiling), order(b, product, tiling),
        rhsTiles(tiling.getColumns() / kGpuLayout.tileRows) {}

  void emit() {
    ring = RingCreateOp::create(b, b.getType<RingType>(tiling));
    auto roles = RolesOp::create(b, ring);
    b.createBlock(&roles.getProducer());
    forEachTile([&](const Tile &tile, Int step) { return produce(tile, step); });
    Block *consumer = b.createBlock(&roles.getConsumer(), {}, {b.getI32Type(), b.getI32Type()},
                                    {b.getLoc(), b.getLoc()});
    Ints numbers = b.wrap(consumer->getArguments());
    forEachTile(
        [&](const Tile &tile, Int step) { return consume(tile, step, numbers[0], numbers[1]); });
  }

private:
  /// `body` takes the ring's step before a tile, and gives the step after it.
  void forEachTile(function_ref<Int(const Tile &, Int step)> body) {
    Int block = readRegister<NVVM::BlockIdXOp>(b);
    Int clusters = readRegister<NVVM::GridDimXOp>(b) / tiling.getCluster();
    b.fold(tasks.first + block / tiling.getCluster(), min(tasks.end, order.size()), clusters,
           b.i32(0), [&](Int position, ArrayRef<Int> step) {
             return Ints{body(order.locate(position, block % tiling.getCluster()), step[0])};
           });
  }

  /// A thin product would spend its time on rows that do not exist. Blocks that share tiles copy
  /// them whole.
  Int countCopiedRows(Int rows, Int tileRow) {
    Int left = clamp(rows - tileRow * kGpuLayout.tileRows, 1, kGpuLayout.tileRows).zext(32);
    return tiling.getCluster() == 1 ? left : b.i32(kGpuLayout.tileRows);
  }

  Int produce(const Tile &tile, Int step) {
    Int lhsRows = countCopiedRows(product.rows, tile.row);
    Int rhsRows = countCopiedRows(product.columns, tile.column);
    for (int64_t pass = 0; pass < product.passes; ++pass) {
      Ptr lhs = order.getLhs(tile, pass);
      auto rhs = llvm::map_to_vector(llvm::seq(rhsTiles),
                                     [&](int64_t i) { return order.getRhs(tile, pass, i); });
      b.loop(order.getSteps(), [&](Int k) {
        Int offset = k.zext(64) * RingLayout::kTileBytes;
        auto sources =
            llvm::map_to_vector(rhs, [&](Ptr first) { return (first + offset).value(); });
        RingFillOp::create(b, ring, step + k, lhs + offset, sources, lhsRows, rhsRows);
      });
      step = step + order.getSteps();
    }
    return step;
  }

  /// Accumulates ring steps [first, end) onto `sums`. Requires first < end.
  Ints emitMainLoop(Int consumer, Int first, Int end, ArrayRef<Int> sums) {
    Type type = getWordsType(b, sums.size());
    Value packed = b.foldOne(first, end, packWords(b, sums), [&](Int step, Int partial) {
      RingTakeOp::create(b, ring, step);
      Value started = MmaOp::create(b, type, ring, step, consumer, partial, product.isSigned);
      Value running = MmaWaitOp::create(b, type, started, /*pending=*/1);
      // This step's product is still reading its stage; free the one before.
      b.when(step != first, [&] { RingReleaseOp::create(b, ring, step - 1); });
      return Int(b, running);
    });
    packed = MmaWaitOp::create(b, type, packed, /*pending=*/0);
    RingReleaseOp::create(b, ring, end - 1);
    return unpackWords(b, packed);
  }

  Int consume(const Tile &tile, Int step, Int consumer, Int thread) {
    Int warpRow = tile.row * kGpuLayout.tileRows +
                  (consumer * kWarpgroupRows + thread / kWarpThreads * 16).zext(64);
    SmallVector<Fragments, 2> tiles(rhsTiles);
    for (auto [t, fragments] : llvm::enumerate(tiles))
      for (int64_t eighth = 0; eighth < 4; ++eighth) {
        int64_t first = 64 * t + 4 * eighth;
        fragments.add(warpRow, (tile.column + t) * kGpuLayout.tileWords + 8 * eighth,
                      {first, first + 16, first + 32, first + 48});
      }

    Ints sums(tiling.getColumns() / 2, b.i32(0));
    for (int64_t pass = 0; pass < product.passes; ++pass) {
      if (pass > 0)
        product.shift(tile.index, pass - 1, sums);
      Int end = step + order.getSteps();
      sums = emitMainLoop(consumer, step, end, sums);
      step = end;
    }
    for (auto [t, fragments] : llvm::enumerate(tiles))
      b.when((warpRow < product.rows) & ((tile.column + t) * kGpuLayout.tileRows < product.columns),
             [&] { fragments.finish(product, tile.index, sums); });
    return step;
  }

  KernelBuilder &b;
  const Product &product;
  Tasks tasks;
  TilingAttr tiling;
  TileOrder order;
  int64_t rhsTiles;
  Value ring;
};

} // namespace

LogicalResult verifyHopperTiling(TilingAttr tiling, EmitError error) {
  constexpr int64_t kThreads = (1 + kConsumers) * kWarpgroupThreads;
  if (tiling.getRows() != kGpuLayout.tileRows ||
      !llvm::is_contained({128, 256}, tiling.getColumns()) || tiling.getThreads() != kThreads)
    return error() << "a product takes 128 rows, 128 or 256 columns and " << kThreads << " threads";
  if (tiling.getCluster() > 2)
    return error() << "a cluster has 1 or 2 blocks";
  if (tiling.getStages() < 2 || RingLayout(tiling).getSharedBytes() > kHopperSharedBytes)
    return error() << "the ring needs at least 2 stages and at most " << kHopperSharedBytes
                   << " bytes, and has " << RingLayout(tiling).getSharedBytes();
  return success();
}

void emitHopperProduct(Mapping &m, const Product &product, Tasks tasks) {
  m.descriptor.taskRows *= m.tiling.getCluster();
  m.descriptor.cluster = m.tiling.getCluster();
  m.descriptor.sharedBytes = RingLayout(m.tiling).getSharedBytes();
  m.descriptor.isPersistent = 1;
  HopperProduct(m, product, tasks).emit();
}

} // namespace mlir::crt
