#ifndef CRTGEMM_COMPILER_EMIT_CATALOGUE_H
#define CRTGEMM_COMPILER_EMIT_CATALOGUE_H

#include "compiler/Tuning/TuningTable.h"

namespace mlir::crt {

struct CatalogueObject {
  /// An object file with the symbols that abi::Catalogue describes.
  std::string object;
  /// What ptxas said of each kernel.
  std::string assemblerLog;
};

/// Generates every kernel that the runtime needs on `target`, in each tiling that `table` chooses
/// for it. Without `ptxas`, GPU kernels stay PTX for the driver to assemble.
FailureOr<CatalogueObject> buildCatalogue(MLIRContext &context, const Target &target,
                                          const TuningTable &table, StringRef ptxas);

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_EMIT_CATALOGUE_H
