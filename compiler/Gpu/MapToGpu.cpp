// A task is a block of threads.

#include "compiler/Gpu/Products.h"
#include "compiler/Kernels/MapKernels.h"
#include "compiler/Passes.h"

namespace mlir::crt {

#define GEN_PASS_DEF_MAPTOGPUPASS
#include "compiler/Passes.h.inc"

namespace {

/// In a column-major quad task a warp takes this many rows, so that both its loads along a column
/// and its stores along a row fill 32-byte sectors.
constexpr int64_t kColumnMajorRows = 4;
/// The loads that each thread of a scan keeps in flight.
constexpr int64_t kRunLanes = 4;
/// Interleaved entries of up to this many limbs leave through shared memory.
constexpr int64_t kMaxStagedLimbs = 8;
constexpr int64_t kStagingBytes = kWarpThreads * kMaxStagedLimbs * kLimbBytes;

class GpuMapping : public Mapping {
public:
  using Mapping::Mapping;

  LogicalResult verifyTiling(Pattern pattern, EmitError error) override {
    if (pattern == Pattern::Product)
      return target.isa == Isa::Hopper ? verifyHopperTiling(tiling, error)
                                       : verifyAmpereTiling(tiling, error);
    int64_t threads = tiling.getThreads();
    int64_t rows = tiling.getRows();
    if (threads % kWarpThreads != 0 || threads > kMaxBlockThreads)
      return error() << "a block has whole warps, and at most " << kMaxBlockThreads << " threads";
    if (pattern == Pattern::Quads &&
        (tiling.getColumns() != kGpuLayout.tileColumns() || kGpuLayout.tileRows % rows != 0 ||
         getWarps() % kColumnMajorRows != 0 || rows % getWarps() != 0))
      return error()
             << "this op takes 128 columns, rows that divide 128, and warps that divide the "
                "rows and come in fours";
    if (pattern == Pattern::Runs && threads % rows != 0)
      return error() << "a scan takes rows that divide its threads";
    if (pattern == Pattern::Entries && rows * tiling.getColumns() % threads != 0)
      return error() << "this op takes threads that divide its entries";
    return success();
  }

  Ptr begin(StringRef name, int64_t argumentBytes) override {
    auto function = b.beginFunction(name, LLVM::LLVMPointerType::get(b.getContext()));
    function.setArgAttr(0, LLVM::LLVMDialect::getByValAttrName(),
                        TypeAttr::get(LLVM::LLVMArrayType::get(b.getI8Type(), argumentBytes)));
    function.setArgAttr(0, LLVM::LLVMDialect::getAlignAttrName(), b.getI64IntegerAttr(kLimbBytes));
    function.setArgAttr(0, NVVM::NVVMDialect::getGridConstantAttrName(), b.getUnitAttr());
    function->setAttr(NVVM::NVVMDialect::getKernelFuncAttrName(), b.getUnitAttr());
    function->setAttr(NVVM::NVVMDialect::getMaxntidAttrName(),
                      b.getDenseI32ArrayAttr(tiling.getThreads()));
    if (tiling.getResident() > 0)
      function->setAttr(NVVM::NVVMDialect::getMinctasmAttrName(),
                        b.getI32IntegerAttr(tiling.getResident()));
    kernel = function;
    descriptor.threads = tiling.getThreads();
    descriptor.cluster = 1;
    thread = readRegister<NVVM::ThreadIdXOp>(b).zext(64);
    return {b, function.getArgument(0)};
  }

  void forEachQuads(Int rows, Int columns, Int isColumnMajor,
                    function_ref<void(ArrayRef<Quad>)> body) override {
    auto [firstRow, firstColumn] = locateTask(rows, columns, isColumnMajor);
    int64_t count = tiling.getRows() / getWarps();
    Int warp = thread / kWarpThreads;
    Int lane = thread % kWarpThreads;
    Int across =
        warp % kColumnMajorRows * (kWarpThreads / kColumnMajorRows) + lane / kColumnMajorRows;
    Int word = firstColumn / 4 + select(isColumnMajor, across, lane);
    body(llvm::map_to_vector(llvm::seq(count), [&](int64_t i) {
      Int down = (warp / kColumnMajorRows * count + i) * kColumnMajorRows + lane % kColumnMajorRows;
      Int row = firstRow + select(isColumnMajor, down, warp * count + i);
      return Quad{row, word, row, word};
    }));
  }

