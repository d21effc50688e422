// Products of entries with an abi::Table, which is how the wide ends run on the tensor cores.
#ifndef CRTGEMM_COMPILER_KERNELS_STRIP_H
#define CRTGEMM_COMPILER_KERNELS_STRIP_H

#include "compiler/Builder/Words.h"
#include "compiler/Kernels/Operands.h"

namespace mlir::crt {

/// An abi::Table, or the one that many bytes on.
struct TableRef {
  TableRef(const Record<abi::Table> &record, abi::TableLayout layout, Int offset);

  /// The block that has a word of some rows.
  Ptr locateBlock(Int blockRow, Int word) const {
    return blocks + layout.locateBlock(blockRow, word, words.zext(word.width()));
  }
  /// The four words of an abi::ResidueRow or an abi::LimbRow.
  Ints loadHead(KernelBuilder &b, Int index) const;

  abi::TableLayout layout;
  Ptr head, blocks;
  Int rows, words;
};

/// The entries that share a cache line of every plane. Their bytes are staged in fast memory, a
/// stretch of words at a time, and multiplied by a slab of the table's rows at a time.
class Strip {
public:
  struct LimbPlace {
    Int row, column, limb;
  };
  /// These may be asked for words past the end, which meet zeros in the table.
  using LoadLimbs = function_ref<Ints(ArrayRef<LimbPlace>)>;
  using LoadQuads = function_ref<SmallVector<FourWords, 1>(const Quad &, ArrayRef<Int> words)>;
  /// Stages words [first, end) of every entry.
  using Stage = function_ref<void(Int first, Int end)>;

  /// A row's head, and a quad's sums for that row.
  struct RowSums {
    Ints head;
    FourWords sums;
  };
  /// One of the first eight rows of a tile, and the row eight further on.
  using TakeRows = function_ref<void(Int tileRow, Int rowInTile, const Quad &, const RowSums &first,
                                     const RowSums &second)>;
  /// A limb, from its head and the 64-bit sums for its two words. It takes a carry and leaves one.
  using Carry =
      function_ref<Int(ArrayRef<Int> head, std::array<Int, 2> words, Int quotient, Int &carry)>;

  Strip(KernelBuilder &b, Int index, Int firstRow, Int firstColumn)
      : index(index), firstRow(firstRow), firstColumn(firstColumn), b(b) {}
  virtual ~Strip() = default;

  virtual void stageLimbs(Int first, Int end, LoadLimbs load) = 0;
  virtual void stageQuads(Int first, Int end, LoadQuads load) = 0;

  virtual void sumRows(const TableRef &table, Stage stage, TakeRows take) = 0;
  /// Stores the table's sums as the limbs of `result`, extended with their sign. Limb 0 is not
  /// stored: its carry is the quotient.
  virtual void sumLimbs(const TableRef &table, Stage stage, const MatrixRef &result,
                        Carry carry) = 0;

  /// Which of several matrices, and where in it.
  Int index, firstRow, firstColumn;

protected:
  static constexpr int64_t kSlabLimbs = abi::TableLayout::kSlabRows / kLimbBytes;
  static constexpr int64_t kSlabTiles = abi::TableLayout::kSlabRows / abi::TableLayout::kTileRows;

  /// How many limbs `sumLimbs` computes, limb 0 included.
  static Int countLimbs(const TableRef &table, const MatrixRef &result);
  /// The sum for one word, from those for its bytes.
  static Int joinBytes(ArrayRef<Int> sums);
  /// Of one entry, from the limb after those that were computed.
  void extendSign(const MatrixRef &result, Ptr entry, Int computed, Int lastLimb);

  KernelBuilder &b;
};

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_KERNELS_STRIP_H
