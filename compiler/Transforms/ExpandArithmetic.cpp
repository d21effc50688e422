// Reduction and the CRT lift, written once for scalars and vectors of every target.

#include "compiler/Builder/Words.h"
#include "compiler/Passes.h"

namespace mlir::crt {

#define GEN_PASS_DEF_EXPANDARITHMETICPASS
#include "compiler/Passes.h.inc"

namespace {

Ints expandReduce(KernelBuilder &b, ReduceOp op) {
  Int modulus(b, op.getModulus());
  // The reciprocal is rounded up, so the quotient is right or, for a large value, one too many.
  Int remainder = subtractQuotient({b, op.getValue()}, {modulus, {b, op.getReciprocal()}});
  return {minUnsigned(remainder, remainder + modulus)};
}

/// The constants of the direct sum x = sum of r_i W_i - q Q, cut into signed bytes for `dot4`.
/// W_i is 1 modulo modulus i and 0 modulo the others, and q is sum of r_i W_i / Q, rounded.
class LiftConstants {
public:
  /// With 24 bits, 54 residues put the quotient off by under 2^-11, inside the basis's headroom.
  static constexpr int64_t kFractionBytes = 3;

  explicit LiftConstants(BasisAttr basis)
      : groups(llvm::divideCeil(basis.size(), 4)), words(LiftOp::getWordCount(basis)),
        bytes(llvm::divideCeil(basis.getCapacity().getSignedBits(), 8)),
        fractions((kFractionBytes + 1) * groups), table(words * getRowSize()) {
    APInt product = basis.getProduct().zextOrTrunc((words + 1) * kWordBits);
    for (auto [index, modulus] : llvm::enumerate(basis.getModuli()))
      addWeight(index, modulus, product.udiv(modulus));
    for (auto [half, digit] :
         llvm::enumerate(toSignedDigits(-product, 16, llvm::divideCeil(bytes, 2))))
      table[half / 2 * getRowSize() + 4 * groups + half % 2] = digit;
  }

  /// A row for each word: each group's weights for each of its bytes, then two halves of -Q.
  int64_t getRowSize() const { return 4 * groups + 2; }

  int64_t groups, words;
  int64_t bytes; ///< Of the integer. Higher ones are left out of the sum.
  SmallVector<int32_t> fractions, table;

private:
  static SmallVector<int32_t> toSignedDigits(APInt value, unsigned bits, int64_t count) {
    SmallVector<int32_t> digits;
    for (int64_t i = 0; i < count; ++i) {
      APInt digit = value.trunc(bits).sext(value.getBitWidth());
      digits.push_back(digit.getSExtValue());
      value = (value - digit).ashr(bits);
    }
    return digits;
  }

  void addWeight(int64_t index, int64_t modulus, const APInt &others) {
    int64_t inverse = 1;
    for (int64_t rest = others.urem(modulus); inverse * rest % modulus != 1;)
      ++inverse;
    // Three signed bytes reach a little under one half upwards, and a little over it downwards.
    constexpr int64_t kOne = int64_t{1} << 8 * kFractionBytes;
    int64_t fraction = llvm::divideNearest(inverse * kOne, modulus);
    APInt weight = others * inverse;
    if (fraction > INT8_MAX * (kOne / 255)) {
      fraction -= kOne;
      weight -= others * modulus;
    }

    auto place = [&](int32_t &word, int32_t digit) {
      word |= static_cast<uint32_t>(digit & 0xFF) << 8 * (index % 4);
    };
    for (auto [byte, digit] :
         llvm::enumerate(toSignedDigits(APInt(64, fraction), 8, kFractionBytes)))
      place(fractions[byte * groups + index / 4], digit);
    for (auto [byte, digit] : llvm::enumerate(toSignedDigits(weight, 8, bytes)))
      place(table[byte / 4 * getRowSize() + byte % 4 * groups + index / 4], digit);
  }
};

class Lift {
public:
  using Pair = std::array<Int, 2>;

