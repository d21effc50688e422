#include "compiler/Builder/Words.h"

namespace mlir::crt {
namespace {

template <typename Op, typename... Attributes>
Int emitWordOp(Int first, Int second, Int third, Attributes... attributes) {
  int64_t lanes = std::max({first.lanes(), second.lanes(), third.lanes()});
  std::array<Value, 3> operands{first.spread(lanes), second.spread(lanes), third.spread(lanes)};
  ImplicitLocOpBuilder &b = first.builder();
  return {b, b.createOrFold<Op>(operands[0], operands[1], operands[2], attributes...)};
}

constexpr int64_t kTopBits = 0x80 * kEachByte;

/// 1 in each byte where lhs < rhs.
Int findBorrows(Int lhs, Int rhs) {
  Int lowIsEnough = (lhs | kTopBits) - (rhs & ~kTopBits);
  return (((~lhs & rhs) | (~(lhs ^ rhs) & ~lowIsEnough)) & kTopBits) >> 7;
}

} // namespace

Int dot4(Int unsignedBytes, Int signedBytes, Int sum) {
  return emitWordOp<Dot4Op>(unsignedBytes, signedBytes, sum);
}

Int permute(Int low, Int high, std::array<int32_t, 4> bytes) {
  return {low.builder(),
          PermuteOp::create(low.builder(), low.value(), high.value(), ArrayRef(bytes))};
}

Int Divisor::reduce(Int value) const {
  return emitWordOp<ReduceOp>(value, modulus, reciprocal, /*small=*/false);
}

Int Divisor::reduceSmall(Int value) const {
  return emitWordOp<ReduceOp>(value, modulus, reciprocal, /*small=*/true);
}

Int subtractQuotient(Int value, const Divisor &divisor) {
  return value - multiplyHigh(value, divisor.reciprocal) * divisor.modulus;
}

Ints expandDotWeights(KernelBuilder &b, DotWeightsOp op) {
  Ints sums = b.wrap({op.getFirstSum(), op.getSecondSum()});
  for (auto [index, weight] : llvm::enumerate(op.getWeights())) {
    Int &sum = sums[index / op.getWords().size()];
    sum = dot4({b, op.getWords()[index % op.getWords().size()]}, b.i32(weight), sum);
  }
  return sums;
}

Int packBytes(const FourWords &words, int32_t byte) {
  Int low = permute(words[0], words[1], {byte, 4 + byte, byte, 4 + byte});
  Int high = permute(words[2], words[3], {byte, 4 + byte, byte, 4 + byte});
  return permute(low, high, {0, 1, 4, 5});
}

Int extractByte(Int word, int32_t byte) { return word >> 8 * byte & 0xFF; }

FourWords transposeBytes(const FourWords &words) {
  Int firstLow = permute(words[0], words[1], {0, 4, 1, 5});
  Int firstHigh = permute(words[0], words[1], {2, 6, 3, 7});
  Int secondLow = permute(words[2], words[3], {0, 4, 1, 5});
  Int secondHigh = permute(words[2], words[3], {2, 6, 3, 7});
  return {permute(firstLow, secondLow, {0, 1, 4, 5}), permute(firstLow, secondLow, {2, 3, 6, 7}),
          permute(firstHigh, secondHigh, {0, 1, 4, 5}),
          permute(firstHigh, secondHigh, {2, 3, 6, 7})};
}

// Each byte of a result ends in [0, modulus), so the carries between bytes cancel.

Int addResidues(Int lhs, Int rhs, Int modulus) {
  Int room = (modulus - 1) * kEachByte - rhs;
  return lhs + rhs - findBorrows(room, lhs) * modulus;
}

Int subtractResidues(Int lhs, Int rhs, Int modulus) {
  return lhs - rhs + findBorrows(lhs, rhs) * modulus;
}

} // namespace mlir::crt
