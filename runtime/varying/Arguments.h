#ifndef CRTGEMM_RUNTIME_VARYING_ARGUMENTS_H
#define CRTGEMM_RUNTIME_VARYING_ARGUMENTS_H

#include "crtgemm/crtgemm.h"

namespace crt::varying {

/// Throws CRT_INVALID_ARGUMENT for whatever is wrong short of the entries, which are checked as
/// they are read.
void checkArguments(const crt_integer_matrix &a, const crt_integer_matrix &b,
                    const crt_integer_matrix *c, const crt_options &options);

} // namespace crt::varying

#endif // CRTGEMM_RUNTIME_VARYING_ARGUMENTS_H
