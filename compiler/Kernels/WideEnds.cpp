// Split, combine and reconstruct as products with a table: for wide moduli, and for entries that
// are too wide for registers.
#include "compiler/Kernels/Kernels.h"
#include "compiler/Kernels/WideResidues.h"

namespace mlir::crt {
namespace {

constexpr int64_t kTileRows = abi::TableLayout::kTileRows;
/// Up to here, a wide modulus's two sums join in one word.
constexpr int64_t kMaxJoinedWords =
    (INT32_MAX - abi::kMaxWideModulus) / (kWordBytes * 255 * (abi::kMaxWideModulus / 2));

/// An abi::WidePlanes, or the same that many wide moduli on.
struct WidePlanes {
  WidePlanes(Mapping &m, const Record<abi::WidePlanes> &record, Int moduli)
      : planes(m.planes(record[&abi::WidePlanes::planes])),
        byteCount(asIndex(record[&abi::WidePlanes::byteCount])),
        wideCount(asIndex(record[&abi::WidePlanes::wideCount])),
        wideStride(record[&abi::WidePlanes::wideStride]) {
    planes.data = planes.data + moduli * abi::kWidePlanes * planes.planeStride;
  }

  Ptr locateByte(const Quad &quad, Int index) const {
    return planes.quad(quad.firstRow, quad.firstWord) + index * planes.planeStride;
  }
  Ptr locateWide(const Quad &quad, Int index) const {
    return locateByte(quad, byteCount) + index * wideStride;
  }

  PlanesRef planes;
  Int byteCount, wideCount, wideStride;
};

/// An abi::ResidueRow in registers.
struct ResidueRow {
  explicit ResidueRow(ArrayRef<Int> words)
      : modulus(words[0]), reciprocal(words[1]), bias(words[2]), quotientOf256(words[3]) {}

  Int modulus, reciprocal, bias, quotientOf256;
};

/// The four planes' words that hold a word of each entry's bytes, and the bits to flip in them:
/// four residues of byte moduli, or two of wide ones, which are signed. Byte moduli come in fours.
std::pair<FourWords, Int> loadPlanes(Mapping &m, const WidePlanes &source, const Quad &quad,
                                     Int word) {
  static_assert(abi::Chain::kMixedBytes % 4 == 0);
  Int byteCount = source.byteCount.zext(32), first = word.zext(32) * 4;
  Int isWide = first >= byteCount;
  Int wide = select(isWide, (first - byteCount) / 2, 0);
  Int hasSecond = wide + 1 < source.wideCount.zext(32);
  Ptr pair =
      source.locateByte(quad, min(first, byteCount).zext(64)) + wide.zext(64) * source.wideStride;
  Ptr next =
      pair + select(isWide, select(hasSecond, source.wideStride, 0), 2 * source.planes.planeStride);
  FourWords words;
  for (auto [byte, loaded] : llvm::enumerate(words)) {
    Ptr address = (byte < 2 ? pair : next) + source.planes.planeStride * (byte % 2);
    loaded = m.b.load(address, kWordBits, quad.lanes(), quad.lanes() * kWordBytes);
    m.prefetchPlane(address);
  }
  return {words, select(isWide, m.b.i32(0x80 * kEachByte), 0) ^
                     m.getTableLayout().byteShift() * kEachByte};
}

void stageResidues(Mapping &m, Strip &strip, const WidePlanes &source, Int first, Int end) {
  strip.stageQuads(first, end, [&](const Quad &quad, ArrayRef<Int> words) {
    auto loaded =
        llvm::map_to_vector<1>(words, [&](Int word) { return loadPlanes(m, source, quad, word); });
    m.issueLoads();
    return llvm::map_to_vector<1>(loaded, [](std::pair<FourWords, Int> &planes) {
      for (Int &word : planes.first)
        word = word ^ planes.second;
      return transposeBytes(planes.first);
    });
  });
}

/// Takes the sums of a table that leads to residues to their planes.
class Reducer {
public:
  Reducer(Mapping &m, const TableRef &table, const WidePlanes &result)
      : m(m), b(m.b), table(table), result(result) {}

  void run(Strip &strip, Strip::Stage stage) {
    strip.sumRows(
        table, stage,
        [&](Int tileRow, Int inTile, const Quad &quad, const Strip::RowSums &first,
            const Strip::RowSums &second) {
          Int row = tileRow * kTileRows + inTile;
          Int wideTile = tileRow - ceilDiv(result.byteCount, kTileRows);
          b.either(
              wideTile < 0,
              [&] {
                storeByte(quad, row, first);
                storeByte(quad, row + kTileRows / 2, second);
              },
              [&] { storeWide(quad, wideTile * (kTileRows / 2) + inTile, first, second.sums); });
        });
  }

private:
  void store(const Quad &quad, Int word, Ptr address) {
    b.store(word, address, quad.lanes() * kWordBytes);
    m.prefetchPlane(address);
  }

  void storeByte(const Quad &quad, Int row, const Strip::RowSums &own) {
    b.when(row < result.byteCount, [&] {
      ResidueRow head(own.head);
      auto pack = [&](Int (Divisor::*reduce)(Int) const) {
        FourWords residues;
        for (auto [residue, sum] : llvm::zip_equal(residues, own.sums))
          residue = (Divisor{head.modulus, head.reciprocal}.*reduce)(sum + head.bias);
        return Ints{packBytes(residues)};
      };
      Ints word = b.choose(
          table.words <= abi::kMaxSmallSumWords, [&] { return pack(&Divisor::reduceSmall); },
          [&] { return pack(&Divisor::reduce); });
      store(quad, word[0], result.locateByte(quad, row));
    });
  }

