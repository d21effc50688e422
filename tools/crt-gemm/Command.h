#ifndef CRTGEMM_TOOLS_CRT_GEMM_COMMAND_H
#define CRTGEMM_TOOLS_CRT_GEMM_COMMAND_H

#include "Options.h"

namespace crt::cli {

/// Reads, multiplies, verifies and writes. Throws an Error that says why it could not.
void runCommand(const Options &options);

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_COMMAND_H
