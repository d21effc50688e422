// The only headers of the runtime that the compiler reads.
#ifndef CRTGEMM_COMPILER_ABI_H
#define CRTGEMM_COMPILER_ABI_H

#include "runtime/abi/Abi.h"
#include "runtime/abi/Program.h"

namespace mlir::crt {
namespace abi = ::crt::abi;
} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_ABI_H
