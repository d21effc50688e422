// Kernels from planes to planes that take each entry on its own. Both leave zeros in the padding.

#include "compiler/Kernels/Kernels.h"

namespace mlir::crt {
namespace {

using Arguments = abi::ResidueArguments;

/// One quad of one modulus: a word from each of its planes, low byte first.
class Residues {
public:
  Residues(Mapping &m, const Record<Arguments> &arguments, const Quad &quad, Int mask, Int modulus)
      : m(m), arguments(arguments), quad(quad), mask(mask), modulus(modulus) {}

  Ints load(abi::Planes Arguments::*planes) const {
    return llvm::map_to_vector(llvm::seq<int64_t>(m.descriptor.bytes), [&](int64_t byte) {
      return m.b.loadConstant(locate(planes, byte), kWordBits, quad.lanes()) & mask;
    });
  }

  void store(ArrayRef<Int> words) const {
    for (auto [byte, word] : llvm::enumerate(words))
      m.b.store(word, locate(&Arguments::result, byte));
  }

  Int loadModulus() const {
    Record<abi::Modulus> record(m.b, arguments.pointer(&Arguments::moduli), modulus);
    return record[&abi::Modulus::value];
  }

private:
  Ptr locate(abi::Planes Arguments::*field, int64_t byte) const {
    PlanesRef planes = m.planes(arguments[field]);
    return planes.quad(quad.firstRow, quad.firstWord) +
           (modulus * m.descriptor.bytes + byte) * planes.planeStride;
  }

  Mapping &m;
  const Record<Arguments> &arguments;
  const Quad &quad;
  Int mask, modulus;
};

/// All ones in the bytes of a quad whose columns are inside the matrix.
Int getColumnMask(Mapping &m, const Quad &quad, Int columns) {
  Int mask = m.b.i32(0);
  for (int64_t byte = 0; byte < 4; ++byte)
    mask = mask | select(m.columnOf(quad, byte) < columns, m.b.i32(int64_t{0xFF} << 8 * byte), 0);
  return mask;
}

void forEachResidues(Mapping &m, const Record<Arguments> &arguments,
                     function_ref<void(const Residues &)> body) {
  Int rows = arguments[&Arguments::rows];
  Int columns = arguments[&Arguments::columns];
  m.forEachQuads(rows, columns, m.b.boolean(false), [&](ArrayRef<Quad> quads) {
    Ints masks = llvm::map_to_vector(
        quads, [&](const Quad &quad) { return getColumnMask(m, quad, columns); });
    m.b.loop(arguments[&Arguments::modulusCount], [&](Int modulus) {
      for (auto [quad, mask] : llvm::zip_equal(quads, masks))
        body(Residues(m, arguments, quad, mask, modulus));
    });
  });
}

/// Residues of two bytes do not pack into a word, so each entry takes one.
Ints addWideResidues(ArrayRef<Int> lhs, ArrayRef<Int> rhs, Int negates, Int modulus) {
  FourWords sums;
  for (auto [entry, sum] : llvm::enumerate(sums)) {
    Int left = extractByte(lhs[0], entry) | extractByte(lhs[1], entry) << 8;
    Int right = extractByte(rhs[0], entry) | extractByte(rhs[1], entry) << 8;
    sum = select(negates, modulus - left, left) + right;
    sum = minUnsigned(sum, sum - modulus);
  }
  return {packBytes(sums, 0), packBytes(sums, 1)};
}

} // namespace

void emitAddResidues(Mapping &m, const Record<Arguments> &arguments) {
  Int negates = arguments.flag(&Arguments::negatesLhs);
  forEachResidues(m, arguments, [&](const Residues &residues) {
    Int modulus = residues.loadModulus();
    Ints lhs = residues.load(&Arguments::lhs);
    Ints rhs = residues.load(&Arguments::rhs);
    if (m.descriptor.bytes == 2)
      return residues.store(addWideResidues(lhs, rhs, negates, modulus));
    residues.store(select(negates, subtractResidues(rhs[0], lhs[0], modulus),
                          addResidues(lhs[0], rhs[0], modulus)));
  });
}

void emitClearPadding(Mapping &m, const Record<Arguments> &arguments) {
  forEachResidues(m, arguments,
                  [](const Residues &residues) { residues.store(residues.load(&Arguments::lhs)); });
}

} // namespace mlir::crt
