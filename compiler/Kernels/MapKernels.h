#ifndef CRTGEMM_COMPILER_KERNELS_MAPKERNELS_H
#define CRTGEMM_COMPILER_KERNELS_MAPKERNELS_H

#include "compiler/Kernels/Mapping.h"

namespace mlir::crt {

using MappingFactory =
    function_ref<std::unique_ptr<Mapping>(KernelBuilder &, TilingAttr, abi::Kernel &)>;

/// Replaces the function in each outlined kernel's module by its body for one target, and attaches
/// its descriptor.
LogicalResult mapKernels(ModuleOp program, unsigned globalSpace, MappingFactory makeMapping);

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_KERNELS_MAPKERNELS_H
