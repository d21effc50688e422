// The product in AMX's tiles: two by two of sums, and two of each operand. A step takes 16 words of
// K. The left operand is read as it lies, and the right one is transposed as it is packed.
#include "compiler/Cpu/CpuProduct.h"
#include "compiler/Cpu/Tiles.h"

namespace mlir::crt {
namespace {

constexpr int64_t kSide = 2;
constexpr int64_t kLhsTile = kSide * kSide, kRhsTile = kLhsTile + kSide;
constexpr int64_t kStepWords = Tiles::kRows;
/// A tiling for the vector kernels has one stage.
constexpr int64_t kLeastStages = 8;

/// Word j of vector i becomes word i of vector j.
Ints transposeWords(KernelBuilder &b, Ints vectors) {
  int64_t size = std::ssize(vectors);
  for (int64_t round = 1; round < size; round *= 2)
    vectors = llvm::map_to_vector(llvm::seq(size), [&](int64_t i) {
      auto interleaved = llvm::map_to_vector(
          llvm::seq(size), [&](int64_t j) { return j % 2 * size + i % 2 * size / 2 + j / 2; });
      return Int(b, vector::ShuffleOp::create(b, vectors[i / 2].value(),
                                              vectors[(i + size) / 2].value(), interleaved));
    });
  return vectors;
}

class TileProduct : public CpuProduct {
public:
  TileProduct(Mapping &m, const Product &product, const Task &task)
      : CpuProduct(m, product, task), tiles(b),
        stretchWords(kStepWords * std::max(m.tiling.getStages(), kLeastStages)),
        stepLines(llvm::divideCeilSigned(kStepWords * tile.rows, m.tiling.getRows())),
        packed(b.allocate(stretchWords * kWordBytes * tile.columns, kCacheLineBytes)),
        lastStep(b.allocate(kSide * Tiles::kBytes, kCacheLineBytes)),
        sums(b.allocate(m.tiling.getRows() * tile.columns * kWordBytes, kCacheLineBytes)) {}

private:
  /// Words [first, end) of a pass over K, which stay in L1 once they are packed.
  struct Stretch {
    int64_t pass;
    Int first, end;
  };

  using Halves = std::array<Ptr, kSide>;

  Halves locate(const PlanesRef &planes, int64_t pass, Int row, Int end, Int word) const {
    auto locateHalf = [&](int64_t half) {
      return getRows(planes, pass, row + half * lanes, end, lanes) + word * Tiles::kRowBytes;
    };
    return {locateHalf(0), locateHalf(1)};
  }

  Ptr getPacked(Int step, int64_t half) const {
    return packed + (step * kSide + half) * Tiles::kBytes;
  }

  void pack(const Stretch &stretch, Int column) {
    Halves rhs = locate(product.rhs, stretch.pass, column, product.columns, stretch.first);
    forEachStep(rhs, stretch.end - stretch.first, [&](Int step, Halves sources) {
      for (auto [half, source] : llvm::enumerate(sources)) {
        Ints vectors = llvm::map_to_vector(llvm::seq(kStepWords), [&](int64_t word) {
          return b.load(source + word * Tiles::kRowBytes, kWordBits, lanes);
        });
        for (auto [i, row] : llvm::enumerate(transposeWords(b, vectors)))
          b.store(row, getPacked(step, half) + i * Tiles::kRowBytes);
      }
    });
  }

  /// A tile must not reach past the end of a plane, so a short last step is copied, with zeros.
  void forEachStep(Halves first, Int count, function_ref<void(Int step, Halves)> body) {
    Int whole = count / kStepWords;
    b.loop(whole, [&](Int step) {
      body(step, {first[0] + step * Tiles::kBytes, first[1] + step * Tiles::kBytes});
    });
    b.when(count % kStepWords != 0, [&] {
      b.loop(whole * kStepWords, (whole + 1) * kStepWords, [&](Int word) {
        for (auto [half, rows] : llvm::enumerate(first)) {
          Int quads = b.load(rows + min(word, count - 1) * Tiles::kRowBytes, kWordBits, lanes);
          b.store(select(word < count, quads, 0),
                  lastStep + (word % kStepWords + half * kStepWords) * Tiles::kRowBytes);
        }
      });
      body(whole, {lastStep, lastStep + Tiles::kBytes});
    });
  }

