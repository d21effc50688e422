#include "compiler/Gpu/Hardware.h"
#include "compiler/Passes.h"

namespace mlir::crt {

#define GEN_PASS_DEF_LOWERGPUPRIMITIVESPASS
#include "compiler/Passes.h.inc"

namespace {

/// A thread has no vector registers, so each lane takes an instruction of its own.
Ints forEachLane(KernelBuilder &b, Operation *op, function_ref<Value(ArrayRef<Int>)> emit) {
  Ints operands = b.wrap(op->getOperands());
  return {gatherLanes(llvm::map_to_vector(llvm::seq(operands[0].lanes()), [&](int64_t lane) {
    return Int(
        b, emit(llvm::map_to_vector(operands, [&](Int operand) { return operand.lane(lane); })));
  }))};
}

Ints lowerDot4(KernelBuilder &b, Dot4Op op) {
  return forEachLane(b, op, [&](ArrayRef<Int> words) {
    auto bytes = VectorType::get({4}, b.getI8Type());
    Value lhs = LLVM::BitcastOp::create(b, bytes, words[0].value());
    Value rhs = LLVM::BitcastOp::create(b, bytes, words[1].value());
    return NVVM::DotAccumulate4WayOp::create(b, b.getI32Type(), lhs,
                                             NVVM::DotAccumulateType::UNSIGNED, rhs,
                                             NVVM::DotAccumulateType::SIGNED, words[2]);
  });
}

Ints lowerPermute(KernelBuilder &b, PermuteOp op) {
  int64_t nibbles = 0;
  for (auto [index, byte] : llvm::enumerate(op.getBytes()))
    nibbles |= byte << 4 * index;
  Value selector = b.i32(nibbles);
  return forEachLane(b, op, [&](ArrayRef<Int> words) {
    return NVVM::PermuteOp::create(b, b.getI32Type(), words[0], words[1], selector,
                                   NVVM::PermuteMode::DEFAULT);
  });
}

struct LowerGpuPrimitivesPass : impl::LowerGpuPrimitivesPassBase<LowerGpuPrimitivesPass> {
  void runOnOperation() override {
    replaceEach<Dot4Op>(getOperation(), lowerDot4);
    replaceEach<PermuteOp>(getOperation(), lowerPermute);
  }
};

} // namespace
} // namespace mlir::crt
