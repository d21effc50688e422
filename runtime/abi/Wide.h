// The tables and the arguments of the kernels that multiply entries by a table.
#ifndef CRTGEMM_RUNTIME_ABI_WIDE_H
#define CRTGEMM_RUNTIME_ABI_WIDE_H

#include "Operands.h"

namespace crt::abi {

/// Where a table has its signed bytes: in a row-major grid of row-major blocks.
struct TableLayout {
  /// The rows that one thread's, or one instruction's, sums come from.
  static constexpr int64_t kTileRows = 16;
  /// Kernels take this many rows at once, so a table has a multiple of them.
  static constexpr int64_t kSlabRows = 64;

  /// A block is an operand of AMX or, on a GPU, half of one of `wgmma`.
  bool isGpu;

  constexpr int64_t blockRows() const { return isGpu ? kSlabRows : kTileRows; }
  constexpr int64_t blockWords() const { return isGpu ? 4 : 16; }
  constexpr int64_t blockBytes() const { return blockRows() * 4 * blockWords(); }
  /// One instruction takes this many words of a row, so rows are padded to them.
  constexpr int64_t stepWords() const { return isGpu ? 8 : 16; }

  /// What is taken from each byte of an entry. VNNI needs them unsigned, and `wgmma` before PTX 8.4
  /// signed like the table's.
  constexpr int64_t byteShift() const { return isGpu ? 128 : 0; }

  /// Where the block with a word starts, in a table whose rows have `words`.
  template <typename Int>
  constexpr Int locateBlock(Int blockRow, Int word, Int words) const {
    Int padded = (words + (stepWords() - 1)) / stepWords() * stepWords();
    return (blockRow * (padded / blockWords()) + word / blockWords()) * blockBytes();
  }

  constexpr int64_t offsetOf(int64_t row, int64_t column, int64_t words) const {
    return locateBlock(row / blockRows(), column / 4, words) +
           row % blockRows() * 4 * blockWords() + column % (4 * blockWords());
  }

  /// The row for a byte of a limb. A GPU's thread gets two rows in every eight, and so a whole
  /// limb.
  constexpr int64_t rowOf(int64_t limb, int64_t byte) const {
    return isGpu ? limb / 4 * 32 + byte / 2 * 8 + limb % 4 * 2 + byte % 2 : limb * 8 + byte;
  }
};

/// Constants that the wide ends multiply by. Each entry gives `words` words of bytes, and
/// each row of the table gives it a sum.
struct Table {
  Address head, blocks;
  int64_t rows, words;
};

/// A table that leads to residues has a row for each byte modulus. From the next tile on, a tile
/// serves eight wide ones: with their weights' low bytes, and then their high ones. Its head has
/// this for each row.
struct alignas(16) ResidueRow {
  int32_t modulus;
  /// 2^32 / modulus, rounded up for a byte modulus and to nearest for a wide one.
  uint32_t reciprocal;
  /// Undoes the flipped signs and the bytes' shift. It keeps a byte modulus's sum positive too.
  int32_t bias;
  int32_t quotientOf256; ///< As in Factor.
};

/// Up to this many words, a sum and its bias stay under 2^22.
constexpr int64_t kMaxSmallSumWords = 16;

/// A table that leads to integers has eight rows for each limb of the CRT's weights, and its head
/// has this for each limb, in signed words. Limb 0 is their fraction of Q, so its carry is the
/// multiple of Q to subtract.
struct alignas(16) LimbRow {
  std::array<int32_t, 2> minusProduct, bias;
};

/// Wider entries are cut into digits. It leaves 16,384 bits whole, with a limb for their sign.
constexpr int64_t kMaxDigitLimbs = 257;

/// The planes of some byte moduli, and after them those of some wide ones.
struct WidePlanes {
  Planes planes;
  int64_t byteCount, wideCount;
  int64_t wideStride; ///< From one wide modulus's planes to the next one's.
};

/// Over `source`.
struct SplitWideArguments {
  Matrix source;
  Table table;
  WidePlanes result;
  int64_t realLimbs; ///< Gaussian integers: the limbs before those of the imaginary part.
};

/// Over rows x columns, for each of some wide moduli. Each has a table of its own, in which the
/// sets of planes take the place of moduli. The result may be the source itself.
struct CombineArguments {
  WidePlanes source, result;
  Table table;
  int64_t rows, columns, tableStride;
};

/// The most sets that Combine takes, all of which it reads before it writes any.
constexpr int64_t kMaxCombinedSets = 64;

/// Over `result`, which has 8-byte limbs.
struct ReconstructWideArguments {
  WidePlanes source;
  Table table;
  Matrix result;
  int64_t isTriangle;
};

} // namespace crt::abi

#endif // CRTGEMM_RUNTIME_ABI_WIDE_H
