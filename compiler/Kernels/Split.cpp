#include "compiler/Kernels/Doubles.h"
#include "compiler/Kernels/Kernels.h"
#include "compiler/Kernels/Splitter.h"

namespace mlir::crt {
namespace {

using Arguments = abi::SplitArguments;

/// The low `bytes` of an integer entry.
Ints loadInteger(KernelBuilder &b, const MatrixRef &source, Ptr entry, int64_t bytes) {
  Ints words;
  for (int64_t limb = 0; limb * kLimbBytes < bytes; ++limb) {
    int64_t width = std::min<int64_t>(kLimbBits, 8 * (bytes - limb * kLimbBytes));
    Int value = b.loadConstant(entry + limb * source.limbStride, width);
    words.push_back(value.zext(kWordBits));
    if (std::cmp_greater(width, kWordBits))
      words.push_back((value >> kWordBits).zext(kWordBits));
  }
  return words;
}

/// The words of a quad's four entries, with `signBit` flipped so that every byte is unsigned.
/// Entries past the last column are zeros, which makes the padding of K harmless.
std::array<Ints, 4> loadQuad(Mapping &m, const Record<Arguments> &arguments,
                             const MatrixRef &source, const Quad &quad, Int signBit) {
  const abi::Kernel &kernel = m.descriptor;
  std::array<Ints, 4> entries;
  for (auto [byte, words] : llvm::enumerate(entries)) {
    Int column = m.columnOf(quad, byte);
    Ptr entry = source.clampedEntry(quad.row, column);
    if (kernel.element == abi::Element::Integer) {
      words = loadInteger(m.b, source, entry, kernel.bytes);
    } else {
      Record<abi::Scale> scale(m.b, arguments.pointer(&Arguments::scales),
                               min(quad.row, source.rows - 1));
      words = FloatEntry(m.b, source, entry, kernel.element)
                  .quantizeWords(scale[&abi::Scale::exponent].sext(32), kernel.bytes / kWordBytes);
    }
    for (Int &word : words)
      word = select(column < source.columns, word, 0);
    words.back() = words.back() ^ signBit;
  }
  return entries;
}

class Split {
public:
  Split(Mapping &m, const Record<Arguments> &arguments)
      : m(m), b(m.b), arguments(arguments), source(arguments[&Arguments::source]),
        planes(m.planes(arguments[&Arguments::planes])), count(arguments[&Arguments::modulusCount]),
        quadrantRows(arguments[&Arguments::quadrants][&abi::Quadrants::rows]),
        quadrantColumns(arguments[&Arguments::quadrants][&abi::Quadrants::columns]),
        signBit(source.isSigned.zext(kWordBits) << (8 * m.descriptor.bytes - 1) % kWordBits) {}

  void emit() {
    if (m.descriptor.bytes > abi::kMaxStrassenWords * kWordBytes)
      return emitWhole();
    b.either(quadrantRows == 0, [&] { emitWhole(); }, [&] { emitStrassen(); });
  }

private:
  /// Gives `body` each modulus, the offset of its plane, and its residues for each of the quads.
  void forEachModulus(ArrayRef<Quad> quads,
                      function_ref<void(Int modulus, Int offset, ArrayRef<Int>)> body) {
    auto entries = llvm::map_to_vector<4>(
        quads, [&](const Quad &quad) { return loadQuad(m, arguments, source, quad, signBit); });
    b.loop(count.zext(32), [&](Int index) {
      Splitter splitter({b, arguments.pointer(&Arguments::moduli), index.zext(64)},
                        entries[0][0].size(), signBit);
      body(splitter.getModulus(), index.zext(64) * planes.planeStride,
           llvm::map_to_vector(entries, [&](const std::array<Ints, 4> &words) {
             return splitter.residuesOf(words);
           }));
    });
  }

  void emitWhole() {
    m.forEachQuads(source.rows, source.columns, source.isColumnMajor(), [&](ArrayRef<Quad> quads) {
      forEachModulus(quads, [&](Int, Int offset, ArrayRef<Int> residues) {
        for (auto [quad, word] : llvm::zip_equal(quads, residues))
          b.store(word, planes.quad(quad.firstRow, quad.firstWord) + offset);
      });
    });
  }

  /// Rows past the edge repeat the last one. That only pads the product with more real rows.
  void emitStrassen() {
    Int isTransposed = arguments.flag(&Arguments::isTransposed);
    m.forEachLoneQuad(quadrantRows, quadrantColumns, source.isColumnMajor(), [&](const Quad &quad) {
      auto quadrants = llvm::map_to_vector<4>(llvm::seq(4), [&](int index) {
        Int isLower = select(isTransposed, b.boolean(index % 2 == 1), b.boolean(index / 2 == 1));
        Int isRight = select(isTransposed, b.boolean(index / 2 == 1), b.boolean(index % 2 == 1));
        return quad.movedBy(select(isLower, quadrantRows, 0), select(isRight, quadrantColumns, 0));
      });
      forEachModulus(quadrants, [&](Int modulus, Int offset, ArrayRef<Int> residues) {
        Ptr address = planes.quad(quad.firstRow, quad.firstWord) + offset;
        for (const abi::Combination &operand : abi::kStrassenOperands) {
          Int word = residues[operand.terms[0]];
          if (operand.size == 2)
            word = (operand.isSubtracted[1] ? subtractResidues : addResidues)(
                word, residues[operand.terms[1]], modulus);
          b.store(word, address);
          address = address + count * planes.planeStride;
        }
      });
    });
  }

  Mapping &m;
  KernelBuilder &b;
  const Record<Arguments> &arguments;
  MatrixRef source;
  PlanesRef planes;
  Int count, quadrantRows, quadrantColumns, signBit;
};

} // namespace

void emitSplit(Mapping &m, const Record<Arguments> &arguments) { Split(m, arguments).emit(); }

} // namespace mlir::crt
