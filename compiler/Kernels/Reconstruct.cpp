#include "compiler/Kernels/Kernels.h"
#include "compiler/Kernels/RoundWords.h"

namespace mlir::crt {
namespace {

using Arguments = abi::ReconstructArguments;

/// For each of the quad's entries, its residues, four to a word.
std::array<Ints, 4> loadResidues(KernelBuilder &b, const PlanesRef &planes, const Quad &quad,
                                 int64_t count) {
  std::array<Ints, 4> entries;
  Ptr address = planes.quad(quad.firstRow, quad.firstWord);
  for (int64_t first = 0; first < count; first += 4) {
    FourWords words;
    for (int64_t i = 0; i < 4; ++i) {
      // The weights of moduli past the last are zero, so any word will do for them.
      words[i] = first + i < count ? b.loadConstant(address, kWordBits, quad.lanes()) : words[0];
      address = address + planes.planeStride;
    }
    for (auto [entry, word] : llvm::zip_equal(entries, transposeBytes(words)))
      entry.push_back(word);
  }
  return entries;
}

/// Runs `compute` on the residues of each entry that is wanted, and stores the limbs that it gives.
void forEachResidues(Mapping &m, const Record<Arguments> &arguments, int64_t count,
                     function_ref<Ints(Int row, Int column, ArrayRef<Int> residues)> compute) {
  MatrixRef result(arguments[&Arguments::result]);
  PlanesRef planes = m.planes(arguments[&Arguments::planes]);
  const abi::PlaneLayout &layout = m.target.layout;
  m.forEachQuads(result.rows, result.columns, m.b.boolean(false), [&](ArrayRef<Quad> quads) {
    for (const Quad &quad : quads) {
      Int firstColumn = quad.firstWord / layout.tileWords * layout.tileColumns();
      Int isAbove =
          arguments.flag(&Arguments::isTriangle) & (firstColumn >= quad.firstRow + quad.lanes());
      m.b.when((quad.firstRow < result.rows) & ~isAbove, [&] {
        m.storeEntries(result, quad, loadResidues(m.b, planes, quad, count),
                       [&](Int column, ArrayRef<Int> residues) {
                         return compute(quad.row, column, residues);
                       });
      });
    }
  });
}

Ints lift(Mapping &m, ArrayRef<Int> residues, BasisAttr basis) {
  SmallVector<Type> types(LiftOp::getWordCount(basis), residues.front().type());
  return m.b.wrap(
      LiftOp::create(m.b, types, unwrap(residues), basis, m.tiling.getUnrolled()).getWords());
}

Ints toSignedLimbs(Ints words) {
  Int fill = signFill(words.back());
  words.resize(llvm::alignTo(words.size(), 2), fill);
  Ints limbs;
  for (size_t i = 0; i < words.size(); i += 2)
    limbs.push_back(joinWords(words[i], words[i + 1]));
  limbs.push_back(fill.sext(kLimbBits));
  return limbs;
}

void appendUndecided(KernelBuilder &b, const Record<Arguments> &arguments, Int row, Int column) {
  Ptr list = arguments.pointer(&Arguments::undecided);
  Int index(b, b.atomic(LLVM::AtomicBinOp::add, list, b.i64(1)));
  b.when(index < arguments[&Arguments::capacity], [&] {
    Record<abi::Position> position(b, list + sizeof(int64_t), index);
    position.store(&abi::Position::row, row + arguments[&Arguments::firstRow]);
    position.store(&abi::Position::column, column + arguments[&Arguments::firstColumn]);
  });
}

/// The quantisation error of an entry is at most 2^bits in the product's units, or none if bits is
/// negative: each inexact line moves it by under one unit for each unit in the other line's sum.
Int getErrorBits(const Record<abi::Scale> &row, const Record<abi::Scale> &column) {
  Int byRow =
      select(row.flag(&abi::Scale::isInexact), column[&abi::Scale::sumBits].sext(32) + 1, -1);
  Int byColumn =
      select(column.flag(&abi::Scale::isInexact), row[&abi::Scale::sumBits].sext(32) + 1, -1);
  return max(byRow, byColumn);
}

Ints roundEntry(Mapping &m, const Record<Arguments> &arguments, Int row, Int column,
                ArrayRef<Int> words) {
  KernelBuilder &b = m.b;
  MatrixRef result(arguments[&Arguments::result]);
  Record<abi::Scale> rowScale(b, arguments.pointer(&Arguments::rowScales),
                              min(row, result.rows - 1));
  Record<abi::Scale> columnScale(b, arguments.pointer(&Arguments::columnScales),
                                 min(column, result.columns - 1));
  Int exponent =
      rowScale[&abi::Scale::exponent].sext(32) + columnScale[&abi::Scale::exponent].sext(32);
  RoundedWords rounded(words, exponent, arguments.flag(&Arguments::negates), m.descriptor.element);

  b.when(~b.isNull(arguments.pointer(&Arguments::undecided)), [&] {
    Int errorBits = getErrorBits(rowScale, columnScale);
    Int isAbove = arguments.flag(&Arguments::isTriangle) & (column > row);
    Int isSpecial =
        rowScale.flag(&abi::Scale::isSpecial) | columnScale.flag(&abi::Scale::isSpecial);
    Int isWanted = (row < result.rows) & (column < result.columns) & ~isAbove & ~isSpecial;
    b.forEachLane(
        isWanted & (errorBits >= 0) & ~rounded.isStableWithin(exponent + errorBits),
        [&](Int lane) { appendUndecided(b, arguments, row.lane(lane), column.lane(lane)); });
  });
  return rounded.getLimbs();
}

} // namespace

void emitReconstruct(Mapping &m, const Record<Arguments> &arguments, BasisAttr basis) {
  forEachResidues(m, arguments, basis.size(), [&](Int row, Int column, ArrayRef<Int> residues) {
    Ints words = lift(m, residues, basis);
    return m.descriptor.element == abi::Element::Integer
               ? toSignedLimbs(words)
               : roundEntry(m, arguments, row, column, words);
  });
}

void emitReadResidues(Mapping &m, const Record<Arguments> &arguments) {
  forEachResidues(m, arguments, 1, [](Int, Int, ArrayRef<Int> residues) {
    Int residue = extractByte(residues.front(), 0).zext(kLimbBits);
    return Ints{residue, residue.like(0)};
  });
}

} // namespace mlir::crt
