// Which kernels crt-tune measures, for which shapes, and in which tilings.
#ifndef CRTGEMM_COMPILER_TUNING_SEARCHSPACE_H
#define CRTGEMM_COMPILER_TUNING_SEARCHSPACE_H

#include "compiler/Target.h"

namespace mlir::crt {

/// Shape classes that share a tiling. The first is the one that is timed.
using ShapeGroup = SmallVector<abi::ShapeClass>;

/// Other kernels of a measured op take the tiling of their nearest neighbour.
bool isMeasured(const abi::Kernel &kernel);

/// Every shape class is in one group.
SmallVector<ShapeGroup> groupShapes(const Target &target, const abi::Kernel &kernel);

/// The incumbent, and then the variations of it that are worth a try. The back end may refuse some.
SmallVector<TilingAttr> listTilings(const Target &target, const abi::Kernel &kernel,
                                    TilingAttr incumbent);

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_TUNING_SEARCHSPACE_H
