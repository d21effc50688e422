#ifndef CRTGEMM_TOOLS_CRT_GEMM_SUPPORT_NPY_H
#define CRTGEMM_TOOLS_CRT_GEMM_SUPPORT_NPY_H

#include <string_view>

namespace crt::cli {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

// NumPy has neither wide integers nor double-doubles, so they are records with these types.

constexpr std::string_view kNpyDoubleDouble = "[('hi','<f8'),('lo','<f8')]";
/// Little-endian two's complement, with the number of limbs between these two parts.
constexpr std::string_view kNpyLimbsStart = "[('limbs','<i8',(";
constexpr std::string_view kNpyLimbsEnd = ",))]";

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_SUPPORT_NPY_H