  /// The four entries are the lanes of one vector, so that they share each constant.
  void storeEntries(const MatrixRef &result, const Quad &quad, const std::array<Ints, 4> &inputs,
                    ComputeEntry compute) override {
    Ints vectors;
    for (size_t i = 0; i < inputs[0].size(); ++i)
      vectors.push_back(gatherLanes({inputs[0][i], inputs[1][i], inputs[2][i], inputs[3][i]}));
    Ints limbs = compute(kGpuLayout.columnOf(quad.word, b.iota(4)), vectors);

    auto forEachOfFour = [&](function_ref<void(Int column, Ints limbs)> store) {
      for (int64_t byte = 0; byte < 4; ++byte)
        store(columnOf(quad, byte),
              llvm::map_to_vector(limbs, [&](Int limb) { return limb.lane(byte); }));
    };
    auto storeDirectly = [&](Int column, ArrayRef<Int> entry) {
      b.when(column < result.columns, [&] {
        storeLimbs(entry, result.limbs, result.entry(quad.row, column), result.limbStride);
      });
    };
    if (descriptor.element == abi::Element::Double)
      return forEachOfFour(storeDirectly);
    Int isInterleaved =
        (result.limbStride == kLimbBytes) & (result.columnStride == result.limbs * kLimbBytes);
    b.either(
        isInterleaved & (result.limbs > 1) & (result.limbs <= kMaxStagedLimbs),
        [&] {
          forEachOfFour([&](Int column, ArrayRef<Int> entry) {
            storeStaged(result, quad.row, column, entry);
          });
        },
        [&] { forEachOfFour(storeDirectly); });
  }

  void forEachEntry(Int rows, Int columns, function_ref<void(Int, Int)> body) override {
    auto [firstRow, firstColumn] = locateTask(rows, columns, b.boolean(false));
    b.loop(thread, b.i64(tiling.getRows() * tiling.getColumns()), b.i64(tiling.getThreads()),
           [&](Int index) {
             Int row = firstRow + index / tiling.getColumns();
             Int column = firstColumn + index % tiling.getColumns();
             b.when((row < rows) & (column < columns), [&] { body(row, column); });
           });
  }

  void forEachRun(const MatrixRef &matrix, function_ref<void(const Run &)> body) override {
    Int isColumnMajor = matrix.isColumnMajor();
    auto [firstRow, firstColumn] = locateTask(matrix.rows, matrix.columns, isColumnMajor);
    int64_t perRow = tiling.getThreads() / tiling.getRows();
    Int row = firstRow + select(isColumnMajor, thread % tiling.getRows(), thread / perRow);
    Int column = firstColumn + select(isColumnMajor, thread / tiling.getRows(), thread % perRow);
    Int end = min(firstColumn + tiling.getColumns(), matrix.columns);
    b.when((row < matrix.rows) & (column < end), [&] {
      body({row, column, b.iota(kRunLanes) * perRow, b.i64(kRunLanes * perRow), end});
    });
  }

  void emitProduct(const Product &product) override {
    descriptor.maxDepth = product.getMaxDepth();
    if (target.isa == Isa::Ampere)
      return emitAmpereProduct(*this, product);
    // Moving registers between warpgroups needs their number at entry to be fixed.
    kernel->setAttr(NVVM::NVVMDialect::getMinctasmAttrName(), b.getI32IntegerAttr(1));
    kernel->setAttr(NVVM::NVVMDialect::getClusterDimAttrName(),
                    b.getDenseI32ArrayAttr({static_cast<int32_t>(tiling.getCluster()), 1, 1}));
    emitHopperProduct(*this, product);
  }

private:
  int64_t getWarps() const { return tiling.getThreads() / kWarpThreads; }

