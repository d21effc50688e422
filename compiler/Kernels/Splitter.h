#ifndef CRTGEMM_COMPILER_KERNELS_SPLITTER_H
#define CRTGEMM_COMPILER_KERNELS_SPLITTER_H

#include "compiler/Builder/Words.h"
#include "compiler/Kernels/Operands.h"

namespace mlir::crt {

/// A byte modulus in registers. It takes an integer to its residue by a dot product of its bytes
/// with the powers of 256, and one reduction.
class Splitter {
public:
  /// For integers of `wordCount` words, whose `signBit` in the last word has been flipped.
  Splitter(const Record<abi::Modulus> &modulus, int64_t wordCount, Int signBit);

  Int getModulus() const { return divisor.modulus; }
  /// The residues of a quad's entries, in one word.
  Int residuesOf(const std::array<Ints, 4> &entries) const;

private:
  Divisor divisor;
  Int bias;
  Ints weights;
};

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_KERNELS_SPLITTER_H
