#ifndef CRTGEMM_COMPILER_TRANSFORMS_BLOCKS_H
#define CRTGEMM_COMPILER_TRANSFORMS_BLOCKS_H

#include "compiler/Mlir.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::crt {

/// Visits the blocks of the module's functions in which each value is defined before its uses,
/// outer ones first. Graph regions and unreachable blocks may hold cycles: it skips the first, and
/// erases the second.
inline void forEachOrderedBlock(ModuleOp module, function_ref<void(Block &)> visit) {
  IRRewriter rewriter(module.getContext());
  for (auto function : module.getOps<func::FuncOp>()) {
    (void)eraseUnreachableBlocks(rewriter, function.getBody());
    function.walk<WalkOrder::PreOrder>([&](Block *block) {
      if (mayBeGraphRegion(*block->getParent()))
        return WalkResult::skip();
      visit(*block);
      return WalkResult::advance();
    });
  }
}

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_TRANSFORMS_BLOCKS_H