  /// The block's first row and column. Consecutive blocks are neighbours in memory.
  std::pair<Int, Int> locateTask(Int rows, Int columns, Int isColumnMajor) {
    Int block = readRegister<NVVM::BlockIdXOp>(b);
    Int fastCount = select(isColumnMajor, ceilDiv(rows, tiling.getRows()),
                           ceilDiv(columns, tiling.getColumns()))
                        .zext(32);
    Int slow = block / fastCount;
    Int fast = block - slow * fastCount;
    return {select(isColumnMajor, fast, slow).zext(64) * tiling.getRows(),
            select(isColumnMajor, slow, fast).zext(64) * tiling.getColumns()};
  }

  void storeLimbs(ArrayRef<Int> limbs, Int count, Ptr entry, Int stride) {
    b.store(limbs.front(), entry);
    for (size_t i = 1; i < limbs.size(); ++i)
      b.storeIf(count > i, limbs[i], entry + i * stride);
    if (descriptor.element == abi::Element::Integer)
      b.loop(count.like(limbs.size()), count,
             [&](Int i) { b.store(limbs.back(), entry + i * stride); });
  }

  /// A thread's own stores would each touch a part of a sector. So the warp lays its 32 adjacent
  /// entries out in shared memory, and copies them from there in order.
  void storeStaged(const MatrixRef &result, Int row, Int column, ArrayRef<Int> limbs) {
    descriptor.sharedBytes = getWarps() * kStagingBytes;
    Int lane = thread.zext(32) % kWarpThreads;
    Int count = result.limbs.zext(32);
    Ptr staging = getSharedMemory(b) + thread.zext(32) / kWarpThreads * kStagingBytes;
    storeLimbs(limbs, count, staging + lane * count * kLimbBytes, b.i32(kLimbBytes));
    NVVM::SyncWarpOp::create(b, b.i32(-1));

    Int firstColumn = column - lane.zext(64);
    Int end = min(result.columns - firstColumn, kWarpThreads).zext(32) * count;
    Ptr from = staging + lane * kLimbBytes;
    Ptr to = result.entry(row, firstColumn) + lane.zext(64) * kLimbBytes;
    constexpr int64_t kRoundBytes = kWarpThreads * kLimbBytes;
    int64_t usual = std::min<int64_t>(descriptor.element == abi::Element::Integer ? limbs.size() - 1
                                                                                  : limbs.size(),
                                      kMaxStagedLimbs);
    Ints loaded = llvm::map_to_vector(
        llvm::seq(usual), [&](int64_t i) { return b.load(from + i * kRoundBytes, kLimbBits); });
    for (auto [i, limb] : llvm::enumerate(loaded))
      b.storeIf(lane + i * kWarpThreads < end, limb, to + i * kRoundBytes);
    if (descriptor.element == abi::Element::Integer)
      b.loop(b.i32(usual), ceilDiv(max(end - lane, 0), kWarpThreads), [&](Int i) {
        Int limb = b.load(from + i * kRoundBytes, kLimbBits);
        b.store(limb, to + i * kRoundBytes);
      });
    NVVM::SyncWarpOp::create(b, b.i32(-1));
  }

  LLVM::LLVMFuncOp kernel;
  Int thread;
};

struct MapToGpuPass : impl::MapToGpuPassBase<MapToGpuPass> {
  using Base::Base;

  void runOnOperation() override {
    const Target *target = findTarget(targetName, "gpu", getOperation().getLoc());
    auto makeMapping = [&](KernelBuilder &b, TilingAttr tiling, abi::Kernel &descriptor) {
      return std::make_unique<GpuMapping>(b, *target, tiling, descriptor);
    };
    if (!target || failed(mapKernels(getOperation(), kGlobalSpace, makeMapping)))
      signalPassFailure();
  }
};

} // namespace
} // namespace mlir::crt