  void addStretch(const Stretch &stretch, Int row, Int column) {
    // The blocks of rows each fetch a share of what is packed next.
    Int isLast = stretch.end == words;
    Halves next = locate(product.rhs, stretch.pass, column + select(isLast, b.i64(tile.columns), 0),
                         product.columns, select(isLast, 0, stretch.end));
    Int share =
        (row - task.firstRow) / tile.rows * (stretchWords / kStepWords) * stepLines % stretchWords;

    Halves first = locate(product.lhs, stretch.pass, row, product.rows, stretch.first);
    forEachStep(first, stretch.end - stretch.first, [&](Int step, Halves lhs) {
      for (int64_t v = 0; v < kSide; ++v) {
        tiles.stream(kLhsTile + v, lhs[v]);
        for (int64_t half = 0; half < kSide; ++half) {
          if (v == 0)
            tiles.load(kRhsTile + half, getPacked(step, half));
          tiles.multiply(v * kSide + half, kRhsTile + half, kLhsTile + v,
                         {product.isSigned, product.isSigned});
        }
        for (int64_t line = 0; line < stepLines; ++line)
          b.prefetch(next[v] + (share + step * stepLines + line) * kCacheLineBytes);
      }
    });
  }

  /// A block's vector for row vector v and column c is at v * columns + c.
  Ptr locateSums(Int row) const {
    return sums + (row - task.firstRow) * (tile.columns * kWordBytes);
  }

  void endPass(int64_t pass, Int row, Int column) {
    b.loop(b.i64(0), b.i64(kSide * tile.columns), b.i64(4), [&](Int first) {
      Ptr place = locateSums(row) + first * Tiles::kRowBytes;
      FourWords quad;
      for (auto [i, sum] : llvm::enumerate(quad))
        sum = b.load(place + i * Tiles::kRowBytes, kWordBits, lanes);
      if (pass + 1 == product.passes)
        return finish(row + first / tile.columns * lanes, column + first % tile.columns, quad);
      product.shift(task.index, pass, quad);
      for (auto [i, sum] : llvm::enumerate(quad))
        b.store(sum, place + i * Tiles::kRowBytes);
    });
  }

  void multiplyBlock(const Stretch &stretch, Int row, Int column) {
    auto forEachTile = [&](function_ref<void(int64_t tile, Ptr place)> body) {
      for (int64_t i = 0; i < kSide * kSide; ++i)
        body(i, locateSums(row) + i * Tiles::kBytes);
    };
    b.either((stretch.first == 0) & b.boolean(stretch.pass == 0),
             [&] { forEachTile([&](int64_t i, Ptr) { tiles.clear(i); }); },
             [&] { forEachTile([&](int64_t i, Ptr place) { tiles.load(i, place); }); });
    b.when(stretch.end == words, [&] {
      Ptr first = product.locateResult(task.index, row, column / 4) +
                  stretch.pass * product.result.planeStride;
      for (int64_t v = 0; v < kSide; ++v)
        for (int64_t word = 0; word < tile.columns / 4; ++word)
          b.prefetch(first + (v * product.result.tilesPerRow + word) * kCacheLineBytes);
    });
    addStretch(stretch, row, column);
    forEachTile([&](int64_t i, Ptr place) { tiles.store(i, place); });
    b.when(stretch.end == words, [&] { endPass(stretch.pass, row, column); });
  }

  void multiplyPanel(Int firstRow, Int column) override {
    for (int64_t pass = 0; pass < product.passes; ++pass)
      b.loop(b.i64(0), words, b.i64(stretchWords), [&](Int first) {
        Stretch stretch{pass, first, min(first + stretchWords, words)};
        pack(stretch, column);
        b.loop(firstRow, task.endRow, b.i64(tile.rows),
               [&](Int row) { multiplyBlock(stretch, row, column); });
      });
  }

  Tiles tiles;
  int64_t stretchWords;
  /// What a step prefetches of each half.
  int64_t stepLines;
  Ptr packed, lastStep, sums;
};

} // namespace

void emitTileProduct(Mapping &m, const Product &product, const Task &task) {
  TileProduct(m, product, task).emit();
}

} // namespace mlir::crt
