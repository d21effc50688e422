// Long division of one entry in place, a 32-bit word of the quotient at a time.

#include "compiler/Kernels/Kernels.h"

namespace mlir::crt {
namespace {

using Arguments = abi::RemainderArguments;

class Division {
public:
  Division(KernelBuilder &b, const Record<Arguments> &arguments, const MatrixRef &matrix, Ptr entry)
      : b(b), matrix(matrix), entry(entry), modulus(arguments.pointer(&Arguments::modulus)),
        modulusWords(arguments[&Arguments::modulusWords]), words(matrix.limbs * 2) {
    Int top = modulusWord(modulusWords - 1);
    normalization = countLeadingZeros(top);
    leadingBits = funnelLeft(top, modulusWord(modulusWords - 2), normalization).zext(64);
  }

  void run() {
    Int isNegative = word(words - 1) < 0;
    b.when(isNegative, [&] { subtractFrom(/*isModulus=*/false); });
    Int positions = words - modulusWords + 1;
    b.loop(positions, [&](Int fromTop) { reduceAt(positions - 1 - fromTop); });
    b.when(isNegative, [&] {
      subtractFrom(/*isModulus=*/true);
      reduceAt(b.i64(0)); // The modulus itself, if the remainder was zero.
    });
  }

private:
  Int loadOrZero(Int index, Int count, function_ref<Ptr()> address) {
    return b.choose(
        lessUnsigned(index, count), [&] { return Ints{b.load(address(), kWordBits)}; },
        [&] { return Ints{b.i32(0)}; })[0];
  }
  Int word(Int index) {
    return loadOrZero(index, words, [&] { return matrix.wordOf(entry, index); });
  }
  Int modulusWord(Int index) {
    return loadOrZero(index, modulusWords, [&] { return modulus + index * kWordBytes; });
  }

  /// Replaces the entry by the modulus minus it, or by its negative.
  void subtractFrom(bool isModulus) {
    b.foldOne(b.i64(0), words, b.i64(0), [&](Int index, Int carry) {
      Int minuend = isModulus ? modulusWord(index).zext(64) : b.i64(0);
      Int difference = carry + minuend - word(index).zext(64);
      b.store(difference.zext(kWordBits), matrix.wordOf(entry, index));
      return shiftRightSigned(difference, kWordBits);
    });
  }

  /// Whether the entry is at least the modulus moved up by `position` words.
  Int reaches(Int position) {
    auto differenceAt = [&](Int index) {
      Int ours = word(position + index);
      return ours.zext(64) - modulusWord(index).zext(64);
    };
    Ints found = b.repeatWhile(
        {modulusWords, differenceAt(modulusWords)},
        [](ArrayRef<Int> at) { return (at[0] > 0) & (at[1] == 0); },
        [&](ArrayRef<Int> at) { return Ints{at[0] - 1, differenceAt(at[0] - 1)}; });
    return found[1] >= 0;
  }

  /// Never too large, and short by at most 3. The quotient is below 2^32.
  Int estimateQuotient(Int position) {
    Int top = position + modulusWords;
    std::array<Int, 3> leading{word(top), word(top - 1), word(top - 2)};
    Int dividend = joinWords(funnelLeft(leading[1], leading[2], normalization),
                             funnelLeft(leading[0], leading[1], normalization));
    return max(dividend / (leadingBits + 1), 1);
  }

  void reduceAt(Int position) {
    b.repeatWhile(
        {}, [&](ArrayRef<Int>) { return reaches(position); },
        [&](ArrayRef<Int>) {
          Int quotient = estimateQuotient(position);
          b.foldOne(
              b.i64(0), min(modulusWords + 1, words - position), b.i64(0),
              [&](Int index, Int owed) {
                Int taken = owed + quotient * modulusWord(index).zext(64);
                Int before = word(position + index);
                b.store(before - taken.zext(kWordBits), matrix.wordOf(entry, position + index));
                return (taken >> kWordBits) + lessUnsigned(before, taken.zext(kWordBits)).zext(64);
              });
          return Ints{};
        });
  }

  KernelBuilder &b;
  const MatrixRef &matrix;
  Ptr entry, modulus;
  Int modulusWords, words;
  Int normalization, leadingBits;
};

} // namespace

void emitRemainder(Mapping &m, const Record<Arguments> &arguments) {
  MatrixRef value(arguments[&Arguments::value]);
  m.forEachEntry(value.rows, value.columns, [&](Int row, Int column) {
    Division(m.b, arguments, value, value.entry(row, column)).run();
  });
}

} // namespace mlir::crt
