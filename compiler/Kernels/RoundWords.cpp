#include "compiler/Kernels/RoundWords.h"

#include <bit>

namespace mlir::crt {
namespace {

Ints negateIf(Int condition, ArrayRef<Int> words) {
  Int mask = condition.sext(kWordBits);
  Int carry = condition;
  return llvm::map_to_vector(words, [&](Int word) {
    Int result = (word ^ mask) + carry.zext(kWordBits);
    carry = carry & (word == 0);
    return result;
  });
}

Int orAll(ArrayRef<Int> words) {
  Int any = words.front();
  for (Int word : words.drop_front())
    any = any | word;
  return any;
}

Ints shiftLeft(ArrayRef<Int> words, Int shift) {
  Ints shifted{words.front() << shift};
  for (size_t i = 1; i < words.size(); ++i)
    shifted.push_back(funnelLeft(words[i], words[i - 1], shift));
  return shifted;
}

/// Shifts the highest set bit to the top, and returns by how much.
Int normalize(Ints &words) {
  Int shift = words.front().like(0);
  for (size_t step = std::bit_floor(words.size() - 1); step > 0; step /= 2) {
    Int isClear = orAll(ArrayRef(words).take_back(step)) == 0;
    for (size_t i = words.size(); i-- > 0;)
      words[i] = select(isClear, i < step ? shift.like(0) : words[i - step], words[i]);
    shift = select(isClear, shift + step * kWordBits, shift);
  }
  Int bits = countLeadingZeros(words.back()) % kWordBits;
  words = shiftLeft(words, bits);
  return shift + bits;
}

} // namespace

RoundedWords::Part RoundedWords::roundMagnitude(Int isNegative, Ints words, Int exponent) {
  while (words.size() < 3)
    words.push_back(words.front().like(0));
  Int topExponent = exponent + (words.size() * kWordBits - 1) - normalize(words);
  Int isSticky = orAll(ArrayRef(words).drop_back(2)) != 0;
  Int top = joinWords(words.end()[-2] | isSticky.zext(kWordBits), words.back());
  return {roundToDouble(isNegative, top, topExponent), topExponent - (kPrecision - 1),
          shiftLeft(ArrayRef(words).drop_back(), words.front().like(kPrecision - kWordBits))};
}

RoundedWords::RoundedWords(ArrayRef<Int> words, Int exponent, Int negates, abi::Element element) {
  Int isNegative = (words.back() < 0) ^ negates;
  parts.push_back(roundMagnitude(isNegative, negateIf(words.back() < 0, words), exponent));
  if (element == abi::Element::Double)
    return;
  // Under a subnormal high part this remainder is not the true one, but both round to zero.
  Part high = parts.front();
  parts.push_back(roundMagnitude(isNegative ^ high.rounded.isAwayFromZero,
                                 negateIf(high.rounded.isAwayFromZero, high.remainder),
                                 high.unitExponent - high.remainder.size() * kWordBits));
}

Ints RoundedWords::getLimbs() const {
  Ints limbs{parts.front().rounded.bits};
  if (parts.size() == 2)
    limbs.push_back(cleanLowPart(parts.back().rounded.bits, limbs.front()));
  return limbs;
}

Int RoundedWords::isStableWithin(Int errorExponent) const {
  Ints stable = llvm::map_to_vector(parts, [&](const Part &part) {
    // An error of an eighth of a unit cannot reach the finer ties under a power of two.
    Int margin = part.unitExponent - errorExponent;
    Int error = margin.like(1) << (kWordBits - clamp(margin, 3, kWordBits));
    Int fromTie = part.remainder.back() ^ INT32_MIN;
    Int distance = fromTie ^ signFill(fromTie);
    return part.rounded.isFullPrecision & (margin >= 3) & (distance > error);
  });
  return stable.front() & stable.back();
}

} // namespace mlir::crt
