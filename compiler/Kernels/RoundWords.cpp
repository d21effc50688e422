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

/// The 32 bits from `first` on, which may lie below the words. Those above them are arbitrary.
Int extractWord(ArrayRef<Int> words, int64_t first) {
  auto wordAt = [&](int64_t index) {
    return index < 0 ? words[0].like(0) : words[std::min<size_t>(index, words.size() - 1)];
  };
  int64_t index = llvm::divideCeilSigned(first, kWordBits);
  return funnelLeft(wordAt(index), wordAt(index - 1), words[0].like(index * kWordBits - first));
}

/// Whether any bit below `end` is set.
Int hasBitsBelow(ArrayRef<Int> words, int64_t end) {
  Int any = words[0].like(0);
  for (int64_t first = 0; first < end; first += kWordBits)
    any = any | (words[first / kWordBits] &
                 ((int64_t{1} << std::min<int64_t>(kWordBits, end - first)) - 1));
  return any != 0;
}

} // namespace

// The integer's top bits are cut into pieces that doubles hold exactly. With the lower of two
// pieces rounded to odd, their floating-point sum is the whole integer, correctly rounded, provided
// that two more bits than the sum keeps lie above the odd one.
UsualRounding roundUsualWords(ArrayRef<Int> words, int64_t signedBits, Int exponent, Int negates,
                              abi::Element element) {
  int64_t parts = abi::countParts(element);
  int64_t lowest = signedBits - (parts + 1) * kFractionBits;
  auto getPiece = [&](int64_t index, Int isOdd) {
    int64_t first = lowest + index * kFractionBits;
    // A piece becomes the fraction of an anchor. A signed one is offset by half its range.
    double anchor = std::ldexp(index == parts ? 1.5 : 1, (index + 1) * kFractionBits);
    Int high = extractWord(words, first + kWordBits) & ((1 << (kFractionBits - kWordBits)) - 1);
    return joinWords(extractWord(words, first) | isOdd.zext(kWordBits),
                     high ^ (std::bit_cast<int64_t>(anchor) >> kWordBits))
               .asReal() -
           anchor;
  };

  exponent = exponent + lowest;
  Real scale = powerOfTwo(exponent, negates);
  Int never = exponent.like(0).zext(1);
  Real rest = getPiece(parts, never);
  Real part;
  Ints limbs;
  for (int64_t index = parts - 1; index >= 0; --index) {
    part = rest + getPiece(index, hasBitsBelow(words, lowest + index * kFractionBits));
    rest = (rest - part) + getPiece(index, never);
    limbs.push_back((part * scale).bits());
  }
  // A low part this large implies that the high part was large enough too.
  Int isPrecise = abs(part) > std::ldexp(1, kPrecision + 2);
  int64_t highest = kHighestExponent - (parts + 1) * kFractionBits;
  return {limbs, isPrecise & lessUnsigned(exponent - kLowestNormalExponent,
                                          highest - kLowestNormalExponent)};
}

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
