#ifndef CRTGEMM_RUNTIME_PRODUCT_ARGUMENTS_H
#define CRTGEMM_RUNTIME_PRODUCT_ARGUMENTS_H

#include "crtgemm/crtgemm.h"
#include "plan/Problem.h"

#include <cstring>

namespace crt {

/// A C caller can put any integer into an enum.
template <typename Enum>
bool isUpTo(const Enum &value, Enum last) {
  unsigned number = 0;
  static_assert(sizeof number == sizeof value);
  std::memcpy(&number, &value, sizeof number);
  return number <= static_cast<unsigned>(last);
}

void checkIntegerScalars(const crt_options &options);

/// Checks a matrix's type, sizes and strides. `name` is for the message.
View readMatrix(const char *name, const crt_matrix &matrix);
bool hasDistinctEntries(const View &view);

/// Checks a call's arguments, and states them as a problem whose widths are still to be found.
/// Without `c`, the problem's C has no address and no limbs yet.
Problem readArguments(const crt_matrix &a, const crt_matrix &b, const crt_matrix *c,
                      const crt_options &options);

/// Turns the problem into its transpose, with the options to match, if C is column-major.
void makeResultRowMajor(Problem &problem, crt_options &options);

} // namespace crt

#endif // CRTGEMM_RUNTIME_PRODUCT_ARGUMENTS_H
