// Verifiers and folders of the entry-wise ops on integers and on floating point.

#include "dialect/Rules.h"

namespace mlir::crt {

LogicalResult DigitOp::verify() {
  auto whole = cast<IntegerType>(getEntryType(getInput()));
  auto digit = cast<IntegerType>(getEntryType(getResult()));
  uint64_t end = llvm::SaturatingMultiplyAdd<uint64_t>(getFirst(), kLimbBits, digit.getWidth());
  if (end > whole.getWidth())
    return emitOpError() << "reaches bit " << end << " of " << whole;
  bool isTop = end == whole.getWidth();
  if (isTop ? digit.isUnsigned() != whole.isUnsigned()
            : !digit.isUnsigned() || digit.getWidth() % kLimbBits != 0)
    return emitOpError() << "gives unsigned whole limbs or, at the top, the input's signedness";
  return verifyShape(*this, getResult(), getShape(getInput()));
}

OpFoldResult DigitOp::fold(FoldAdaptor) {
  return getInput().getType() == getType() ? getInput() : OpFoldResult();
}

LogicalResult TransposeOp::verify() {
  return verifyShape(*this, getResult(), getShape(getInput(), /*transposed=*/true));
}

LogicalResult WrapOp::verify() { return verifyShape(*this, getResult(), getShape(getInput())); }

OpFoldResult WrapOp::fold(FoldAdaptor) {
  return getInput().getType() == getType() ? getInput() : OpFoldResult();
}

LogicalResult AddOp::verify() {
  return success(succeeded(verifyShape(*this, getRhs(), getShape(getLhs()))) &&
                 succeeded(verifyShape(*this, getResult(), getShape(getLhs()))));
}

LogicalResult RemainderOp::verify() {
  return success(succeeded(verifyShape(*this, getResult(), getShape(getInput()))) &&
                 succeeded(verifyHoldsResidues(*this, getResult(), getMod().getValue())));
}

LogicalResult MirrorOp::verify() {
  return verifyShape(*this, getInput(), getShape(getInput(), /*transposed=*/true));
}

LogicalResult QuantizeOp::verify() {
  Bound bound = Bound::powerOfTwo(getScales().getType().getBits());
  return success(
      succeeded(verifyShape(*this, getResult(), getShape(getInput(), getTransposed()))) &&
      succeeded(verifyHolds(*this, getResult(), bound)));
}

LogicalResult RoundOp::verify() { return verifyShape(*this, getResult(), getShape(getInput())); }

} // namespace mlir::crt
