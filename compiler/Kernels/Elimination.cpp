// What factorisations take beside products. The arithmetic is a fixed sequence of IEEE operations
// for each entry, so it gives the same bits on every target.

#include "compiler/Kernels/DoubleDouble.h"
#include "compiler/Kernels/Kernels.h"

namespace mlir::crt {
namespace {

/// One part, or a real and an imaginary one.
using Number = SmallVector<DoubleDouble, 2>;

DoubleDouble negate(DoubleDouble value) { return {-value.high, -value.low}; }

DoubleDouble subtractProduct(DoubleDouble from, DoubleDouble lhs, DoubleDouble rhs) {
  Real product = lhs.high * rhs.high;
  Real rest = fma(lhs.low, rhs.high, fma(lhs.high, rhs.low, fma(lhs.high, rhs.high, -product)));
  DoubleDouble difference = addExactly(from.high, -product);
  return addExactly(difference.high, difference.low + (from.low - rest));
}

Number subtractProduct(const Number &from, const Number &lhs, const Number &rhs) {
  DoubleDouble real = subtractProduct(from[0], lhs[0], rhs[0]);
  if (from.size() == 1)
    return {real};
  return {subtractProduct(real, negate(lhs[1]), rhs[1]),
          subtractProduct(subtractProduct(from[1], lhs[0], rhs[1]), lhs[1], rhs[0])};
}

/// To about one double. Smith's formula squares nothing, so it overflows no sooner than it must.
Number divideRoughly(const Number &lhs, const Number &rhs) {
  Real zero = lhs[0].high.like(0);
  if (lhs.size() == 1)
    return {{lhs[0].high / rhs[0].high, zero}};
  Real a = lhs[0].high, b = lhs[1].high, c = rhs[0].high, d = rhs[1].high;
  Int isSteep = abs(c) < abs(d);
  Real large = select(isSteep, d, c), small = select(isSteep, c, d);
  Real ratio = small / large, scale = fma(small, ratio, large);
  return {{select(isSteep, fma(a, ratio, b), fma(b, ratio, a)) / scale, zero},
          {select(isSteep, fma(b, ratio, -a), fma(-a, ratio, b)) / scale, zero}};
}

Number divide(const Number &lhs, const Number &rhs) {
  Number quotient = divideRoughly(lhs, rhs);
  Number correction = divideRoughly(subtractProduct(lhs, quotient, rhs), rhs);
  for (auto [part, more] : llvm::zip_equal(quotient, correction))
    part = addExactly(part.high, more.high);
  return quotient;
}

Ints toLimbs(const Number &number) {
  Ints limbs;
  for (DoubleDouble part : number)
    limbs.append({part.high.bits(), part.low.bits()});
  return limbs;
}

Number fromLimbs(ArrayRef<Int> limbs) {
  Number number;
  for (; !limbs.empty(); limbs = limbs.drop_front(2))
    number.push_back({limbs[0].asReal(), limbs[1].asReal()});
  return number;
}

Real addMagnitudes(const Number &number) {
  return number.size() == 1 ? abs(number[0].high) : abs(number[0].high) + abs(number[1].high);
}

class Eliminator {
public:
  using Arguments = abi::EliminateArguments;

  Eliminator(const Record<Arguments> &arguments, int64_t limbs, Int column, const Lanes &lanes)
      : b(arguments.builder()), arguments(arguments), triangle(arguments[&Arguments::triangle]),
        unknowns(arguments[&Arguments::unknowns]), limbs(limbs), column(column), lanes(lanes) {}

  /// Several rows at a time, so that their loads and their chains of operations overlap. Each entry
  /// still takes its terms in order.
  void emit() {
    int64_t band = kBandLimbs / limbs;
    b.loop(b.i64(0), unknowns.rows, b.i64(band), [&](Int first) {
      Ints rests;
      for (int64_t offset = 0; offset < band; ++offset)
        rests.append(loadUnknown(clampRow(first + offset)));
      rests = b.fold(b.i64(0), min(first, triangle.columns), rests, [&](Int k, ArrayRef<Int> some) {
        return subtractColumn(some, first, k, loadUnknown(k));
      });
      b.fold(first, min(first + band, unknowns.rows), rests, [&](Int row, ArrayRef<Int> some) {
        Ints solved = finishRow(row, some.take_front(limbs));
        ArrayRef<Int> others = some.drop_front(limbs);
        Ints next = b.choose(
            row < triangle.columns, [&] { return subtractColumn(others, row + 1, row, solved); },
            [&] { return Ints(others); });
        // The next row moves to the front, and the place that this frees is not read again.
        next.append(solved);
        return next;
      });
    });
  }

private:
  static constexpr int64_t kBandLimbs = 16;

  Int clampRow(Int row) const { return min(row, unknowns.rows - 1); }

