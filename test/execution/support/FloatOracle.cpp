#include "support/FloatOracle.h"

#include <algorithm>
#include <cmath>

namespace crt::test {
namespace {

/// A row of A or a column of B, whose finite entries are integers times 2^exponent.
struct Line {
  std::vector<Exact> entries;
  std::vector<mpz_class> integers;
  int64_t exponent = 0;
  int64_t spanBits = 0; ///< From the highest set bit to the lowest.
  bool isFinite = true;
};

/// The lowest set bit and the top exponent of the finite entries together.
std::pair<int64_t, int64_t> bitRange(const std::vector<Exact> &entries) {
  std::optional<std::pair<int64_t, int64_t>> range;
  for (const Exact &entry : entries)
    if (entry.finite != 0) {
      std::pair own(lowestBit(entry.finite), topExponent(entry.finite));
      auto [lowest, top] = range.value_or(own);
      range = {std::min(lowest, own.first), std::max(top, own.second)};
    }
  return range.value_or(std::pair(0, 0));
}

mpz_class nearestInteger(const mpq_class &x) {
  mpq_class raised = x + mpq_class(1, 2);
  mpz_class nearest;
  mpz_fdiv_q(nearest.get_mpz_t(), raised.get_num_mpz_t(), raised.get_den_mpz_t());
  bool isTie = raised.get_den() == 1;
  return isTie && mpz_odd_p(nearest.get_mpz_t()) ? mpz_class(nearest - 1) : nearest;
}

/// `entries` keeps the values from before any window, since they decide what an infinity meets.
Line readRow(const FloatMatrix &matrix, int64_t row, std::optional<int> windowBits) {
  Line line;
  for (int64_t k = 0; k < matrix.columns(); ++k)
    line.entries.emplace_back(matrix(row, k));
  line.isFinite = std::ranges::all_of(line.entries, &Exact::isFinite);
  auto [lowest, top] = bitRange(line.entries);
  line.spanBits = top - lowest;
  line.exponent = windowBits ? top - *windowBits : lowest;
  for (const Exact &entry : line.entries) {
    mpq_class steps = scaled(entry.finite, -line.exponent);
    line.integers.push_back(windowBits ? nearestInteger(steps) : steps.get_num());
  }
  return line;
}

std::vector<Line> readRows(const FloatMatrix &matrix, const FloatProduct &product) {
  std::vector<Line> lines(matrix.rows());
  for (int64_t i = 0; i < matrix.rows(); ++i)
    lines[i] =
        readRow(matrix, i,
                product.accuracy == CRT_WINDOW ? std::optional(product.windowBits) : std::nullopt);
  return lines;
}

struct DotProduct {
  Exact sum;
  mpq_class magnitude; ///< The sum of the terms' absolute values.
};

DotProduct dot(const Line &a, const Line &b) {
  if (!a.isFinite || !b.isFinite) {
    Exact sum;
    for (size_t k = 0; k < a.entries.size(); ++k)
      if (!a.entries[k].isFinite() || !b.entries[k].isFinite())
        sum = sum + a.entries[k] * b.entries[k];
    return {sum};
  }
  mpz_class positive, negative;
  for (size_t k = 0; k < a.integers.size(); ++k) {
    mpz_class &sum = sgn(a.integers[k]) == sgn(b.integers[k]) ? positive : negative;
    mpz_addmul(sum.get_mpz_t(), a.integers[k].get_mpz_t(), b.integers[k].get_mpz_t());
  }
  int64_t exponent = a.exponent + b.exponent;
  return {scaled(mpz_class(positive + negative), exponent),
          scaled(mpz_class(positive - negative), exponent)};
}

bool isZero(const Exact &x) { return x.isFinite() && x.finite == 0; }
bool isUnit(const Exact &x) { return abs(x.finite) == 1; }

} // namespace

FloatOracle::FloatOracle(const FloatProduct &product)
    : precision(product.precisions.c), unrounded(product.a.rows(), product.b.columns()),
      tolerances(product.a.rows(), product.b.columns()) {
  std::vector<Line> rows = readRows(product.a, product);
  std::vector<Line> columns = readRows(product.b.transposed(), product);
  int bits = significandBits(precision);
  auto fits = [&](const Line &line) { return line.spanBits <= bits; };
  bool isKeptWhole = std::ranges::all_of(rows, fits) && std::ranges::all_of(columns, fits);
  Exact alpha(product.alpha), beta(product.beta);
  bool roundsOnce = isUnit(alpha) && (isUnit(beta) || isZero(beta));
  mpq_class leastSubnormal = scaled(1, -1074);

  for (int64_t i = 0; i < unrounded.rows(); ++i)
    for (int64_t j = 0; j < unrounded.columns(); ++j) {
      auto [sum, magnitude] = dot(rows[i], columns[j]);
      Exact addend = isZero(beta) ? Exact() : beta * Exact(product.c(i, j));
      if (!roundsOnce)
        sum = sum.rounded(precision);
      unrounded(i, j) = isZero(alpha) ? addend : alpha * sum + addend;

      mpq_class scale = abs(alpha.finite) * magnitude;
      if (isKeptWhole || scale == 0)
        continue;
      tolerances(i, j) = scaled(scale + abs(addend.finite), 2 - bits) + leastSubnormal;
      // Both roundings of the product, the library's and this one, then count as well.
      if (!roundsOnce)
        tolerances(i, j) = 2 * (tolerances(i, j) + abs(alpha.finite) * leastSubnormal);
    }
}

testing::AssertionResult FloatOracle::accepts(const FloatMatrix &actual,
                                              crt_accuracy accuracy) const {
  FloatMatrix expected =
      FloatMatrix::generate(unrounded.rows(), unrounded.columns(), [&](int64_t i, int64_t j) {
        DoubleDouble rounded = unrounded(i, j).rounded(precision);
        if (accuracy != CRT_BOUNDED || tolerances(i, j) == 0 || !std::isfinite(rounded.hi))
          return rounded;
        const DoubleDouble &entry = actual(i, j);
        Exact value(entry);
        bool isWellFormed = value.isFinite() &&
                            std::abs(entry.lo) <= 0x1p-53 * std::abs(entry.hi) &&
                            (entry.lo != 0 || !std::signbit(entry.lo));
        return isWellFormed && abs(value.finite - unrounded(i, j).finite) <= tolerances(i, j)
                   ? entry
                   : rounded;
      });
  return haveSameBits(actual, expected);
}

} // namespace crt::test
