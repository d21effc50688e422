#ifndef CRTGEMM_TOOLS_CRT_GEMM_SUPPORT_ERROR_H
#define CRTGEMM_TOOLS_CRT_GEMM_SUPPORT_ERROR_H

#include <stdexcept>

namespace crt::cli {

/// A failure whose message is written for the user.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_SUPPORT_ERROR_H
