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

/// Rounds a two's-complement integer whose top word has a bit that differs from its sign.
/// `exponent` is that of the top word's lowest bit, and `isSticky` stands for any words left out.
/// It leaves in `words` and `exponent` what rounding lost, as such an integer again.
Int roundLeadingWords(Ints &words, Int &exponent, Int isSticky, Int negates, Int &isValid) {
  Int shift = countLeadingZeros(words.back() ^ signFill(words.back())) - 1;
  words = shiftLeft(words, shift);
  // Rounding to nearest is the same in two's complement, so the hardware's conversion does it.
  Int top = joinWords(words.end()[-2], words.back());
  Int hasMore = isSticky | (orAll(ArrayRef(words).drop_back(2)) != 0);
  Int bits = (top | hasMore.zext(64)).toSignedReal().bits();

  // `top` has 63 bits of magnitude, of which the last 10 are dropped.
  constexpr int64_t kDropped = 63 - kPrecision;
  Int scale = exponent - kWordBits - shift;
  constexpr int64_t kLeastScale = kLowestExponent - kDropped;
  isValid = isValid & (shift < kWordBits - 1) &
            lessUnsigned(scale - kLeastScale, kHighestExponent - 63 - kLeastScale);
  Int high = (bits >> kWordBits).zext(kWordBits) + (scale << (kPrecision - 1 - kWordBits));

  // Read as a signed fraction, the dropped bits are the remainder, unless they are a tie.
  words = shiftLeft(ArrayRef(words).drop_back(), shift.like(kWordBits - kDropped));
  exponent = scale + (kDropped - kWordBits);
  return joinWords(bits.zext(kWordBits), high ^ negates.zext(kWordBits) << (kWordBits - 1));
}

} // namespace

UsualRounding roundUsualWords(ArrayRef<Int> allWords, int64_t signedBits, Int exponent, Int negates,
                              abi::Element element) {
  // Each part takes 55 bits, with its rounding and sticky bits, after a shift of up to 30.
  size_t kept = element == abi::Element::Double ? 3 : 6;
  int64_t unused = allWords.size() * kWordBits - signedBits;
  Ints words = shiftLeft(allWords, allWords[0].like(unused));
  words.insert(words.begin(), std::max(kept + 1, words.size()) - words.size(), words[0].like(0));
  Int isSticky = orAll(ArrayRef(words).drop_back(kept)) != 0;
  words.erase(words.begin(), words.end() - kept);
  exponent = exponent + (signedBits - kWordBits);

  UsualRounding result{{}, exponent.like(1).zext(1)};
  result.limbs.push_back(roundLeadingWords(words, exponent, isSticky, negates, result.isValid));
  if (element == abi::Element::DoubleDouble) {
    result.isValid = result.isValid & (words.back() != INT32_MIN);
    result.limbs.push_back(roundLeadingWords(words, exponent, isSticky, negates, result.isValid));
  }
  return result;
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
