#include "compiler/Kernels/Splitter.h"

namespace mlir::crt {

Splitter::Splitter(const Record<abi::Modulus> &modulus, int64_t wordCount, Int signBit) {
  // Whole vectors, since a GPU loads four words as cheaply as one.
  auto loadFour = [&](Ptr address) {
    return modulus.builder().loadConstant(address, kWordBits, 4, alignof(abi::Modulus));
  };
  Int header = loadFour(modulus.addressOf(&abi::Modulus::value));
  divisor = {header.lane(offsetof(abi::Modulus, value) / kWordBytes),
             header.lane(offsetof(abi::Modulus, reciprocal) / kWordBytes)};
  for (int64_t first = 0; first < wordCount; first += 4) {
    Int four = loadFour(modulus.addressOf(&abi::Modulus::weights) + first * kWordBytes);
    for (int64_t word = first; word < std::min(wordCount, first + 4); ++word)
      weights.push_back(four.lane(word - first));
  }
  // Flipping the sign bit added its weight to every entry.
  bias = header.lane(offsetof(abi::Modulus, bias) / kWordBytes) -
         dot4(signBit, weights.back(), signBit.like(0));
}

Int Splitter::residuesOf(const std::array<Ints, 4> &entries) const {
  FourWords residues;
  for (auto [residue, words] : llvm::zip_equal(residues, entries)) {
    Int sum = bias;
    for (auto [word, weight] : llvm::zip_equal(words, weights))
      sum = dot4(word, weight, sum);
    // At most 32 bytes times weights within 128 of zero: under 2^22 with the bias.
    residue = divisor.reduceSmall(sum);
  }
  return packBytes(residues);
}

} // namespace mlir::crt
