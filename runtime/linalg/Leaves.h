// Small blocks on the host, for any of the rings. Each entry takes all its terms in one dot
// product.
#ifndef CRTGEMM_RUNTIME_LINALG_LEAVES_H
#define CRTGEMM_RUNTIME_LINALG_LEAVES_H

#include "linalg/Field.h"
#include "linalg/Rings.h"

namespace crt::linalg {

/// Stores each row of a matrix in any memory, after `fill(row, values)` has made it in that many
/// terms. Threads reuse their values, which are slow to allocate.
template <typename Ring, typename Fill>
void writeRows(Call &call, const Ring &ring, const Matrix &target, int64_t terms,
               const Fill &fill) {
  Scratch scratch(call, call.host);
  Matrix onHost = target.isOnGpu ? scratch.take(target.shape(), target.format) : target;
  typename Ring::Writer writer(call, onHost);
  call.host.threads.forRanges(target.rows, (terms + target.columns) * ring.getTermNanoseconds(),
                              [&](int64_t first, int64_t end) {
                                std::vector values(target.columns, ring.make());
                                for (int64_t row = first; row < end; ++row) {
                                  fill(row, values);
                                  for (int64_t column = 0; column < target.columns; ++column)
                                    writer.set(row, column, values[column]);
                                }
                              });
  writer.finish();
  if (target.isOnGpu)
    transfer(call, target, onHost);
}

/// A copy of a matrix from any memory.
template <typename Ring>
class Leaf : public Table<typename Ring::Value> {
public:
  using Value = typename Ring::Value;
  using Table<Value>::rows, Table<Value>::columns;

  /// Of zeros.
  Leaf(Call &call, const Ring &ring, Shape shape) : call(call), ring(ring) {
    rows = shape.rows;
    columns = shape.columns;
    this->entries.assign(rows * columns, ring.make());
  }

  /// With `under`, only the entries with column < row + under are read.
  Leaf(Call &call, const Ring &ring, const Matrix &source, int64_t under = INT32_MAX)
      : Leaf(call, ring, source.shape()) {
    Scratch scratch(call, call.host);
    Matrix onHost = scratch.bring(source);
    forEachRow(0, columns, [&](int64_t row) {
      for (int64_t column = 0; column < std::min(columns, row + under); ++column)
        ring.read(onHost, row, column, at(row, column));
    });
  }

  void store(const Matrix &target) const {
    writeRows(call, ring, target, 0, [&](int64_t row, std::span<Value> values) {
      std::copy_n(this->entries.begin() + row * columns, columns, values.begin());
    });
  }

  struct Swaps {
    /// One of each for each pivot.
    std::vector<int64_t> rows, columns;
  };

  /// As Field::factorPanel. In floating point even a zero is a pivot.
  Swaps factor() {
    Swaps swaps;
    std::vector<Value> upper(columns, ring.make());
    for (int64_t column = 0; column < columns; ++column) {
      int64_t rank = std::ssize(swaps.rows);
      for (int64_t row = 0; row < rank; ++row) {
        ring.subtractDot(at(row, column), &at(row, 0), upper.data(), row);
        upper[row] = at(row, column);
      }
      forEachRow(rank, rank, [&](int64_t row) {
        ring.subtractDot(at(row, column), &at(row, 0), upper.data(), rank);
      });
      int64_t pivot = findPivot(rank, column);
      if (pivot == rows)
        continue;
      swaps.rows.push_back(pivot);
      swaps.columns.push_back(column);
      this->swapRows(rank, pivot);
      for (int64_t row = 0; row < rows && column != rank; ++row)
        std::swap(at(row, rank), at(row, column));
      if (ring.isZero(at(rank, rank)))
        continue;
      Value divisor = ring.prepareDivisor(at(rank, rank));
      forEachRow(rank + 1, 2, [&](int64_t row) { ring.divide(at(row, rank), divisor); });
    }
    return swaps;
  }

private:
  Value &at(int64_t row, int64_t column) { return (*this)(row, column); }

  template <typename Body>
  void forEachRow(int64_t first, int64_t terms, const Body &body) {
    call.host.threads.forEach(rows - first, (terms + 2) * ring.getTermNanoseconds(),
                              [&](int64_t index) { body(first + index); });
  }

  /// `rows` if there is none.
  int64_t findPivot(int64_t first, int64_t column) {
    int64_t pivot = first;
    if constexpr (Ring::kIsExact) {
      while (pivot < rows && ring.isZero(at(pivot, column)))
        ++pivot;
    } else {
      for (int64_t row = first + 1; row < rows; ++row)
        pivot = ring.isLarger(at(row, column), at(pivot, column)) ? row : pivot;
    }
    return pivot;
  }

  Call &call;
  const Ring &ring;
};

/// Forward substitution in a lower triangle from any memory.
template <typename Ring>
class Substitution {
public:
  using Value = typename Ring::Value;

  Substitution(Call &call, const Ring &ring, const Matrix &triangle, bool hasUnitDiagonal)
      : ring(ring), lower(call, ring, triangle, hasUnitDiagonal ? 0 : 1) {
    for (int64_t k = 0; k < lower.rows && !hasUnitDiagonal; ++k)
      divisors.push_back(ring.prepareDivisor(lower(k, k)));
  }

  /// x becomes L^-1 x. It is known to start with `first` zeros.
  void solve(std::span<Value> x, int64_t first = 0) const {
    for (int64_t k = first; k < lower.rows; ++k) {
      ring.subtractDot(x[k], &lower(k, first), &x[first], k - first);
      if (!divisors.empty())
        ring.divide(x[k], divisors[k]);
    }
  }

private:
  const Ring &ring;
  Leaf<Ring> lower;
  std::vector<Value> divisors;
};

/// The same system with a lower triangle: an upper one is read from its far corner.
inline std::pair<Matrix, Matrix> makeLower(const Triangle &triangle, const Matrix &b) {
  if (!triangle.isUpper)
    return {triangle.matrix, b};
  return {triangle.matrix.flipped().transposed().flipped().transposed(), b.flipped()};
}

/// Field::solveLeaf
template <typename Ring>
void solveOnHost(Call &call, const Ring &ring, const Triangle &triangle, const Matrix &b) {
  auto [lower, unknowns] = makeLower(triangle, b);
  Substitution substitution(call, ring, lower, triangle.hasUnitDiagonal);
  Scratch scratch(call, call.host);
  Matrix columns = scratch.bring(unknowns.transposed());
  writeRows(call, ring, unknowns.transposed(), b.rows * b.rows / 2,
            [&](int64_t column, std::span<typename Ring::Value> x) {
              for (int64_t k = 0; k < b.rows; ++k)
                ring.read(columns, column, k, x[k]);
              substitution.solve(x);
            });
}

/// Puts a factored leaf in its place, after the rest of the matrix has had its exchanges.
template <typename Ring>
int64_t deliverPanel(Lu &lu, const Leaf<Ring> &leaf, typename Leaf<Ring>::Swaps swaps, int64_t row,
                     int64_t column) {
  for (int64_t &target : swaps.rows)
    target += row;
  for (int64_t &target : swaps.columns)
    target += column;
  lu.swapRows(row, swaps.rows);
  lu.swapColumns(column, swaps.columns);
  leaf.store(lu.matrix.block({row, leaf.rows}, {column, leaf.columns}));
  return std::ssize(swaps.rows);
}

} // namespace crt::linalg

#endif // CRTGEMM_RUNTIME_LINALG_LEAVES_H
