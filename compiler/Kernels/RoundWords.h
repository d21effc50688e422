#ifndef CRTGEMM_COMPILER_KERNELS_ROUNDWORDS_H
#define CRTGEMM_COMPILER_KERNELS_ROUNDWORDS_H

#include "compiler/Kernels/Doubles.h"

namespace mlir::crt {

/// An integer in registers, times a power of two, rounded to a double or a double-double. It has
/// no branches, so it serves any number of lanes.
class RoundedWords {
public:
  /// Rounds +-`words` 2^exponent. The words are two's complement, lowest first.
  RoundedWords(ArrayRef<Int> words, Int exponent, Int negates, abi::Element element);

  /// The bits of each part.
  Ints getLimbs() const;
  /// Whether every value within 2^errorExponent of the input rounds to the same result.
  Int isStableWithin(Int errorExponent) const;

private:
  struct Part {
    Rounded rounded;
    Int unitExponent; ///< Of the last bit kept.
    Ints remainder;   ///< The bits dropped, as a fraction of that unit.
  };

  static Part roundMagnitude(Int isNegative, Ints words, Int exponent);

  SmallVector<Part, 2> parts;
};

struct UsualRounding {
  Ints limbs;
  /// Where this is false, the limbs mean nothing.
  Int isValid;
};

/// The same result in a fraction of the instructions, for what nearly every entry of a dense
/// product is: within 2^47 of the bound `signedBits`, with parts that are normal and not far apart.
UsualRounding roundUsualWords(ArrayRef<Int> words, int64_t signedBits, Int exponent, Int negates,
                              abi::Element element);

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_KERNELS_ROUNDWORDS_H
