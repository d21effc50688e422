#ifndef CRTGEMM_COMPILER_GPU_GPUSTRIP_H
#define CRTGEMM_COMPILER_GPU_GPUSTRIP_H

#include "compiler/Gpu/Hardware.h"
#include "compiler/Kernels/Mapping.h"

namespace mlir::crt {

LogicalResult verifyGpuStripTiling(const Target &target, TilingAttr tiling, EmitError error);

/// A row of a tile, for the whole block.
std::unique_ptr<Strip> makeGpuStrip(Mapping &m, Int index, Int row, Int firstColumn);

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_GPU_GPUSTRIP_H
