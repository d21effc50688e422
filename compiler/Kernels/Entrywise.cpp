// Kernels that take each entry on its own, limb by limb, at any width.

#include "compiler/Kernels/FloatEntry.h"
#include "compiler/Kernels/Kernels.h"

namespace mlir::crt {
namespace {

constexpr int64_t kBatchLimbs = 4;

/// An entry as an endless run of limbs, complemented if it is to be subtracted.
class Addend {
public:
  Addend(KernelBuilder &b, const MatrixRef &matrix, Int row, Int column, Int negates)
      : b(b), matrix(matrix), entry(matrix.entry(row, column)), mask(negates.sext(kLimbBits)) {
    top = b.choose(
        matrix.limbs > 0, [&] { return Ints{matrix.loadLimb(entry, matrix.limbs - 1)}; },
        [&] { return Ints{b.i64(0)}; })[0];
  }

  /// Some limbs from one on, whose loads overlap.
  Ints load(Int first, int64_t count) const {
    // Only limbs of 64 bits have others above them.
    auto loadLower = [&] {
      return llvm::map_to_vector(llvm::seq(count), [&](int64_t i) {
        return b.load(entry + minUnsigned(first + i, matrix.limbs - 1) * matrix.limbStride,
                      kLimbBits);
      });
    };
    Ints limbs = b.choose(matrix.limbs > 1, loadLower, [&] { return Ints(count, top); });
    for (auto [i, limb] : llvm::enumerate(limbs))
      limb = mask ^ select(first + i < 0, 0,
                           select(first + i < matrix.limbs, limb, matrix.fillAbove(top)));
    return limbs;
  }

private:
  KernelBuilder &b;
  const MatrixRef &matrix;
  Ptr entry;
  Int mask, top;
};

} // namespace

void emitAdd(Mapping &m, const Record<abi::AddArguments> &arguments) {
  using Arguments = abi::AddArguments;
  KernelBuilder &b = m.b;
  MatrixRef lhsMatrix(arguments[&Arguments::lhs]);
  MatrixRef rhsMatrix(arguments[&Arguments::rhs]);
  MatrixRef result(arguments[&Arguments::result]);
  Int shift = arguments[&Arguments::shiftLimbs];
  Int negatesLhs = arguments.flag(&Arguments::negatesLhs);
  Int negatesRhs = arguments.flag(&Arguments::negatesRhs);
  Ptr status = arguments.pointer(&Arguments::status);

  m.forEachEntry(result.rows, result.columns, [&](Int row, Int column) {
    Addend lhs(b, lhsMatrix, row, column, negatesLhs);
    Addend rhs(b, rhsMatrix, row, column, negatesRhs);
    auto addLimbs = [&](Int first, int64_t count, Int &carry) {
      Ints limbs = lhs.load(first - shift, count);
      for (auto [limb, right] : llvm::zip_equal(limbs, rhs.load(first, count))) {
        Int sum = limb.zext(128) + right.zext(128) + carry.zext(128);
        limb = sum.zext(kLimbBits);
        carry = (sum >> kLimbBits).zext(kLimbBits);
      }
      return limbs;
    };
    // The state is the carry, the bits that storing lost, and the last limb stored.
    Ints state{negatesLhs.zext(kLimbBits) + negatesRhs.zext(kLimbBits), b.i64(0), b.i64(0)};
    Int batched = result.limbs / kBatchLimbs * kBatchLimbs;
    state =
        b.fold(b.i64(0), batched, b.i64(kBatchLimbs), state, [&](Int first, ArrayRef<Int> before) {
          Int carry = before[0];
          Ints limbs = addLimbs(first, kBatchLimbs, carry);
          for (auto [i, limb] : llvm::enumerate(limbs))
            b.store(limb, result.entry(row, column) + (first + i) * result.limbStride);
          return Ints{carry, before[1], limbs.back()};
        });
    state = b.fold(batched, result.limbs, state, [&](Int index, ArrayRef<Int> before) {
      Int carry = before[0], limb = addLimbs(index, 1, carry)[0];
      Int stored = result.storeLimb(limb, result.entry(row, column), index);
      return Ints{carry, before[1] | (limb ^ stored), stored};
    });

    b.when(~b.isNull(status), [&] {
      Int end = max(max(lhsMatrix.limbs + shift, rhsMatrix.limbs), result.limbs) + 1;
      Ints rest =
          b.fold(result.limbs, end, {state[0], state[1]}, [&](Int index, ArrayRef<Int> before) {
            Int carry = before[0], limb = addLimbs(index, 1, carry)[0];
            return Ints{carry, before[1] | (limb ^ result.fillAbove(state[2]))};
          });
      b.when(rest[1] != 0,
             [&] { Record<abi::Status>(b, status).store(&abi::Status::resultTooWide, b.i32(1)); });
    });
  });
}

void emitWrap(Mapping &m, const Record<abi::WrapArguments> &arguments) {
  using Arguments = abi::WrapArguments;
  KernelBuilder &b = m.b;
  MatrixRef source(arguments[&Arguments::source]);
  MatrixRef result(arguments[&Arguments::result]);
  Int spareBits = result.limbs * kLimbBits - arguments[&Arguments::width];

  m.forEachEntry(result.rows, result.columns, [&](Int row, Int column) {
    Addend entry(b, source, row, column, /*negates=*/b.boolean(false));
    b.loop(result.limbs, [&](Int index) {
      Int shift = select(index == result.limbs - 1, spareBits, 0);
      Int raised = entry.load(index, 1)[0] << shift;
      b.store(select(result.isSigned, shiftRightSigned(raised, shift), raised >> shift),
              result.entry(row, column) + index * result.limbStride);
    });
  });
}

void emitMirror(Mapping &m, const Record<abi::MirrorArguments> &arguments) {
  MatrixRef matrix(arguments[&abi::MirrorArguments::matrix]);
  m.forEachEntry(matrix.rows, matrix.columns * matrix.limbs, [&](Int row, Int index) {
    m.b.when(index >= (row + 1) * matrix.limbs, [&] {
      Int column = index / matrix.limbs;
      Int limbOffset = (index - column * matrix.limbs) * matrix.limbStride;
      Int limb = m.b.load(matrix.entry(column, row) + limbOffset, kLimbBits);
      Int negates = arguments.flag(&abi::MirrorArguments::negates);
      // A negation carries only through the zeros below.
      Int below = m.b.foldOne(
          m.b.i64(0), select(negates, index - column * matrix.limbs, 0), m.b.i64(0),
          [&](Int lower, Int seen) {
            return seen |
                   m.b.load(matrix.entry(column, row) + lower * matrix.limbStride, kLimbBits);
          });
      m.b.store(select(negates, select(below == 0, -limb, ~limb), limb),
                matrix.entry(row, column) + limbOffset);
    });
  });
}

void emitQuantize(Mapping &m, const Record<abi::QuantizeArguments> &arguments) {
  using Arguments = abi::QuantizeArguments;
  KernelBuilder &b = m.b;
  MatrixRef source(arguments[&Arguments::source]);
  MatrixRef result(arguments[&Arguments::result]);

  m.forEachEntry(source.rows, source.columns, [&](Int row, Int column) {
    FloatEntry entry(b, source, source.entry(row, column), m.descriptor.element);
    Record<abi::Scale> scale(b, locateItem(arguments[&Arguments::scales]), row);
    Int exponent = scale[&abi::Scale::exponent].sext(32);
    b.foldOne(b.i64(0), result.limbs, b.i64(0), [&](Int index, Int carry) {
      b.store(entry.quantizeLimb(exponent, index, carry),
              result.entry(row, column) + index * result.limbStride);
      return carry;
    });
  });
}

} // namespace mlir::crt