  /// Takes unknown k times its column of the triangle from the rows that start at `first`.
  Ints subtractColumn(ArrayRef<Int> rests, Int first, Int k, ArrayRef<Int> solved) const {
    Ints result;
    for (int64_t offset = 0; offset * limbs < std::ssize(rests); ++offset)
      result.append(
          toLimbs(subtractProduct(fromLimbs(rests.slice(offset * limbs, limbs)), fromLimbs(solved),
                                  loadCoefficient(clampRow(first + offset), k))));
    return result;
  }

  /// Stores an unknown that has had all its terms, and gives it.
  Ints finishRow(Int row, ArrayRef<Int> rest) const {
    auto keep = [&] { return Ints(rest); };
    auto divideByDiagonal = [&] {
      Number diagonal = loadCoefficient(row, row);
      return b.choose(
          b.any(addMagnitudes(diagonal) != 0),
          [&] { return toLimbs(divide(fromLimbs(rest), diagonal)); }, keep);
    };
    Ints value = b.choose((row < triangle.columns) & ~arguments.flag(&Arguments::hasUnitDiagonal),
                          divideByDiagonal, keep);
    for (auto [index, limb] : llvm::enumerate(value))
      lanes.store(limb, unknowns.entry(row, column) + unknowns.limbStride * index,
                  unknowns.columnStride);
    Ptr key = arguments[&Arguments::next].pointer(&abi::Pivots::keys);
    b.when((row == triangle.columns) & ~b.isNull(key), [&] { offerPivot(fromLimbs(value), key); });
    return value;
  }

  Ints loadUnknown(Int row) const {
    return lanes.load(llvm::map_to_vector(llvm::seq(limbs),
                                          [&](int64_t limb) {
                                            return unknowns.entry(row, column) +
                                                   unknowns.limbStride * limb;
                                          }),
                      unknowns.columnStride);
  }

  Number loadCoefficient(Int row, Int k) const {
    Int signBit = arguments.flag(&Arguments::conjugates).zext(64) << (kLimbBits - 1);
    return fromLimbs(llvm::map_to_vector(llvm::seq(limbs), [&](int64_t limb) {
      Int bits = b.load(triangle.entry(row, k) + triangle.limbStride * limb, kLimbBits);
      return (limb < 2 ? bits : bits ^ signBit).spread(lanes.size);
    }));
  }

  void offerPivot(const Number &value, Ptr key) const {
    Int mask = arguments[&Arguments::next][&abi::Pivots::rowMask];
    // Positive doubles are ordered as their bits. The smallest must still outrank a zero.
    Int magnitude = addMagnitudes(value).bits() & INT64_MAX;
    Int rank = select(magnitude == 0, 0, max(magnitude & ~mask, mask + 1));
    Int name = arguments[&Arguments::firstName] + column + b.iota(lanes.size);
    Int best = reduceLanes(vector::CombiningKind::MAXSI,
                           select(lanes.getMask(), rank | (~name & mask), 0));
    b.atomic(LLVM::AtomicBinOp::max, key, best);
  }

  KernelBuilder &b;
  const Record<Arguments> &arguments;
  MatrixRef triangle, unknowns;
  int64_t limbs;
  Int column;
  const Lanes &lanes;
};

} // namespace

void emitSwapRows(Mapping &m, const Record<abi::SwapRowsArguments> &arguments) {
  using Arguments = abi::SwapRowsArguments;
  KernelBuilder &b = m.b;
  MatrixRef matrix(arguments[&Arguments::matrix]);
  Record<abi::Pivots> pivots = arguments[&Arguments::pivots];
  m.forEachEntry(b.i64(1), matrix.columns * matrix.limbs, [&](Int, Int index) {
    Int column = index / matrix.limbs;
    Ptr top = matrix.entry(b.i64(0), column) + (index - column * matrix.limbs) * matrix.limbStride;
    b.loop(arguments[&Arguments::count], [&](Int step) {
      Int key = b.loadConstant(pivots.pointer(&abi::Pivots::keys) + step * kLimbBytes, kLimbBits);
      Ptr own = top + (arguments[&Arguments::first] + step) * matrix.rowStride;
      Ptr other = top + (~key & pivots[&abi::Pivots::rowMask]) * matrix.rowStride;
      Int leaving = b.load(own, kLimbBits);
      b.store(b.load(other, kLimbBits), own);
      b.store(leaving, other);
    });
  });
}

void emitEliminate(Mapping &m, const Record<abi::EliminateArguments> &arguments) {
  MatrixRef unknowns(arguments[&abi::EliminateArguments::unknowns]);
  m.forEachVector(m.b.i64(1), unknowns.columns, [&](Int, Int column, const Lanes &lanes) {
    m.b.either(
        unknowns.limbs == 2, [&] { Eliminator(arguments, 2, column, lanes).emit(); },
        [&] { Eliminator(arguments, 4, column, lanes).emit(); });
  });
}

} // namespace mlir::crt