  Lift(KernelBuilder &b, LiftOp op)
      : b(b), constants(op.getBasis()), residues(b.wrap(op.getResidues())),
        zero(residues[0].like(0)) {
    ArrayRef<int32_t> fractions = constants.fractions;
    Pair low = sumColumns(zero, fractions.take_front(2 * constants.groups));
    Pair high = sumColumns(zero.like(128), fractions.take_back(2 * constants.groups));
    quotient =
        shiftRightSigned(shiftRightSigned(shiftRightSigned(low[0], 8) + low[1], 8) + high[0], 8);
  }

  Ints emitUnrolled() {
    Ints words;
    Int carry = zero;
    for (int64_t word = 0; word < constants.words; ++word) {
      auto row =
          ArrayRef(constants.table).slice(word * constants.getRowSize(), constants.getRowSize());
      words.push_back(emitWord(carry, [&](int64_t half) -> Pair {
        if (4 * word + 2 * half >= constants.bytes)
          return {zero, zero};
        return sumColumns(quotient * row[4 * constants.groups + half],
                          row.slice(2 * half * constants.groups, 2 * constants.groups));
      }));
    }
    return extendSign(words);
  }

  Ints emitLoop() {
    Ptr table = b.constantTable(constants.table);
    // The state is the carry, then a queue of words: registers cannot be indexed.
    Ints state(1 + constants.words, zero);
    state = b.fold(b.i64(0), b.i64(constants.words), state, [&](Int word, ArrayRef<Int> before) {
      Ptr row = table + word * (constants.getRowSize() * sizeof(int32_t));
      Int carry = before.front();
      auto loadWeight = [&](int64_t index) {
        return b.loadConstant(row + index * sizeof(int32_t), kWordBits);
      };
      Int next = emitWord(carry, [&](int64_t half) {
        Pair sums{quotient * loadWeight(4 * constants.groups + half), zero};
        for (auto [column, sum] : llvm::enumerate(sums))
          for (auto [group, packed] : llvm::enumerate(residues))
            sum = dot4(packed, loadWeight((2 * half + column) * constants.groups + group), sum);
        return sums;
      });
      Ints after{carry};
      llvm::append_range(after, before.drop_front(2));
      after.push_back(next);
      return after;
    });
    return extendSign(Ints(llvm::drop_begin(state)));
  }

private:
  /// Two adjacent byte columns. Each is below 2^21 in magnitude, plus what the first starts from.
  Pair sumColumns(Int start, ArrayRef<int32_t> weights) {
    auto sums = DotWeightsOp::create(b, start.value(), zero.value(), unwrap(residues), weights);
    return {Int(b, sums.getFirst()), Int(b, sums.getSecond())};
  }

  /// The columns do not wait for each other's carries, so their dot products can overlap.
  Int emitWord(Int &carry, function_ref<Pair(int64_t half)> sumHalf) {
    Pair halves;
    for (auto [half, sum] : llvm::enumerate(halves)) {
      Pair columns = sumHalf(half);
      sum = columns[0] + (columns[1] << 8) + carry;
      carry = shiftRightSigned(sum, 16);
    }
    return permute(halves[0], halves[1], {0, 1, 4, 5});
  }

  Ints extendSign(Ints words) const {
    int64_t unused = constants.words * kWordBits - 8 * constants.bytes;
    words.back() = shiftRightSigned(words.back() << unused, unused);
    return words;
  }

  KernelBuilder &b;
  LiftConstants constants;
  Ints residues;
  Int zero, quotient;
};

Ints expandLift(KernelBuilder &b, LiftOp op) {
  Lift lift(b, op);
  return op.getUnrolled() ? lift.emitUnrolled() : lift.emitLoop();
}

struct ExpandArithmeticPass : impl::ExpandArithmeticPassBase<ExpandArithmeticPass> {
  void runOnOperation() override {
    replaceEach<ReduceOp>(getOperation(), expandReduce, [](ReduceOp op) { return !op.getSmall(); });
    replaceEach<LiftOp>(getOperation(), expandLift);
  }
};

} // namespace
} // namespace mlir::crt
