// The one place that knows the phases of Hopper's barriers.

#include "compiler/Gpu/Products.h"
#include "compiler/Passes.h"

namespace mlir::crt {

#define GEN_PASS_DEF_LOWERRINGPASS
#include "compiler/Passes.h.inc"

namespace {

/// Of a block's 64 K registers, the producer's warpgroup keeps little and the consumers the rest.
constexpr uint32_t kProducerRegisters = 56;
constexpr uint32_t kConsumerRegisters = 224;

class Ring {
public:
  Ring(KernelBuilder &b, Value ring)
      : b(b), tiling(cast<RingType>(ring.getType()).getTiling()), layout(tiling),
        shared(getSharedMemory(b)), thread(readRegister<NVVM::ThreadIdXOp>(b)) {}

  void create() {
    // Each consumer warp of each block reports for itself: a wait on wgmma covers only its warp.
    int64_t readers =
        (tiling.getThreads() - kWarpgroupThreads) / kWarpThreads * tiling.getCluster();
    b.when(thread == 0, [&] {
      b.loop(b.i32(layout.stages), [&](Int stage) {
        NVVM::MBarrierInitOp::create(b, getFullBarrier(stage), b.i32(1), /*predicate=*/Value());
        NVVM::MBarrierInitOp::create(b, getEmptyBarrier(stage), b.i32(readers),
                                     /*predicate=*/Value());
      });
      NVVM::FenceMbarrierInitOp::create(b);
    });
    synchronizeCluster();
  }

  void runRoles(RolesOp roles) {
    Int group = readWarpgroup(b);
    b.either(
        group == 0,
        [&] {
          NVVM::SetMaxRegisterOp::create(b, kProducerRegisters,
                                         NVVM::SetMaxRegisterAction::decrease);
          b.when(thread == 0, [&] { inlineRole(roles.getProducer(), {}); });
        },
        [&] {
          NVVM::SetMaxRegisterOp::create(b, kConsumerRegisters,
                                         NVVM::SetMaxRegisterAction::increase);
          inlineRole(roles.getConsumer(), {group - 1, thread % kWarpgroupThreads});
        });
    // No block may leave while another can still signal its barriers.
    synchronizeCluster();
  }

  void fill(RingFillOp op) {
    Int step(b, op.getStep());
    // A new barrier counts as having finished the phase before its first.
    wait(getEmptyBarrier(step), getPhase(step) ^ 1);
    Ptr full = getFullBarrier(step);
    Int lhsBytes = Int(b, op.getLhsRows()) * kGpuLayout.tileColumns();
    Int rhsBytes = Int(b, op.getRhsRows()) * kGpuLayout.tileColumns();
    NVVM::MBarrierArriveExpectTxOp::create(b, b.getI64Type(), full,
                                           lhsBytes + rhsBytes * op.getRhs().size(),
                                           NVVM::MemScopeKind::CTA, /*relaxed=*/false,
                                           /*predicate=*/Value());
    copy(Ptr(b, op.getLhs()), getStage(step), lhsBytes, full, /*receivers=*/Value());

    Int shareBytes = rhsBytes / tiling.getCluster();
    Int share = readRegister<NVVM::BlockIdXOp>(b) % tiling.getCluster() * shareBytes;
    Value everyBlock =
        tiling.getCluster() > 1 ? b.constant((1 << tiling.getCluster()) - 1, 16) : Value();
    for (auto [index, tile] : llvm::enumerate(op.getRhs()))
      copy(Ptr(b, tile) + share, getStage(step) + (share + (1 + index) * RingLayout::kTileBytes),
           shareBytes, full, everyBlock);
  }

  void take(Value step) { wait(getFullBarrier({b, step}), getPhase({b, step})); }

  void release(Value step) {
    Int lane = thread % kWarpThreads;
    b.when(lane < tiling.getCluster(), [&] {
      Value remote = NVVM::MapaOp::create(b, getClusterPointer(), getEmptyBarrier({b, step}), lane);
      NVVM::MBarrierArriveOp::create(b, Type(), remote, /*count=*/Value());
    });
  }

