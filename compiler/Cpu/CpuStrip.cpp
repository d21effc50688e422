// Each of a quad's four columns is staged as a vector for each word. A slab's sums wait in memory.
#include "compiler/Cpu/CpuStrip.h"

#include "compiler/Cpu/Tiles.h"

namespace mlir::crt {
namespace {

/// The words that are staged at once. With 16 lanes they take 72 KiB of the stack.
constexpr int64_t kStretchWords = 288;
constexpr int64_t kTileRows = abi::TableLayout::kTileRows;
constexpr int64_t kRowsAtOnce = 4;

class CpuStrip : public Strip {
public:
  CpuStrip(Mapping &m, Tiles *tiles, Int index, Int row, Int column)
      : Strip(m.b, index, row, column), tiles(tiles), lanes(m.target.lanes),
        vectorBytes(lanes * kWordBytes), quad{row, column / 4, row + b.iota(lanes), column / 4},
        staged(b.allocate(4 * kStretchWords * vectorBytes, kCacheLineBytes)),
        sums(b.allocate(4 * abi::TableLayout::kSlabRows * vectorBytes, kCacheLineBytes)) {}

  void stageLimbs(Int first, Int end, LoadLimbs load) override {
    b.loop(b.i64(lanes), [&](Int lane) {
      b.loop(first, end, b.i64(2), [&](Int word) {
        auto places = llvm::map_to_vector(llvm::seq(4), [&](int64_t byte) {
          return LimbPlace{firstRow + lane, firstColumn + byte, word / 2};
        });
        for (auto [byte, limb] : llvm::enumerate(load(places))) {
          Ptr target = locateStaged(b.i64(byte), word - first) + lane * kWordBytes;
          b.store(limb.zext(kWordBits), target);
          b.store((limb >> kWordBits).zext(kWordBits), target + vectorBytes);
        }
      });
    });
  }

  void stageQuads(Int first, Int end, LoadQuads load) override {
    b.loop(first, end, [&](Int word) {
      for (auto [byte, words] : llvm::enumerate(load(quad, word).pop_back_val()))
        b.store(words, locateStaged(b.i64(byte), word - first));
    });
  }

  void sumRows(const TableRef &table, Stage stage, TakeRows take) override {
    forEachSlab(table, stage, table.rows, [&](Int slab, Int rows) {
      b.loop(rows / 2, [&](Int pair) {
        Int tile = pair / (kTileRows / 2), inTile = pair % (kTileRows / 2);
        std::array<RowSums, 2> halves;
        for (auto [half, own] : llvm::enumerate(halves)) {
          Int row = tile * kTileRows + inTile + half * (kTileRows / 2);
          own.head = table.loadHead(b, slab * abi::TableLayout::kSlabRows + row);
          for (auto [byte, word] : llvm::enumerate(own.sums))
            word = loadSum(row, b.i64(byte));
        }
        take(slab * kSlabTiles + tile, inTile, quad, halves[0], halves[1]);
      });
    });
  }

  void sumLimbs(const TableRef &table, Stage stage, const MatrixRef &result, Carry carry) override {
    // The quotient and the carry pass from slab to slab.
    constexpr int64_t kStateLimbs = 2;
    int64_t limbBytes = lanes * kLimbBytes;
    Ptr states = b.allocate(4 * kStateLimbs * limbBytes, kCacheLineBytes);
    Ptr computed = b.allocate(kSlabLimbs * limbBytes, kCacheLineBytes);
    Int limbs = countLimbs(table, result);
    forEachSlab(table, stage, limbs * kLimbBytes, [&](Int slab, Int rows) {
      Int first = slab * kSlabLimbs, count = rows / kLimbBytes;
      b.loop(min(result.columns - firstColumn, 4), [&](Int byte) {
        auto locateState = [&](int64_t i) { return states + (byte * kStateLimbs + i) * limbBytes; };
        Ints state = llvm::map_to_vector(llvm::seq(kStateLimbs), [&](int64_t i) {
          return select(slab == 0, 0, b.load(locateState(i), kLimbBits, lanes));
        });
        state = b.fold(b.i64(0), count, state, [&](Int limb, ArrayRef<Int> before) {
          Int carried = before[1], isFirst = first + limb == 0;
          Int low = loadWordSum(limb * kLimbBytes, byte);
          Int high = loadWordSum(limb * kLimbBytes + kWordBytes, byte);
          b.store(carry(table.loadHead(b, first + limb), {low, high}, before[0], carried),
                  computed + limb * limbBytes);
          return Ints{select(isFirst, carried, before[0]), select(isFirst, 0, carried)};
        });
        for (auto [i, value] : llvm::enumerate(state))
          b.store(value, locateState(i));

        b.loop(min(result.rows - firstRow, lanes), [&](Int lane) {
          Ptr entry = result.entry(firstRow + lane, firstColumn + byte);
          auto getLimb = [&](Int limb) {
            return b.load(computed + (limb * limbBytes + lane * kLimbBytes), kLimbBits);
          };
          b.prefetch(entry + (first * result.limbStride + 4 * result.columnStride));
          b.loop((slab == 0).zext(64), count, [&](Int limb) {
            b.store(getLimb(limb), entry + (first + limb - 1) * result.limbStride);
          });
          b.when(first + count == limbs,
                 [&] { extendSign(result, entry, limbs, getLimb(count - 1)); });
        });
      });
    });
  }

private:
  Ptr locateStaged(Int byte, Int word) const {
    return staged + (byte * kStretchWords + word) * vectorBytes;
  }
  Ptr locateSum(Int row, Int byte) const { return sums + (row * 4 + byte) * vectorBytes; }
  Int loadSum(Int row, Int byte) { return b.load(locateSum(row, byte), kWordBits, lanes); }

