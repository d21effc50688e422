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

  Eliminator(Mapping &m, const Record<Arguments> &arguments, int64_t limbs, Int column, Int member,
             const Lanes &lanes)
      : m(m), b(m.b), arguments(arguments), triangle(arguments[&Arguments::triangle]),
        unknowns(arguments[&Arguments::unknowns]), limbs(limbs), team(m.getTeamSize()),
        column(column), member(member), lanes(lanes) {}

  /// A team takes a band of rows at a time, so that their chains of operations overlap: a row for
  /// each member, or several for a lone one. Each entry still takes its terms in order.
  void emit() {
    int64_t band = std::max(team, kBandLimbs / limbs);
    b.loop(b.i64(0), unknowns.rows, b.i64(band), [&](Int first) {
      Ints rests;
      for (int64_t offset = 0; offset < band; offset += team)
        rests.append(loadUnknown(clampRow(first + offset + member)));
      rests = b.fold(b.i64(0), min(first, triangle.columns), rests, [&](Int k, ArrayRef<Int> some) {
        return subtractColumn(some, first, k, loadUnknown(k));
      });
      Int end = min(first + band, unknowns.rows),
          solvedEnd = max(first, min(end, triangle.columns));
      rests = b.fold(first, solvedEnd, rests,
                     [&](Int row, ArrayRef<Int> some) { return solveRow(row, some); });
      for (int64_t offset = 0; offset < band; offset += team) {
        Int row = solvedEnd / team * team + offset + member;
        b.when((row >= solvedEnd) & (row < end),
               [&] { finishRow(row, ArrayRef(rests).slice(offset / team * limbs, limbs)); });
      }
      // The next band reads what other members have stored.
      m.synchronizeTeam();
    });
  }

private:
  static constexpr int64_t kBandLimbs = 16;

  Int clampRow(Int row) const { return min(row, unknowns.rows - 1); }

  /// Takes unknown k times its column of the triangle from the member's rows from `first` on.
  Ints subtractColumn(ArrayRef<Int> rests, Int first, Int k, ArrayRef<Int> solved) const {
    Ints result;
    for (int64_t index = 0; index * limbs < std::ssize(rests); ++index)
      result.append(
          toLimbs(subtractProduct(fromLimbs(rests.slice(index * limbs, limbs)), fromLimbs(solved),
                                  loadCoefficient(clampRow(first + index * team + member), k))));
    return result;
  }

  /// The row is first among the `rests` of one member. Those of rows above it become junk.
  Ints solveRow(Int row, ArrayRef<Int> rests) const {
    Ints rest = llvm::map_to_vector(rests.take_front(limbs),
                                    [&](Int limb) { return m.shareInTeam(limb, row % team); });
    auto keep = [&] { return rest; };
    auto divideByDiagonal = [&] {
      Number diagonal = loadCoefficient(row, row);
      return b.choose(
          b.any(addMagnitudes(diagonal) != 0),
          [&] { return toLimbs(divide(fromLimbs(rest), diagonal)); }, keep);
    };
    Ints solved = b.choose(arguments.flag(&Arguments::hasUnitDiagonal), keep, divideByDiagonal);
    b.when(member == row % team, [&] { storeUnknown(row, solved); });
    if (team > 1)
      return subtractColumn(rests, row / team * team, row, solved);
    // The next row moves to the front.
    Ints next = subtractColumn(rests.drop_front(limbs), row + 1, row, solved);
    next.append(solved);
    return next;
  }

  /// One past the triangle's columns.
  void finishRow(Int row, ArrayRef<Int> rest) const {
    Number value = fromLimbs(rest);
    for (DoubleDouble &part : value)
      part = addExactly(part.high, part.low);
    storeUnknown(row, toLimbs(value));
    Ptr key = arguments[&Arguments::next].pointer(&abi::Pivots::keys);
    b.when((row == triangle.columns) & ~b.isNull(key), [&] { offerPivot(value, key); });
  }

  void storeUnknown(Int row, ArrayRef<Int> value) const {
    for (auto [index, limb] : llvm::enumerate(value))
      lanes.store(limb, unknowns.entry(row, column) + unknowns.limbStride * index,
                  unknowns.columnStride);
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
    b.when(best > b.load(key, kLimbBits), [&] { b.atomic(LLVM::AtomicBinOp::max, key, best); });
  }

  Mapping &m;
  KernelBuilder &b;
  const Record<Arguments> &arguments;
  MatrixRef triangle, unknowns;
  int64_t limbs, team;
  Int column, member;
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
  int64_t team = m.getTeamSize();
  m.descriptor.taskColumns /= team;
  m.forEachVector(m.b.i64(1), unknowns.columns * team, [&](Int, Int index, const Lanes &lanes) {
    auto emit = [&](int64_t limbs) {
      Eliminator(m, arguments, limbs, index / team, index % team, lanes).emit();
    };
    m.b.either(unknowns.limbs == 2, [&] { emit(2); }, [&] { emit(4); });
  });
}

} // namespace mlir::crt
