#ifndef CRTGEMM_TOOLS_CRT_GEMM_VERIFY_FLOATCHECK_H
#define CRTGEMM_TOOLS_CRT_GEMM_VERIFY_FLOATCHECK_H

#include <crtgemm/crtgemm.h>

#include <cstdint>
#include <string>

namespace crt::cli {

/// Recomputes entries of A B exactly, in random order, and checks that C keeps what `accuracy`
/// promises. It takes them all, unless a fixed amount of work runs out first. Returns what was
/// checked, and throws an Error if C is wrong.
std::string checkFloatProduct(const crt_matrix &a, const crt_matrix &b, const crt_matrix &c,
                              crt_accuracy accuracy, uint64_t seed);

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_VERIFY_FLOATCHECK_H
