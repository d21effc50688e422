#include "dialect/Rules.h"

namespace mlir::crt {
namespace {

bool isFloat(Value matrix) { return !isa<IntegerType>(getEntryType(matrix)); }

/// K where either operand has it static, else `maxK`.
int64_t chooseDepthLimit(int64_t lhsDepth, int64_t rhsDepth, std::optional<uint64_t> maxK) {
  if (ShapedType::isStatic(lhsDepth))
    return lhsDepth;
  if (ShapedType::isStatic(rhsDepth))
    return rhsDepth;
  return maxK ? static_cast<int64_t>(*maxK) : ShapedType::kDynamic;
}

/// Both shapes end in K.
LogicalResult verifyProductShapes(Operation *op, std::array<int64_t, 2> lhs,
                                  std::array<int64_t, 2> rhs, std::optional<uint64_t> maxK) {
  int64_t depth = chooseDepthLimit(lhs[1], rhs[1], maxK);
  if (ShapedType::isDynamic(depth))
    return op->emitOpError() << "needs max_k to bound its dynamic inner dimension";
  if (ShapedType::isStatic(rhs[1]) && rhs[1] != depth)
    return op->emitOpError() << "has inner dimensions " << depth << " and " << rhs[1];
  if (maxK && std::cmp_greater(depth, *maxK))
    return op->emitOpError() << "has inner dimension " << depth << ", above max_k " << *maxK;
  return verifyShape(op, op->getResult(0), {lhs[0], rhs[0]});
}

LogicalResult verifySameBasis(Operation *op) {
  auto basisOf = [](Type type) { return cast<PlanesType>(type).getBasis(); };
  BasisAttr basis = basisOf(op->getResult(0).getType());
  if (llvm::any_of(op->getOperandTypes(), [&](Type type) { return basisOf(type) != basis; }))
    return op->emitOpError() << "needs one basis for its operands and its result";
  return success();
}

LogicalResult verifyFloatGemm(GemmOp op) {
  if (!op.getWindow())
    return op.emitOpError() << "needs a window for floating point";
  if (op.getMod() || op.getAssume())
    return op.emitOpError() << "takes neither mod nor assume for floating point";
  return success();
}

LogicalResult verifyIntegerGemm(GemmOp op) {
  if (op.getWindow())
    return op.emitOpError() << "takes no window for integers";
  for (Value operand : op->getOperands())
    if (getWidth(operand) > GemmOp::kMaxOperandBits)
      return op.emitOpError() << "takes entries of at most " << GemmOp::kMaxOperandBits
                              << " bits, not " << getWidth(operand);
  if (op.getMod())
    return verifyHoldsResidues(op, op.getResult(), op.getMod()->getValue());
  return verifyHolds(op, op.getResult(), op.getProductBound());
}

} // namespace

Bound GemmOp::getOperandBound(Value operand) {
  return isFloat(operand) ? Bound::powerOfTwo(*getWindow())
                          : Bound::ofType(cast<IntegerType>(getEntryType(operand)));
}

int64_t GemmOp::getDepthLimit() {
  return chooseDepthLimit(getShape(getLhs())[1], getShape(getRhs(), !getTransposed())[1],
                          getMaxK());
}

Bound GemmOp::getProductBound() {
  Bound worst = Bound(getDepthLimit()) * getOperandBound(getLhs()) * getOperandBound(getRhs());
  return getAssume() ? std::min(worst, getAssume()->getValue()) : worst;
}

LogicalResult GemmOp::verify() {
  if (isFloat(getLhs()) != isFloat(getResult()) || isFloat(getRhs()) != isFloat(getResult()))
    return emitOpError() << "cannot mix integer and floating-point matrices";
  if (failed(verifyProductShapes(*this, getShape(getLhs()), getShape(getRhs(), !getTransposed()),
                                 getMaxK())) ||
      failed(isFloat(getResult()) ? verifyFloatGemm(*this) : verifyIntegerGemm(*this)))
    return failure();
  return getBasis() ? verifyRecoverable(*this, *getBasis(), getProductBound()) : success();
}

LogicalResult SplitOp::verify() {
  if (isFloat(getInput()) != static_cast<bool>(getScales()))
    return emitOpError() << "takes scales for floating point, and only then";
  if (failed(verifyShape(*this, getResult(), getShape(getInput(), getTransposed()))))
    return failure();
  return verifyBoundCovers(*this, getResult(),
                           getScales()
                               ? Bound::powerOfTwo(getScales().getType().getBits())
                               : Bound::ofType(cast<IntegerType>(getEntryType(getInput()))));
}

LogicalResult MatmulOp::verify() {
  std::array<int64_t, 2> lhs = getShape(getLhs());
  std::array<int64_t, 2> rhs = getShape(getRhs());
  if (failed(verifySameBasis(*this)) || failed(verifyProductShapes(*this, lhs, rhs, getMaxK())))
    return failure();
  Bound depth(chooseDepthLimit(lhs[1], rhs[1], getMaxK()));
  return verifyBoundCovers(*this, getResult(),
                           depth * getLhs().getType().getBound() * getRhs().getType().getBound());
}

LogicalResult AddResiduesOp::verify() {
  if (failed(verifySameBasis(*this)) || failed(verifyShape(*this, getRhs(), getShape(getLhs()))) ||
      failed(verifyShape(*this, getResult(), getShape(getLhs()))))
    return failure();
  return verifyBoundCovers(*this, getResult(),
                           getLhs().getType().getBound() + getRhs().getType().getBound());
}

LogicalResult AssumeOp::verify() {
  if (failed(verifySameBasis(*this)) ||
      failed(verifyShape(*this, getResult(), getShape(getInput()))))
    return failure();
  Bound known = getInput().getType().getBound();
  if (getType().getBound() > known)
    return emitOpError() << "assumes " << getType().getBound().describe()
                         << ", which is weaker than the known " << known.describe();
  return success();
}

OpFoldResult AssumeOp::fold(FoldAdaptor) {
  if (getInput().getType() == getType())
    return getInput();
  auto weaker = getInput().getDefiningOp<AssumeOp>();
  if (!weaker || weaker.getInput().getType().getShape() != weaker.getType().getShape())
    return {};
  getInputMutable().assign(weaker.getInput());
  return getResult();
}

LogicalResult ReconstructOp::verify() {
  PlanesType planes = getInput().getType();
  if (getScales().size() != (isFloat(getResult()) ? 2 : 0))
    return emitOpError() << "takes row and column scales for floating point, and only then";
  if (failed(verifyShape(*this, getResult(), getShape(getInput()))) ||
      failed(verifyRecoverable(*this, planes.getBasis(), planes.getBound())))
    return failure();
  return isFloat(getResult()) ? success() : verifyHolds(*this, getResult(), planes.getBound());
}

LogicalResult ReadResiduesOp::verify() {
  BasisAttr basis = getInput().getType().getBasis();
  if (basis.size() != 1 || basis.isWide())
    return emitOpError() << "needs a basis of one modulus up to " << BasisAttr::kMaxByteModulus;
  if (failed(verifyShape(*this, getResult(), getShape(getInput()))))
    return failure();
  return verifyHoldsResidues(*this, getResult(), Bound(basis.getModuli().front()));
}

LogicalResult LaunchOp::verifySymbolUses(SymbolTableCollection &symbolTable) {
  if (!symbolTable.lookupNearestSymbolFrom(*this, getKernel()))
    return emitOpError() << "names no kernel: " << getKernel();
  return success();
}

} // namespace mlir::crt
