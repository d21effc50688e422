#include "compiler/Passes.h"
#include "dialect/Rules.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace mlir::crt {

#define GEN_PASS_DEF_DECOMPOSEWIDEPASS
#include "compiler/Passes.h.inc"

namespace {

RankedTensorType getPerEntry(PlanesType planes, int64_t count, Type element) {
  return RankedTensorType::get({planes.getShape()[0], planes.getShape()[1], count}, element);
}

RankedTensorType getIntegers(PlanesType planes, const Bound &bound) {
  return RankedTensorType::get(planes.getShape(), getHolder(planes.getContext(), bound));
}

LogicalResult decomposeSplit(SplitOp split, PatternRewriter &rewriter) {
  PlanesType planes = split.getType();
  if (!planes.getBasis().isWide())
    return failure();
  ImplicitLocOpBuilder b(split.getLoc(), rewriter);
  Value integers = split.getInput();
  if (split.getScales()) {
    Type type = getIntegers(planes, Bound::powerOfTwo(split.getScales().getType().getBits()));
    integers = QuantizeOp::create(b, type, integers, split.getScales(), split.getTransposed());
  }
  auto entry = cast<IntegerType>(getEntryType(integers));
  Value bytes = GatherBytesOp::create(
      b, getPerEntry(planes, GatherBytesOp::getByteCount(entry), b.getI8Type()), integers,
      split.getTransposed() && !split.getScales());
  // The type of quantised entries admits twice what their scales do.
  auto byType = PlanesType::get(b.getContext(), planes.getShape(), planes.getBasis(),
                                std::max(planes.getBound(), Bound::ofType(entry)));
  Value reduced = ReduceBytesOp::create(b, byType, bytes, entry);
  rewriter.replaceOp(split, b.createOrFold<AssumeOp>(planes, reduced));
  return success();
}

LogicalResult decomposeReconstruct(ReconstructOp reconstruct, PatternRewriter &rewriter) {
  PlanesType planes = reconstruct.getInput().getType();
  BasisAttr basis = planes.getBasis();
  if (!basis.isWide())
    return failure();
  ImplicitLocOpBuilder b(reconstruct.getLoc(), rewriter);
  ValueRange scales = reconstruct.getScales();
  Value bytes = GatherResiduesOp::create(b, getPerEntry(planes, 2 * basis.size(), b.getI8Type()),
                                         reconstruct.getInput());
  Value sums = WeighResiduesOp::create(
      b, getPerEntry(planes, WeighResiduesOp::getSumCount(basis), b.getI64Type()), bytes, basis);
  Type integers = scales.empty() ? reconstruct.getType() : getIntegers(planes, planes.getBound());
  Value result = CarryOp::create(b, integers, sums, planes);
  if (!scales.empty())
    result = RoundOp::create(b, reconstruct.getType(), result, scales[0], scales[1]);
  rewriter.replaceOp(reconstruct, result);
  return success();
}

struct DecomposeWidePass : impl::DecomposeWidePassBase<DecomposeWidePass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add(decomposeSplit).add(decomposeReconstruct);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};

} // namespace
} // namespace mlir::crt
