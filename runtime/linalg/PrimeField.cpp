#include "linalg/PrimeField.h"

#include "gemm/Products.h"
#include "linalg/Leaves.h"
#include "ops/Entrywise.h"

namespace crt::linalg {
namespace {

/// With this many rows to spare, even a random block of bits nearly always has full rank.
constexpr int64_t kSpareRows = 16;

/// The host's share of a factorisation grows with its square, and the number of products with its
/// inverse.
int64_t chooseLeafSize(const mpz_class &modulus) {
  return countBits(modulus) <= kLimbBits ? 64 : 16;
}

} // namespace

PrimeField::PrimeField(Call &call, const mpz_class &modulus, int64_t order)
    : Field(call, {Format::Kind::Unsigned, std::ssize(getMagnitude(modulus))},
            chooseLeafSize(modulus)),
      modulus(modulus), scratch(call, call.device), capacity(3 * ceilDiv(order, leafSize) + 1) {
  int64_t side = std::min(order, leafSize);
  slots = scratch.take({capacity * side, side}, format);
}

template <typename Body>
auto PrimeField::withRing(const Body &body) const {
  return format.limbs == 1 ? body(Words{modulus.get_ui()}) : body(LongResidues{modulus});
}

void PrimeField::convertInto(const Matrix &target, const Matrix &source) {
  reduceInto(call, target, source, modulus);
}

void PrimeField::store(const Matrix &target, const Matrix &source) {
  if (target.format == source.format)
    return transfer(call, target, source);
  Scratch own(call, call.getOwner(target));
  copy(call.act(own.getOwner()), target, own.bring(source));
}

void PrimeField::run(Request request) {
  Width width = Width::ofWorst(countBits(modulus - 1), request.k());
  request.operands[0].measured = request.operands[1].measured = &width;
  request.epilogue.modulus = getMagnitude(modulus);
  multiply(call, request);
}

Matrix PrimeField::invert(const Triangle &triangle) {
  const Matrix &matrix = triangle.matrix;
  std::tuple key{matrix.data, matrix.rowStride, matrix.rows, triangle.isUpper,
                 triangle.hasUnitDiagonal};
  if (auto found = inverses.find(key); found != inverses.end())
    return found->second;
  if (std::ssize(inverses) == capacity)
    inverses.clear();
  Matrix inverse = Matrix::interleaved(
      slots.data + inverses.size() * slots.columns * slots.rowStride, matrix.shape(), format);
  inverse.isOnGpu = slots.isOnGpu;
  withRing([&]<typename Ring>(const Ring &ring) {
    // The rows of the identity become those of the inverse of an upper triangle.
    auto orient = [&](const Matrix &view) { return triangle.isUpper ? view : view.transposed(); };
    Substitution substitution(call, ring, orient(matrix).transposed(), triangle.hasUnitDiagonal);
    writeRows(call, ring, orient(inverse), matrix.entries() / 6,
              [&](int64_t row, std::span<typename Ring::Value> x) {
                std::ranges::fill(x, 0);
                x[row] = 1;
                substitution.solve(x, row);
              });
  });
  return inverses[key] = inverse;
}

void PrimeField::solveLeaf(const Triangle &triangle, const Matrix &b) {
  if (!b.isOnGpu && b.columns <= b.rows / 2)
    return withRing([&](const auto &ring) { solveOnHost(call, ring, triangle, b); });
  Progress::Part none(call.getProgress(), 0);
  run(describeProduct(b, invert(triangle), b));
}

int64_t PrimeField::factorPanel(Lu &lu, int64_t row, Range columns) {
  return withRing([&]<typename Ring>(const Ring &ring) {
    const Matrix &a = lu.matrix;
    // If the top rows have full rank, the others only need dividing by their U.
    if (Range top{row, columns.size + kSpareRows}; row + 2 * top.size < a.rows) {
      Leaf<Ring> leaf(call, ring, a.block(top, columns));
      if (auto swaps = leaf.factor(); std::ssize(swaps.rows) == columns.size) {
        deliverPanel(lu, leaf, swaps, row, columns.first);
        solveLeaf({a.block({row, columns.size}, columns).transposed()},
                  a.block({row + top.size, a.rows - row - top.size}, columns).transposed());
        return columns.size;
      }
    }
    Leaf<Ring> leaf(call, ring, a.block({row, a.rows - row}, columns));
    return deliverPanel(lu, leaf, leaf.factor(), row, columns.first);
  });
}

void reduceInto(Call &call, const Matrix &target, const Matrix &source, const mpz_class &modulus) {
  Scratch scratch(call, call.device);
  Stream stream = call.act(call.device);
  Epilogue epilogue{.modulus = getMagnitude(modulus)};
  Matrix integers = scratch.bring(source);
  // The quickest reduction takes whole signed limbs.
  if (Format whole = Format::ofValueBits(source.format.valueBits()); whole != source.format) {
    Matrix extended = scratch.takeLimbs(source.shape(), whole);
    copy(stream, extended, integers);
    integers = extended;
  }
  int64_t dividendLimbs = countDividendLimbs(epilogue, integers.format, target.format);
  applyEpilogue(stream, {integers}, epilogue, target,
                scratch.take(target.entries() * dividendLimbs * kLimbBytes));
}

} // namespace crt::linalg
