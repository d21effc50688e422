// Verifiers and folders of the ops inside kernels: those on words and those on the ring.

#include "dialect/Dialect.h"
#include "mlir/IR/Matchers.h"

namespace mlir::crt {

int64_t LiftOp::getWordCount(BasisAttr basis) {
  return llvm::divideCeil(basis.getCapacity().getSignedBits(), kWordBits);
}

LogicalResult LiftOp::verify() {
  if (getBasis().isWide())
    return emitOpError() << "needs moduli up to " << BasisAttr::kMaxByteModulus;
  size_t operands = llvm::divideCeil(getBasis().size(), 4);
  size_t results = getWordCount(getBasis());
  if (getNumOperands() != operands || getNumResults() != results)
    return emitOpError() << "takes " << operands << " words to " << results << " in this basis";
  return OpTrait::impl::verifySameOperandsAndResultType(*this);
}

OpFoldResult Dot4Op::fold(FoldAdaptor) {
  if (matchPattern(getUnsignedBytes(), m_Zero()) || matchPattern(getSignedBytes(), m_Zero()))
    return getSum();
  return {};
}

LogicalResult DotWeightsOp::verify() {
  if (getWeights().size() != 2 * getWords().size())
    return emitOpError() << "needs two weights for each of its " << getWords().size() << " words";
  return success();
}

LogicalResult PermuteOp::verify() {
  if (getBytes().size() != 4 || llvm::any_of(getBytes(), [](int32_t i) { return i < 0 || i > 7; }))
    return emitOpError() << "picks four bytes, each from 0 to 7";
  return success();
}

LogicalResult RolesOp::verify() {
  Type word = IntegerType::get(getContext(), kWordBits);
  if (getProducer().getNumArguments() != 0 ||
      !llvm::equal(getConsumer().getArgumentTypes(), std::array{word, word}))
    return emitOpError() << "gives the producer no argument and the consumer two of type i32";
  return success();
}

LogicalResult RingFillOp::verify() {
  TilingAttr tiling = getRing().getType().getTiling();
  if (static_cast<int64_t>(getRhs().size()) * tiling.getRows() != tiling.getColumns())
    return emitOpError() << "needs right tiles of " << tiling.getRows() << " rows to cover "
                         << tiling.getColumns() << " columns, but has " << getRhs().size();
  return success();
}

LogicalResult MmaOp::verify() {
  // A warpgroup's 128 threads share 64 rows.
  int64_t count = getRing().getType().getTiling().getColumns() / 2;
  ArrayRef<Type> sums = cast<LLVM::LLVMStructType>(getType()).getBody();
  if (std::ssize(sums) != count ||
      !llvm::all_of(sums, [](Type sum) { return sum.isSignlessInteger(kWordBits); }))
    return emitOpError() << "needs " << count << " sums of type i32 in each thread";
  return success();
}

} // namespace mlir::crt
