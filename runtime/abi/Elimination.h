// The arguments of the kernels that factorisations take beside products.
#ifndef CRTGEMM_RUNTIME_ABI_ELIMINATION_H
#define CRTGEMM_RUNTIME_ABI_ELIMINATION_H

#include "Operands.h"

namespace crt::abi {

/// Limbs that each name a row by its complement, in the bits of `rowMask`. With a magnitude in the
/// bits above, the largest of them names the first row that has the largest magnitude.
struct Pivots {
  Address keys;
  int64_t rowMask;
};

/// Over one row, with a column for each limb of a row of `matrix`, which has 8-byte limbs. Rows
/// `first`, `first` + 1, ... change places in turn with those that the pivots name.
struct SwapRowsArguments {
  Matrix matrix;
  Pivots pivots;
  int64_t first, count;
};

/// Over one row, with a column for each vector of the columns of `unknowns`. The entries are
/// double-doubles or, in four limbs, complex ones.
///
/// Each column x becomes the solution of L x' = x, where L starts with the columns of `triangle`
/// and goes on as the identity. A zero on the diagonal counts as 1. The entries past the
/// triangle's columns come out normalised.
struct EliminateArguments {
  Matrix triangle, unknowns;
  int64_t hasUnitDiagonal, conjugates;
  /// If not null, a key that is raised by the first entry past the triangle's columns. Column 0 of
  /// `unknowns` is called `firstName`.
  Pivots next;
  int64_t firstName;
};

} // namespace crt::abi

#endif // CRTGEMM_RUNTIME_ABI_ELIMINATION_H
