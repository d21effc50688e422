// Calls of compiled functions on guarded matrices, and the values that GMP gives.
#ifndef CRTGEMM_TEST_PROGRAM_PROGRAMS_H
#define CRTGEMM_TEST_PROGRAM_PROGRAMS_H

#include "support/Backend.h"
#include "support/IntegerMatrix.h"

#include <deque>

namespace crt::test {

IntegerMatrix operator*(const IntegerMatrix &a, const IntegerMatrix &b);
IntegerMatrix operator+(const IntegerMatrix &a, const IntegerMatrix &b);
IntegerMatrix operator-(const IntegerMatrix &a, const IntegerMatrix &b);
/// Into [0, modulus).
IntegerMatrix reduced(const IntegerMatrix &a, const mpz_class &modulus);
/// Into a signed width.
IntegerMatrix wrapped(const IntegerMatrix &a, int64_t bits);

/// Owns the matrices of a call. Each has the storage that its width takes.
class Matrices {
public:
  explicit Matrices(const Target &target, Layout layout = Layout::RowMajor)
      : memory(target.backend.memory), layout(layout) {}

  const crt_matrix *input(const IntegerMatrix &values, int64_t bits, bool isSigned = true);
  /// Starts as junk.
  const crt_matrix *result(int64_t rows, int64_t columns, int64_t bits, bool isSigned = true);

  /// Whether `matrix` holds `expected`, and nothing around any matrix has changed.
  testing::AssertionResult holds(const crt_matrix *matrix, const IntegerMatrix &expected) const;

private:
  crt_memory memory;
  Layout layout;
  std::deque<StoredMatrix> stored;
};

testing::AssertionResult ran(crt_status status);
/// Whether a call gave `expected`, with a message that mentions `cause`.
testing::AssertionResult gave(crt_status status, crt_status expected, std::string_view cause);

} // namespace crt::test

#endif // CRTGEMM_TEST_PROGRAM_PROGRAMS_H
