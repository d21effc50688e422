// What `crt-catalogue --candidates` generates, as a loadable module offers it.
#ifndef CRTGEMM_TOOLS_CRT_TUNE_MODULE_H
#define CRTGEMM_TOOLS_CRT_TUNE_MODULE_H

#include "abi/Abi.h"

namespace crt::tune {

/// The object file has these as crt_candidate_manifest, _kernels and _code. The module exports them
/// together as crt_candidates.
struct Module {
  /// JSON: the ABI `version`, the `target`, the text of the `table`, and the `trials`, whose
  /// candidates have an index into the two arrays.
  const char *manifest;
  const abi::Kernel *kernels;
  const abi::Code *code;
};

} // namespace crt::tune

#endif // CRTGEMM_TOOLS_CRT_TUNE_MODULE_H
