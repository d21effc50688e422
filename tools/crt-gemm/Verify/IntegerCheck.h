#ifndef CRTGEMM_TOOLS_CRT_GEMM_VERIFY_INTEGERCHECK_H
#define CRTGEMM_TOOLS_CRT_GEMM_VERIFY_INTEGERCHECK_H

#include <crtgemm/crtgemm.h>
#include <gmpxx.h>

#include <cstdint>
#include <string>

namespace crt::cli {

/// Checks C = A B, reduced into [0, modulus) unless `modulus` is 0, by Freivalds' test in GMP.
/// Returns what was checked, and throws an Error if C is wrong.
std::string checkIntegerProduct(const crt_integer_matrix &a, const crt_integer_matrix &b,
                                const crt_integer_matrix &c, const mpz_class &modulus,
                                uint64_t seed);

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_VERIFY_INTEGERCHECK_H