  Value multiply(MmaOp op) {
    Ptr stage = getStage(Int(b, op.getStep()));
    Int lhs =
        describe(stage + Int(b, op.getConsumer()) * (kWarpgroupRows * kGpuLayout.tileColumns()));
    Int rhs = describe(stage + RingLayout::kTileBytes);
    Int sums(b, op.getSums());
    NVVM::WgmmaFenceAlignedOp::create(b);
    for (int64_t k = 0; k < kGpuLayout.tileColumns(); k += kMmaDepth)
      sums = startWgmma(b, lhs + k / kChunkBytes, rhs + k / kChunkBytes,
                        {op.getSignedBytes(), op.getSignedBytes()}, sums);
    NVVM::WgmmaGroupSyncAlignedOp::create(b);
    return sums;
  }

private:
  Type getClusterPointer() const {
    return LLVM::LLVMPointerType::get(b.getContext(), kClusterSpace);
  }
  Int getPhase(Int step) const { return step / layout.stages & 1; }
  Ptr getStage(Int step) const { return shared + step % layout.stages * layout.stageBytes; }
  Ptr getFullBarrier(Int step) const {
    return shared + (layout.getRingBytes() + step % layout.stages * RingLayout::kBarrierBytes);
  }
  Ptr getEmptyBarrier(Int step) const {
    return getFullBarrier(step) + layout.stages * RingLayout::kBarrierBytes;
  }

  Int describe(Ptr tile) {
    return describeOperand(b, tile, kChunkBytes, 8 * kGpuLayout.tileColumns(), /*isSwizzled=*/true);
  }

  void wait(Ptr barrier, Int phase) {
    constexpr int64_t kNanosecondsPerTry = 10'000'000;
    NVVM::MBarrierTryWaitParityOp::create(b, barrier, phase, b.i32(kNanosecondsPerTry));
  }

  void copy(Ptr from, Ptr to, Int bytes, Ptr barrier, Value receivers) {
    Value target = LLVM::AddrSpaceCastOp::create(b, getClusterPointer(), to.value());
    NVVM::CpAsyncBulkGlobalToSharedClusterOp::create(b, target, from, barrier, bytes, receivers,
                                                     /*l2CacheHint=*/Value());
  }

  void synchronizeCluster() {
    NVVM::ClusterArriveOp::create(b, UnitAttr());
    NVVM::ClusterWaitOp::create(b, UnitAttr());
  }

  void inlineRole(Region &role, ArrayRef<Int> arguments) {
    IRRewriter(b).inlineBlockBefore(&role.front(), b.getInsertionBlock(), b.getInsertionPoint(),
                                    unwrap(arguments));
  }

  KernelBuilder &b;
  TilingAttr tiling;
  RingLayout layout;
  Ptr shared;
  Int thread;
};

Ints lowerWait(KernelBuilder &b, MmaWaitOp op) {
  Ints sums = b.wrap(op.getSums());
  if (op.getPending() == 0)
    return {packWords(b, finishWgmma(b, sums))};
  NVVM::WgmmaWaitGroupSyncOp::create(b, op.getPending());
  return sums;
}

struct LowerRingPass : impl::LowerRingPassBase<LowerRingPass> {
  template <typename Op>
  void lowerEffect(function_ref<void(Ring, Op)> emit) {
    replaceEach<Op>(getOperation(), [&](KernelBuilder &b, Op op) {
      emit(Ring(b, op.getRing()), op);
      return Ints{};
    });
  }

  LogicalResult verifyRings() {
    WalkResult result = getOperation().walk([](Operation *op) -> WalkResult {
      auto create = dyn_cast<RingCreateOp>(op);
      if (!create)
        return success();
      if (!llvm::all_of(create->getUsers(),
                        llvm::IsaPred<RolesOp, RingFillOp, RingTakeOp, RingReleaseOp, MmaOp>))
        return LogicalResult(op->emitOpError() << "has a user that is no ring op");
      return verifyHopperTiling(create.getType().getTiling(), [&] { return op->emitOpError(); });
    });
    return failure(result.wasInterrupted());
  }

  void runOnOperation() override {
    if (failed(verifyRings()))
      return signalPassFailure();
    replaceEach<MmaWaitOp>(getOperation(), lowerWait);
    replaceEach<MmaOp>(getOperation(), [](KernelBuilder &b, MmaOp op) {
      return b.wrap(Ring(b, op.getRing()).multiply(op));
    });
    lowerEffect<RingFillOp>([](Ring ring, RingFillOp op) { ring.fill(op); });
    lowerEffect<RingTakeOp>([](Ring ring, RingTakeOp op) { ring.take(op.getStep()); });
    lowerEffect<RingReleaseOp>([](Ring ring, RingReleaseOp op) { ring.release(op.getStep()); });
    lowerEffect<RolesOp>([](Ring ring, RolesOp op) { ring.runRoles(op); });
    getOperation().walk([](RingCreateOp op) {
      KernelBuilder b(op);
      Ring(b, op).create();
      op.erase();
    });
  }
};

} // namespace
} // namespace mlir::crt