  Int loadWordSum(Int firstRow, Int byte) {
    Ints bytes = llvm::map_to_vector(llvm::seq(kWordBytes),
                                     [&](int64_t i) { return loadSum(firstRow + i, byte); });
    return joinBytes(bytes);
  }

  /// Gives `body` each slab of the first `rows`, and how many of those it has, once it is summed.
  void forEachSlab(const TableRef &table, Stage stage, Int rows,
                   function_ref<void(Int slab, Int rows)> body) {
    constexpr int64_t kSlabRows = abi::TableLayout::kSlabRows;
    b.loop(ceilDiv(rows, kSlabRows), [&](Int slab) {
      Int own = min(rows - slab * kSlabRows, kSlabRows);
      b.loop(b.i64(0), table.words, b.i64(kStretchWords), [&](Int first) {
        Int end = min(first + kStretchWords, table.words);
        b.when((slab == 0) | (table.words > kStretchWords), [&] { stage(first, end); });
        b.loop(b.i64(0), own, b.i64(tiles ? kTileRows : kRowsAtOnce), [&](Int row) {
          Ptr firstTile = table.locateBlock(slab * kSlabTiles + row / kTileRows, first);
          if (tiles)
            multiplyInTiles(firstTile, row, end - first, first > 0);
          else
            multiplyInVectors(table, firstTile, row, end - first, first > 0);
        });
      });
      body(slab, own);
    });
  }

  void multiplyInTiles(Ptr firstTile, Int row, Int words, Int continues) {
    // The first four tiles hold the sums of the quad's columns.
    constexpr int64_t kTable = 4, kStaged = 5;
    for (int64_t byte = 0; byte < 4; ++byte)
      b.either(
          continues, [&] { tiles->load(byte, locateSum(row, b.i64(byte)), 4 * vectorBytes); },
          [&] { tiles->clear(byte); });
    b.loop(b.i64(0), words, b.i64(Tiles::kRows), [&](Int word) {
      tiles->load(kTable, firstTile + word * Tiles::kRowBytes);
      for (int64_t byte = 0; byte < 4; ++byte) {
        tiles->load(kStaged + byte % 2, locateStaged(b.i64(byte), word));
        tiles->multiply(byte, kTable, kStaged + byte % 2, {/*lhs=*/true, /*rhs=*/false});
      }
    });
    for (int64_t byte = 0; byte < 4; ++byte)
      tiles->store(byte, locateSum(row, b.i64(byte)), 4 * vectorBytes);
  }

  void multiplyInVectors(const TableRef &table, Ptr firstTile, Int row, Int words, Int continues) {
    int64_t tileWords = table.layout.blockWords();
    // Only AVX-512 has the registers for all four columns.
    int64_t columns = lanes == 16 ? 4 : 2;
    Ptr firstWeight = firstTile + row % kTileRows * (tileWords * kWordBytes);
    b.loop(b.i64(0), b.i64(4), b.i64(columns), [&](Int byte) {
      auto locate = [&](int64_t i) { return locateSum(row + i / columns, byte + i % columns); };
      Ints start = llvm::map_to_vector(llvm::seq(kRowsAtOnce * columns), [&](int64_t i) {
        return select(continues, b.load(locate(i), kWordBits, lanes), 0);
      });
      Ints totals = b.fold(b.i64(0), words, start, [&](Int word, ArrayRef<Int> before) {
        Ptr weights = firstWeight + (word / tileWords * table.layout.blockBytes() +
                                     word % tileWords * kWordBytes);
        return llvm::map_to_vector(llvm::seq(kRowsAtOnce * columns), [&](int64_t i) {
          Int bytes = b.load(locateStaged(byte + i % columns, word), kWordBits, lanes);
          return dot4(bytes,
                      b.loadConstant(weights + i / columns * tileWords * kWordBytes, kWordBits),
                      before[i]);
        });
      });
      for (auto [i, total] : llvm::enumerate(totals))
        b.store(total, locate(i));
    });
  }

  /// Null without AMX.
  Tiles *tiles;
  int64_t lanes, vectorBytes;
  Quad quad;
  Ptr staged, sums;
};

} // namespace

void forEachCpuStrip(Mapping &m, const Task &task, function_ref<void(Strip &)> body) {
  KernelBuilder &b = m.b;
  std::optional<Tiles> tiles;
  if (m.target.isa == Isa::Amx)
    tiles.emplace(b);
  b.loop(task.firstRow, task.endRow, b.i64(m.target.lanes), [&](Int row) {
    b.loop(task.firstColumn, task.endColumn, b.i64(4), [&](Int column) {
      CpuStrip strip(m, tiles ? &*tiles : nullptr, task.index, row, column);
      body(strip);
    });
  });
}

} // namespace mlir::crt
