#include "linalg/FloatField.h"

#include "gemm/AnyProduct.h"
#include "gemm/Products.h"
#include "linalg/Leaves.h"
#include "linalg/Recursion.h"

#include <bit>

namespace crt::linalg {
namespace {

bool hasKernels(const Format &format) { return format.element() == abi::Element::DoubleDouble; }

int64_t chooseLeafSize(const Format &format) {
  // It is the same on every device, since it decides which sums are rounded.
  return hasKernels(format) ? 32 : 8;
}

/// The square root of a positive double-double, by one step of Newton's method.
std::array<double, 2> findRoot(double high, double low) {
  double root = std::sqrt(high), step = (std::fma(-root, root, high) + low) / (2 * root);
  double sum = root + step;
  return {sum, step - (sum - root)};
}

} // namespace

FloatField::FloatField(Call &call, Format format)
    : Field(call, format, chooseLeafSize(format)), ring(format) {}

void FloatField::store(const Matrix &target, const Matrix &source) {
  Progress::Part none(call.getProgress(), 0);
  convert(call, target, source);
}

void FloatField::convertInto(const Matrix &target, const Matrix &source) {
  store(target, source);
  if (!hasKernels(format) || source.format != format)
    return;
  // The kernels need each pair's low double to be below the last bit of its high one, which a
  // caller's need not be. A warp runs down a column of unknowns, and a core's lanes along a row.
  Matrix entries = target.block({0, 1}, {0, target.entries()});
  eliminate({target.block({0, 1}, {0, 0})}, target.isOnGpu ? target.transposed() : entries);
}

void FloatField::run(Request request) {
  request.boundsUpdate = true;
  multiply(call, request);
}

void FloatField::eliminate(const Triangle &lower, const Matrix &unknowns, abi::Pivots next,
                           int64_t firstName) {
  const Matrix &triangle = lower.matrix;
  Stream stream = call.act(call.getOwner(unknowns));
  stream.launchOnVectors(
      stream.find(abi::Kind::Eliminate),
      abi::EliminateArguments{triangle.withPartsAsLimbs(), unknowns.withPartsAsLimbs(),
                              lower.hasUnitDiagonal, triangle.isConjugate, next, firstName},
      {1, unknowns.columns}, 8 * unknowns.rows * (triangle.columns + 1) * format.parts());
}

void FloatField::solveLeaf(const Triangle &triangle, const Matrix &b) {
  if (!hasKernels(format))
    return solveOnHost(call, ring, triangle, b);
  auto [lower, unknowns] = makeLower(triangle, b);
  eliminate({lower, /*isUpper=*/false, triangle.hasUnitDiagonal}, unknowns);
}

int64_t FloatField::factorPanel(Lu &lu, int64_t row, Range columns) {
  const Matrix &a = lu.matrix;
  if (!hasKernels(format)) {
    Leaf<Floats> leaf(call, ring, a.block({row, a.rows - row}, columns));
    return deliverPanel(lu, leaf, leaf.factor(), row, columns.first);
  }

  // The pivots never leave the device until the panel is done.
  int64_t steps = std::min(columns.size, a.rows - row);
  std::vector<int64_t> keys(steps + 1);
  Scratch scratch(call, call.device);
  abi::Address first = scratch.take(std::span(keys).size_bytes());
  call.device.clear(first, std::span(keys).size_bytes());
  auto rowMask = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(a.rows)) - 1);
  auto getKey = [&](int64_t step) { return abi::Pivots{first + step * kLimbBytes, rowMask}; };
  auto getRowsFrom = [&](int64_t top, Range some) {
    return a.block({top, a.rows - top}, some).transposed();
  };

  eliminate({a.block({0, 1}, {0, 0})}, getRowsFrom(row, {columns.first, 1}), getKey(0), row);
  for (int64_t step = 0; step < steps; ++step) {
    Range rest{columns.first + step, columns.size - step};
    swapRows(call, a, row + step, 1, getKey(step));
    eliminate({a.block({row + step, 1}, rest).transposed()}, getRowsFrom(row + step + 1, rest),
              getKey(step + 1), row + step + 1);
  }
  call.device.read(keys.data(), first, steps * kLimbBytes);
  for (int64_t step = 0; step < steps; ++step)
    lu.rowSwaps[row + step] = ~keys[step] & rowMask;
  return steps;
}

int64_t FloatField::factorCholesky(const Matrix &matrix) {
  expect(countFactorWork(matrix.shape()));
  return linalg::factorCholesky(*this, matrix, [&](const Matrix &block) {
    return hasKernels(format) ? factorDefinitePairs(block) : factorDefiniteInRing(block);
  });
}

int64_t FloatField::factorDefinitePairs(const Matrix &block) {
  Scratch scratch(call, call.host);
  // Like all the field's matrices, it has the entries of a row side by side.
  Matrix lower = scratch.bring(block);
  for (int64_t row = 0; row < lower.rows; ++row) {
    // The triangle's last row is the unknowns themselves, so the last of them is the pivot's
    // square.
    Range top{0, row + 1};
    eliminate({lower.block(top, {0, row}).conjugated()}, lower.block({row, 1}, top).transposed());
    Matrix rest = lower.block({row, 1}, {row, lower.columns - row});
    std::span doubles(reinterpret_cast<double *>(rest.data), rest.denseBytes() / sizeof(double));
    if (doubles[0] <= 0 || std::isnan(doubles[0]))
      return row + 1;
    std::ranges::fill(std::ranges::copy(findRoot(doubles[0], doubles[1]), doubles.begin()).out,
                      doubles.end(), 0);
  }
  if (block.isOnGpu)
    transfer(call, block, lower);
  return 0;
}

int64_t FloatField::factorDefiniteInRing(const Matrix &block) {
  Leaf<Floats> lower(call, ring, block, 1);
  std::vector<Floats::Value> conjugates(block.rows, ring.make());
  for (int64_t column = 0; column < block.rows; ++column) {
    for (int64_t k = 0; k < column; ++k)
      if (auto &imaginary = (conjugates[k] = lower(column, k)).imaginary)
        *imaginary = -*imaginary;
    for (int64_t row = column; row < block.rows; ++row)
      ring.subtractDot(lower(row, column), &lower(row, 0), conjugates.data(), column);
    Floats::Value &pivot = lower(column, column);
    if (pivot.real <= 0)
      return column + 1;
    pivot.real = sqrt(pivot.real);
    if (pivot.imaginary)
      *pivot.imaginary = 0;
    for (int64_t row = column + 1; row < block.rows; ++row)
      ring.divide(lower(row, column), pivot);
  }
  lower.store(block);
  return 0;
}

int64_t FloatField::findZeroPivot(const Matrix &matrix) {
  Scratch scratch(call, call.host);
  Matrix diagonal = scratch.bring(matrix.diagonal());
  int64_t index = 0;
  while (index < diagonal.rows &&
         !std::ranges::all_of(readExact(diagonal, index, 0), &Exact::isZero))
    ++index;
  return index;
}

} // namespace crt::linalg
