#include "compiler/Transforms/Bases.h"

namespace mlir::crt {

ArrayRef<int64_t> getUsableWideChain() {
  return BasisAttr::getWideChain().take_front(abi::kMaxWideDepth / 2);
}

BasisAttr chooseBasis(MLIRContext *context, const Bound &bound, unsigned splitBits) {
  BasisAttr basis;
  if (splitBits <= kMaxByteSplitBits)
    basis = BasisAttr::getSufficient(context, BasisAttr::getByteChain(), bound);
  if (!basis && splitBits <= kMaxWideSplitBits)
    basis = BasisAttr::getSufficient(context, getUsableWideChain(), bound);
  return basis;
}

} // namespace mlir::crt
