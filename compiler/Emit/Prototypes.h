#ifndef CRTGEMM_COMPILER_EMIT_PROTOTYPES_H
#define CRTGEMM_COMPILER_EMIT_PROTOTYPES_H

#include "compiler/Mlir.h"

namespace mlir::crt {

/// A function for each kernel that the runtime needs, ending in its op, without a tiling.
OwningOpRef<ModuleOp> buildPrototypes(MLIRContext &context);

/// The op that a prototype ends in.
inline Operation *getKernelOp(func::FuncOp function) {
  return function.front().getTerminator()->getPrevNode();
}

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_EMIT_PROTOTYPES_H