  void storeWide(const Quad &quad, Int index, const Strip::RowSums &lows, const FourWords &highs) {
    b.when(index < result.wideCount, [&] {
      ResidueRow head(lows.head);
      Int modulus = head.modulus;
      auto encode = [&](function_ref<Int(Int)> shift) {
        FourWords codes;
        for (auto [code, low, high] : llvm::zip_equal(codes, lows.sums, highs))
          code = toCode(
              multiplyModulo(shift(high) + low + head.bias, b.i32(1), head.reciprocal, modulus),
              modulus);
        return encodeQuad(codes);
      };
      auto shiftPlainly = [&] { return encode([](Int high) { return high << 8; }); };
      auto shiftModulo = [&] {
        return encode([&](Int high) {
          return multiplyModulo(high, b.i32(256), head.quotientOf256, modulus);
        });
      };
      Ints words = b.choose(table.words <= kMaxJoinedWords, shiftPlainly, shiftModulo);
      for (auto [plane, word] : llvm::enumerate(words))
        store(quad, word, result.planes.advance(result.locateWide(quad, asIndex(index)), plane));
    });
  }

  Mapping &m;
  KernelBuilder &b;
  const TableRef &table;
  const WidePlanes &result;
};

/// With the sign bit flipped, so that every byte is unsigned before its shift. Entries past the
/// last column are zeros, which makes the padding of K harmless.
Ints loadUnsignedLimbs(Mapping &m, const MatrixRef &source, Int realLimbs,
                       ArrayRef<Strip::LimbPlace> places) {
  KernelBuilder &b = m.b;
  Int top = source.limbs - 1;
  auto addresses = llvm::map_to_vector(places, [&](const Strip::LimbPlace &place) {
    return source.clampedEntry(place.row, place.column) + min(place.limb, top) * source.limbStride;
  });
  for (Ptr address : addresses)
    m.prefetch(address + 4 * source.columnStride);
  // One branch on the storage for all the loads, so that they are in flight together.
  Ints limbs = b.choose(
      source.limbBytes == kLimbBytes,
      [&] {
        return llvm::map_to_vector(addresses,
                                   [&](Ptr at) { return b.loadConstant(at, kLimbBits); });
      },
      [&] { return source.loadNarrow(addresses); });
  Int shifts = b.i32(m.getTableLayout().byteShift() * kEachByte);
  for (auto [limb, place] : llvm::zip_equal(limbs, places))
    limb = select(place.column < source.columns, limb, 0) ^ joinWords(shifts, shifts) ^
           (source.isSigned & ((place.limb == top) | (place.limb == realLimbs - 1))).zext(kLimbBits)
               << (kLimbBits - 1);
  return limbs;
}

} // namespace

void emitSplitWide(Mapping &m, const Record<abi::SplitWideArguments> &arguments) {
  using Arguments = abi::SplitWideArguments;
  KernelBuilder &b = m.b;
  MatrixRef source(arguments[&Arguments::source]);
  TableRef table(arguments[&Arguments::table], m.getTableLayout(), b.i64(0));
  WidePlanes result(m, arguments[&Arguments::result], b.i64(0));
  m.forEachStrip(source.rows, source.columns, source.isColumnMajor(), [&](Strip &strip) {
    Reducer(m, table, result).run(strip, [&](Int first, Int end) {
      strip.stageLimbs(first, end, [&](ArrayRef<Strip::LimbPlace> places) {
        return loadUnsignedLimbs(m, source, arguments[&Arguments::realLimbs], places);
      });
    });
  });
}

void emitCombine(Mapping &m, const Record<abi::CombineArguments> &arguments) {
  using Arguments = abi::CombineArguments;
  m.forEachStrip(arguments[&Arguments::rows], arguments[&Arguments::columns], m.b.boolean(false),
                 [&](Strip &strip) {
                   TableRef table(arguments[&Arguments::table], m.getTableLayout(),
                                  strip.index * arguments[&Arguments::tableStride]);
                   WidePlanes source(m, arguments[&Arguments::source], strip.index);
                   WidePlanes result(m, arguments[&Arguments::result], strip.index);
                   Reducer(m, table, result).run(strip, [&](Int first, Int end) {
                     stageResidues(m, strip, source, first, end);
                   });
                 });
}

void emitReconstructWide(Mapping &m, const Record<abi::ReconstructWideArguments> &arguments) {
  using Arguments = abi::ReconstructWideArguments;
  KernelBuilder &b = m.b;
  MatrixRef result(arguments[&Arguments::result]);
  TableRef table(arguments[&Arguments::table], m.getTableLayout(), b.i64(0));
  WidePlanes source(m, arguments[&Arguments::source], b.i64(0));

  auto carryLimb = [&](ArrayRef<Int> head, std::array<Int, 2> words, Int quotient, Int &carry) {
    for (auto [half, word] : llvm::enumerate(words)) {
      Int sum = m.multiplyAddWords(quotient.zext(kWordBits).sext(kLimbBits),
                                   head[half].sext(kLimbBits), word) +
                head[2 + half].sext(kLimbBits) + carry;
      carry = shiftRightSigned(sum, kWordBits);
      word = sum.zext(kWordBits);
    }
    return joinWords(words[0], words[1]);
  };

  m.forEachStrip(result.rows, result.columns, b.boolean(false), [&](Strip &strip) {
    auto stage = [&](Int first, Int end) { stageResidues(m, strip, source, first, end); };
    Int isAbove = strip.firstColumn >= strip.firstRow + m.target.lanes;
    b.when(~(arguments.flag(&Arguments::isTriangle) & isAbove),
           [&] { strip.sumLimbs(table, stage, result, carryLimb); });
  });
}

} // namespace mlir::crt
