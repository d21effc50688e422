#include "compiler/Kernels/LongSum.h"

namespace mlir::crt {
namespace {

constexpr int64_t kLowest = 2 * kLowestExponent;
/// No term starts above a sum of 2^31 products of double-doubles, which are below 2^1025.
constexpr int64_t kHighestStart = 2 * (kHighestExponent + 2) + 31;
/// A term touches three digits, and one more takes their carries.
constexpr int64_t kTermDigits = 4;
constexpr int64_t kDigits = (kHighestStart - kLowest) / kWordBits + kTermDigits;

} // namespace

LongSum::LongSum(KernelBuilder &b)
    : b(b), digits(b.allocate(kDigits * sizeof(int64_t), sizeof(int64_t))),
      first(b.allocate(kWordBytes, kWordBytes)), end(b.allocate(kWordBytes, kWordBytes)) {
  clear();
}

void LongSum::clear() {
  b.store(b.i32(0), first);
  b.store(b.i32(0), end);
}

void LongSum::cover(Int from, Int to) {
  Int oldFirst = b.load(first, 32);
  Int oldEnd = b.load(end, 32);
  b.when((from < oldFirst) | (to > oldEnd), [&] {
    Int coveredFirst = select(oldEnd == 0, from, oldFirst);
    Int coveredEnd = select(oldEnd == 0, from, oldEnd);
    auto clearDigit = [&](Int index) { b.store(b.i64(0), digit(index)); };
    b.loop(from, coveredFirst, clearDigit);
    b.loop(coveredEnd, to, clearDigit);
    b.store(min(from, coveredFirst), first);
    b.store(max(to, coveredEnd), end);
  });
}

void LongSum::add(const Dyadic &term) {
  b.when(term.magnitude != 0, [&] {
    Int position = term.exponent - kLowest;
    Int index = position / kWordBits;
    cover(index, index + kTermDigits);
    Int shifted = term.magnitude.zext(128) << (position % kWordBits).zext(128);
    for (int64_t i = 0; i < kTermDigits - 1; ++i) {
      Int part = (shifted >> i * kWordBits).zext(kWordBits).zext(64);
      Int before = b.load(digit(index + i), 64);
      b.store(before + select(term.isNegative, -part, part), digit(index + i));
    }
  });
}

void LongSum::addProduct(DoubleDouble lhs, DoubleDouble rhs, Int negates) {
  auto pick = [](DoubleDouble pair, Int isLow) {
    return decompose(select(isLow, pair.low, pair.high));
  };
  Int pairs = select((lhs.low != 0) | (rhs.low != 0), b.i32(4), 1);
  b.loop(pairs, [&](Int pair) {
    Dyadic left = pick(lhs, (pair & 1) != 0);
    Dyadic right = pick(rhs, (pair & 2) != 0);
    Int isNegative = left.isNegative ^ right.isNegative ^ negates;
    Int exponent = left.exponent + right.exponent;
    add({isNegative, left.magnitude * right.magnitude, exponent});
    add({isNegative, multiplyHigh(left.magnitude, right.magnitude), exponent + kLimbBits});
  });
}

void LongSum::addInteger(const MatrixRef &matrix, Ptr entry, Int exponent, Int negates) {
  // By magnitude, since the limbs that only extend a sign may reach past the last digit.
  auto loadLimb = [&](Int index) { return b.load(entry + index * matrix.limbStride, kLimbBits); };
  Int fill = signFill(loadLimb(matrix.limbs - 1));
  b.foldOne(b.i64(0), matrix.limbs, fill != 0, [&](Int index, Int carry) {
    Int limb = loadLimb(index);
    add({(fill != 0) ^ negates, (limb ^ fill) + carry.zext(64),
         exponent + index.zext(32) * kLimbBits});
    return carry & (limb == 0);
  });
}

void LongSum::combineTeam(Mapping &m) {
  if (m.getTeamSize() == 1)
    return;
  Int ownFirst = b.load(first, 32);
  Int ownEnd = b.load(end, 32);
  Int from = m.combineTeam(select(ownEnd == 0, kDigits, ownFirst),
                           [](Int lhs, Int rhs) { return min(lhs, rhs); });
  Int to = m.combineTeam(ownEnd, [](Int lhs, Int rhs) { return max(lhs, rhs); });
  b.when(to > 0, [&] { cover(from, to); });
  b.loop(from, to, [&](Int index) {
    b.store(m.combineTeam(b.load(digit(index), 64), [](Int lhs, Int rhs) { return lhs + rhs; }),
            digit(index));
  });
}

Int LongSum::roundOnce() {
  Int from = b.load(first, 32);
  Int to = b.load(end, 32);
  Int isNegative = b.foldOne(from, to, b.i64(0), [&](Int index, Int carry) {
    return shiftRightSigned(carry + b.load(digit(index), 64), kWordBits);
  }) < 0;

  // Walk up the magnitude's digits with a window on the last two and on whether any lower one was
  // set, and keep the window that ends in the highest set digit.
  enum { Carry, Second, Third, Sticky, TopIndex, TopFirst, TopSecond, TopThird, TopSticky, Count };
  Ints state(Count, b.i32(0));
  state[Carry] = b.i64(0);
  state = b.fold(from, to, state, [&](Int index, ArrayRef<Int> before) {
    Int raw = b.load(digit(index), 64);
    Int sum = before[Carry] + select(isNegative, -raw, raw);
    Int word = sum.zext(kWordBits);
    Ints after{shiftRightSigned(sum, kWordBits), word, before[Second],
               before[Sticky] | before[Third]};
    for (auto [window, kept] :
         llvm::zip_equal(Ints{index, word, before[Second], before[Third], before[Sticky]},
                         before.drop_front(TopIndex)))
      after.push_back(select(word != 0, window, kept));
    return after;
  });

  Int shift = countLeadingZeros(state[TopFirst]) % kWordBits;
  Int isSticky = (state[TopSticky] | state[TopThird] << shift) != 0;
  Int top =
      joinWords(funnelLeft(state[TopSecond], state[TopThird], shift) | isSticky.zext(kWordBits),
                funnelLeft(state[TopFirst], state[TopSecond], shift));
  return roundToDouble(isNegative, top,
                       state[TopIndex] * kWordBits + (kLowest + kWordBits - 1) - shift)
      .bits;
}

DoubleDouble LongSum::round(Int isPair) {
  Int high = roundOnce();
  Int low = b.choose(
      isPair,
      [&] {
        Dyadic taken = decompose(high.asReal());
        add({~taken.isNegative, taken.magnitude, taken.exponent});
        return Ints{cleanLowPart(roundOnce(), high)};
      },
      [&] { return Ints{b.i64(0)}; })[0];
  return {high.asReal(), low.asReal()};
}

} // namespace mlir::crt
