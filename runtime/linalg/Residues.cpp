#include "linalg/Residues.h"

#include "ops/Entrywise.h"

#include <numeric>

namespace crt::linalg {
namespace {

Lu loadAndFactor(PrimeField &field, Scratch &scratch, const Matrix &a, int64_t laterColumns) {
  field.expect(countFactorWork(a.shape()) + 1.0 * a.rows * a.rows * laterColumns);
  return factor(field, field.load(scratch, a));
}

} // namespace

std::vector<int64_t> FreeColumns::sortFree() const {
  std::vector<int64_t> places(countFree());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::sort(places, {}, [&](int64_t free) { return columns[rank + free]; });
  return places;
}

Factored::Factored(Call &call, const Matrix &a, const mpz_class &prime, int64_t laterColumns)
    : field(call, prime, std::min(a.rows, a.columns)), scratch(call, call.device),
      lu(loadAndFactor(field, scratch, a, laterColumns)) {}

mpz_class Factored::getDeterminant() {
  if (!isInvertible())
    return 0;
  Scratch onHost(field.call, field.call.host);
  Matrix diagonal = onHost.bring(lu.matrix.diagonal());
  mpz_class product = lu.hasOddSwaps() ? mpz_class(field.modulus - 1) : 1;
  Exact pivot;
  for (int64_t index = 0; index < lu.rank; ++index) {
    readExact(diagonal, index, 0, 0, pivot);
    product = product * pivot.mantissa % field.modulus;
  }
  return product;
}

Matrix Factored::solve(const Matrix *b) {
  if (!isInvertible())
    refuseSingular();
  Matrix x = b ? field.load(scratch, *b) : field.makeIdentity(scratch, lu.rank);
  solveFactored(field, lu, x);
  return x;
}

void Factored::storeEchelon(const Matrix &target, bool isNullspace) {
  Call &call = field.call;
  FreeColumns echelon{lu.columns, lu.rank};
  Matrix rest = lu.matrix.block({0, lu.rank}, {lu.rank, echelon.countFree()});
  solveTriangular(field, lu.getUpper(), rest);
  if (isNullspace && rest.entries() > 0) {
    Matrix negated = scratch.takeLimbs(rest.shape(), Format::ofLimbs(rest.limbs() + 1));
    add(call.act(call.device), negated, {rest, /*isNegated=*/true}, {});
    reduceInto(call, rest, negated, field.modulus);
  }

  Scratch onHost(call, call.host);
  Matrix values = onHost.bring(rest), result = onHost.take(target.shape(), field.format);
  clear(call, result);
  auto setOne = [&](int64_t row, int64_t column) { *locateLimbs(result, row, column) = 1; };
  auto set = [&](int64_t row, int64_t column, int64_t pivot, int64_t free) {
    std::copy_n(locateLimbs(values, pivot, free), result.limbs(), locateLimbs(result, row, column));
  };
  if (isNullspace)
    echelon.fillNullspace(setOne, set);
  else
    echelon.fillRref(setOne, set);
  field.store(target, result);
}

void refuseSingular() { fail(CRT_SINGULAR, "the matrix is singular"); }

} // namespace crt::linalg
