#include "dialect/Rules.h"

namespace mlir::crt {
namespace {

/// `tensor` has `count` bytes or sums for each entry.
LogicalResult verifyPerEntry(Operation *op, Value tensor, int64_t count) {
  int64_t has = cast<ShapedType>(tensor.getType()).getDimSize(2);
  if (has != count)
    return op->emitOpError() << "needs a last dimension of " << count << " in " << tensor.getType();
  return success();
}

LogicalResult verifyWide(Operation *op, BasisAttr basis) {
  if (!basis.isWide())
    return op->emitOpError() << "needs a wide basis, with a modulus above "
                             << BasisAttr::kMaxByteModulus;
  return success();
}

LogicalResult verifyKeepsShape(Operation *op, bool transposed = false) {
  return verifyShape(op, op->getResult(0), getShape(op->getOperand(0), transposed));
}

/// Bytes and sums have no bound in their types, so an op restates what they stand for.
template <typename Claim>
LogicalResult verifyClaim(Operation *op, Claim claimed, Claim actual) {
  if (claimed != actual)
    return op->emitOpError() << "names " << claimed << ", but its input comes from " << actual;
  return success();
}

/// A use may stand before its definition, and the verifier has then not seen that yet.
template <typename Op>
LogicalResult verifyProducer(Value input) {
  auto producer = input.getDefiningOp<Op>();
  return producer ? producer->getName().verifyInvariants(producer) : success();
}

} // namespace

int64_t GatherBytesOp::getByteCount(Type entry) {
  return llvm::alignTo(entry.getIntOrFloatBitWidth(), kWordBits) / 8;
}

int64_t WeighResiduesOp::getSumCount(BasisAttr basis) {
  return 1 + llvm::alignTo(basis.getProduct().getActiveBits(), kLimbBits) / kWordBits;
}

LogicalResult GatherBytesOp::verify() {
  return success(
      succeeded(verifyKeepsShape(*this, getTransposed())) &&
      succeeded(verifyPerEntry(*this, getResult(), getByteCount(getEntryType(getInput())))));
}

LogicalResult ReduceBytesOp::verify() {
  if (failed(verifyProducer<GatherBytesOp>(getInput())))
    return failure();
  if (auto gather = getInput().getDefiningOp<GatherBytesOp>();
      gather && failed(verifyClaim(*this, getEntry(), getEntryType(gather.getInput()))))
    return failure();
  return success(
      succeeded(verifyKeepsShape(*this)) && succeeded(verifyWide(*this, getType().getBasis())) &&
      succeeded(verifyPerEntry(*this, getInput(), GatherBytesOp::getByteCount(getEntry()))) &&
      succeeded(
          verifyBoundCovers(*this, getResult(), Bound::ofType(cast<IntegerType>(getEntry())))));
}

LogicalResult GatherResiduesOp::verify() {
  BasisAttr basis = getInput().getType().getBasis();
  return success(succeeded(verifyKeepsShape(*this)) && succeeded(verifyWide(*this, basis)) &&
                 succeeded(verifyPerEntry(*this, getResult(), 2 * basis.size())));
}

LogicalResult WeighResiduesOp::verify() {
  if (failed(verifyProducer<GatherResiduesOp>(getInput())))
    return failure();
  if (auto gather = getInput().getDefiningOp<GatherResiduesOp>();
      gather && failed(verifyClaim(*this, getBasis(), gather.getInput().getType().getBasis())))
    return failure();
  return success(succeeded(verifyKeepsShape(*this)) && succeeded(verifyWide(*this, getBasis())) &&
                 succeeded(verifyPerEntry(*this, getInput(), 2 * getBasis().size())) &&
                 succeeded(verifyPerEntry(*this, getResult(), getSumCount(getBasis()))));
}

LogicalResult CarryOp::verify() {
  if (failed(verifyProducer<WeighResiduesOp>(getInput())))
    return failure();
  auto planes = cast<PlanesType>(getPlanes());
  if (auto weigh = getInput().getDefiningOp<WeighResiduesOp>()) {
    auto gather = weigh.getInput().getDefiningOp<GatherResiduesOp>();
    if (failed(gather ? verifyClaim(*this, planes, gather.getInput().getType())
                      : verifyClaim(*this, planes.getBasis(), weigh.getBasis())))
      return failure();
  }
  return success(succeeded(verifyKeepsShape(*this)) &&
                 succeeded(verifyPerEntry(*this, getInput(),
                                          WeighResiduesOp::getSumCount(planes.getBasis()))) &&
                 succeeded(verifyRecoverable(*this, planes.getBasis(), planes.getBound())) &&
                 succeeded(verifyHolds(*this, getResult(), planes.getBound())));
}

} // namespace mlir::crt
