#ifndef CRTGEMM_COMPILER_EMIT_CANDIDATES_H
#define CRTGEMM_COMPILER_EMIT_CANDIDATES_H

#include "compiler/Emit/Catalogue.h"

namespace mlir::crt {

/// Generates the kernels that crt-tune compares with the choices of `table`, for the named ops or,
/// if there are none, for all that are tuned. tools/crt-tune/Module.h describes the symbols.
FailureOr<CatalogueObject> buildCandidates(MLIRContext &context, const Target &target,
                                           const TuningTable &table, ArrayRef<std::string> ops,
                                           StringRef ptxas);

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_EMIT_CANDIDATES_H
