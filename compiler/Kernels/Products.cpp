// The three kernels on the tensor cores. They share a target's main loop and differ in epilogue.

#include "compiler/Kernels/Kernels.h"
#include "compiler/Kernels/Splitter.h"

namespace mlir::crt {
namespace {

using Arguments = abi::MatmulArguments;

Product describeProduct(Mapping &m, const Record<Arguments> &arguments) {
  return {.lhs = m.planes(arguments[&Arguments::lhs]),
          .rhs = m.planes(arguments[&Arguments::rhs]),
          .rows = arguments[&Arguments::rows],
          .columns = arguments[&Arguments::columns],
          .depth = arguments[&Arguments::depth],
          .count = m.b.i64(1),
          .isTriangle = m.b.boolean(false),
          .lhsBytes = 1,
          .rhsBytes = 1,
          .canAccumulate = false};
}

Divisor loadDivisor(const Record<abi::Modulus> &modulus) {
  return {modulus[&abi::Modulus::value], modulus[&abi::Modulus::reciprocal]};
}

FourWords reduceAll(const Divisor &divisor, FourWords sums) {
  for (Int &sum : sums)
    sum = divisor.reduce(sum);
  return sums;
}

/// Takes a quad's sums to a word for each plane of their modulus.
using Reducer = std::function<Ints(const FourWords &sums)>;

Reducer makeReducer(const Record<abi::Modulus> &modulus, int64_t bytes) {
  if (bytes == 2)
    return [divisor = loadDivisor(modulus)](const FourWords &sums) {
      FourWords residues = reduceAll(divisor, sums);
      return Ints{packBytes(residues, 0), packBytes(residues, 1)};
    };
  // Splitting a sum like a one-word entry is cheaper than dividing all its 32 bits.
  return [splitter = Splitter(modulus, 1, modulus.builder().i32(0))](const FourWords &sums) {
    return Ints{splitter.residuesOf({Ints{sums[0]}, {sums[1]}, {sums[2]}, {sums[3]}})};
  };
}

/// Reduces a quad's sums, with the residues already there if it `accumulates`, and stores them.
void storeResidues(KernelBuilder &b, const PlanesRef &planes, Int firstPlane, int64_t bytes,
                   const Reducer &reduce, QuadSums tile, bool accumulates) {
  int64_t lanes = tile.quad.lanes();
  auto address = [&](int64_t byte) {
    return planes.quad(tile.quad.firstRow, tile.quad.firstWord) +
           (firstPlane + byte) * planes.planeStride;
  };
  for (int32_t byte = 0; accumulates && byte < bytes; ++byte) {
    Int before = b.load(address(byte), kWordBits, lanes, lanes * kWordBytes);
    for (auto [entry, sum] : llvm::enumerate(tile.sums))
      sum = sum + (extractByte(before, entry) << 8 * byte);
  }
  for (auto [byte, word] : llvm::enumerate(reduce(tile.sums)))
    b.store(word, address(byte), lanes * kWordBytes);
}

} // namespace

void emitMatmul(Mapping &m, const Record<Arguments> &arguments) {
  KernelBuilder &b = m.b;
  int64_t bytes = m.descriptor.bytes;
  PlanesRef result = m.planes(arguments[&Arguments::product]);
  Ptr moduli = arguments.pointer(&Arguments::moduli);

  Product product = describeProduct(m, arguments);
  product.count = arguments[&Arguments::modulusCount];
  product.isTriangle = arguments.flag(&Arguments::isTriangle);
  product.lhsBytes = product.rhsBytes = bytes;
  product.canAccumulate = true;
  product.shift = [&](Int index, MutableArrayRef<QuadSums> tiles) {
    Divisor divisor = loadDivisor({b, moduli, index});
    for (QuadSums &tile : tiles)
      for (Int &sum : tile.sums)
        sum = divisor.reduce(sum) << 8;
  };
  product.finish = [&](Int index, ArrayRef<QuadSums> tiles) {
    Reducer reduce = makeReducer({b, moduli, index}, bytes);
    auto storeAll = [&](bool accumulates) {
      for (const QuadSums &tile : tiles)
        storeResidues(b, result, index * bytes, bytes, reduce, tile, accumulates);
    };
    // One branch around the whole epilogue keeps the usual one straight.
    b.either(
        arguments.flag(&Arguments::accumulates), [&] { storeAll(true); }, [&] { storeAll(false); });
  };
  m.emitProduct(product);
}

void emitReduceBytes(Mapping &m, const Record<Arguments> &arguments) {
  KernelBuilder &b = m.b;
  PlanesRef result = m.planes(arguments[&Arguments::product]);
  Ptr moduli = arguments.pointer(&Arguments::moduli);

  Product product = describeProduct(m, arguments);
  auto loadField = [&](const Quad &quad, abi::PrimeField field) {
    Int index = static_cast<int64_t>(field) * abi::kPrimeFieldStride + quad.firstRow;
    return b.loadConstant(moduli + index * kWordBytes, kWordBits, quad.row.lanes());
  };
  auto divisorOf = [&](const Quad &quad) {
    Int modulus = loadField(quad, abi::PrimeField::Value);
    return Divisor{modulus, loadField(quad, abi::PrimeField::Reciprocal)};
  };
  product.lhsBytes = 2;
  product.shift = [&](Int, MutableArrayRef<QuadSums> tiles) {
    // Up to this depth both passes fit 32 bits as they are.
    constexpr int64_t kShallow =
        (UINT32_MAX - abi::kMaxWideModulus) / (255 * (abi::kMaxWideModulus - 1));
    auto listSums = [&](bool reduces) {
      Ints sums;
      for (const QuadSums &tile : tiles)
        llvm::append_range(sums, reduces ? reduceAll(divisorOf(tile.quad), tile.sums) : tile.sums);
      return sums;
    };
    Ints sums = b.choose(
        product.depth <= kShallow, [&] { return listSums(false); }, [&] { return listSums(true); });
    for (auto [index, sum] : llvm::enumerate(sums))
      tiles[index / 4].sums[index % 4] = sum << 8;
  };
  product.finish = [&](Int, ArrayRef<QuadSums> tiles) {
    for (auto [quad, sums] : tiles) {
      Int bias =
          select(arguments.flag(&Arguments::isSigned), loadField(quad, abi::PrimeField::Bias), 0);
      for (Int &sum : sums)
        sum = sum + bias;
      FourWords residues = reduceAll(divisorOf(quad), sums);
      // The entries were gathered in the order of a plane's bytes, so a row here is a whole plane.
      for (int32_t byte = 0; byte < 2; ++byte) {
        Ptr plane = result.data + (quad.row * 2 + byte) * result.planeStride;
        b.storeIf(quad.row < product.rows, packBytes(residues, byte),
                  plane + quad.firstWord * kWordBytes, quad.word.lanes() * kWordBytes);
      }
    }
  };
  m.emitProduct(product);
}

void emitWeighResidues(Mapping &m, const Record<Arguments> &arguments) {
  PlanesRef result = m.planes(arguments[&Arguments::product]);
  Product product = describeProduct(m, arguments);
  product.finish = [&](Int, ArrayRef<QuadSums> tiles) {
    for (const auto &[quad, sums] : tiles) {
      Int sum = sums[0].zext(kLimbBits);
      for (int64_t byte = 1; byte < 4; ++byte)
        sum = sum + (sums[byte].zext(kLimbBits) << 8 * byte);
      m.b.storeIf(quad.word < arguments[&Arguments::sumCount], sum,
                  result.data + (quad.word * result.planeStride + quad.firstRow * kLimbBytes));
    }
  };
  m.emitProduct(product);
}

} // namespace mlir::crt
