// A task is a block of threads.

#include "compiler/Gpu/GpuStrip.h"
#include "compiler/Gpu/Products.h"
#include "compiler/Gpu/WarpStores.h"
#include "compiler/Kernels/MapKernels.h"
#include "compiler/Passes.h"

namespace mlir::crt {

#define GEN_PASS_DEF_MAPTOGPUPASS
#include "compiler/Passes.h.inc"

namespace {

/// In a column-major quad task a warp takes this many rows, so that both its loads along a column
/// and its stores along a row fill 32-byte sectors.
constexpr int64_t kColumnMajorRows = 4;

constexpr int64_t kMaxRunLanes = 16;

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
    if (pattern == Pattern::Strips)
      return verifyGpuStripTiling(target, tiling, error);
    if (pattern == Pattern::Quads &&
        (tiling.getColumns() != kGpuLayout.tileColumns() || kGpuLayout.tileRows % rows != 0 ||
         getWarps() % kColumnMajorRows != 0 || rows % getWarps() != 0))
      return error()
             << "this op takes 128 columns, rows that divide 128, and warps that divide the "
                "rows and come in fours";
    if (pattern == Pattern::Runs &&
        (threads % rows != 0 || kWarpThreads % (threads / rows) != 0 ||
         tiling.getStages() > kMaxRunLanes || !llvm::isPowerOf2_64(tiling.getStages())))
      return error() << "a scan takes from 1 to 32 threads for each row, and at most "
                     << kMaxRunLanes << " stages, both powers of two";
    if (pattern == Pattern::Teams && rows != 1)
      return error() << "this op takes one row";
    if ((pattern == Pattern::Entries || pattern == Pattern::Teams) &&
        rows * tiling.getColumns() % threads != 0)
      return error() << "this op takes threads that divide its entries";
    return success();
  }

  Ptr begin(StringRef name) override {
    bool isPaired = abi::comesInPairs(descriptor.kind);
    int64_t argumentBytes = descriptor.argumentBytes * (isPaired ? 2 : 1);
    Type pointer = LLVM::LLVMPointerType::get(b.getContext());
    auto function = b.beginFunction(name, {pointer, pointer});
    passByValue(function, 0, argumentBytes, kLimbBytes);
    passByValue(function, 1, sizeof(abi::LaunchRange), alignof(abi::LaunchRange));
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
    Record<abi::LaunchRange> range(b, Ptr(b, function.getArgument(1)));
    tasks = {range[&abi::LaunchRange::firstTask], range[&abi::LaunchRange::endTask]};
    b.item = (range[&abi::LaunchRange::firstItem] + readRegister<NVVM::BlockIdYOp>(b)).zext(64);
    Ptr arguments(b, function.getArgument(0));
    return isPaired ? arguments + readRegister<NVVM::BlockIdZOp>(b) * descriptor.argumentBytes
                    : arguments;
  }

  void forEachQuads(Int rows, Int columns, Int isColumnMajor,
                    function_ref<void(ArrayRef<Quad>)> body) override {
    std::pair<Int, Int> task = locateTask(rows, columns, isColumnMajor);
    body(llvm::map_to_vector(llvm::seq(getQuadCount()), [&](int64_t i) {
      return locateQuad(task, isColumnMajor, b.i64(i), getQuadCount());
    }));
  }

  void forEachQuad(Int rows, Int columns, Int isColumnMajor,
                   function_ref<void(const Quad &)> body) override {
    std::pair<Int, Int> task = locateTask(rows, columns, isColumnMajor);
    b.loop(b.i64(getQuadCount()),
           [&](Int i) { body(locateQuad(task, isColumnMajor, i, getQuadCount())); });
  }

  void forEachLoneQuad(Int rows, Int columns, Int isColumnMajor,
                       function_ref<void(const Quad &)> body) override {
    descriptor.rowsAtOnce = getQuadCount();
    std::pair<Int, Int> task = locateTask(rows * getQuadCount(), columns, isColumnMajor);
    body(locateQuad({task.first / getQuadCount(), task.second}, isColumnMajor, b.i64(0), 1));
  }

  /// The four entries are the lanes of one vector, so that they share each constant.
  void storeEntries(const MatrixRef &result, const Quad &quad, const std::array<Ints, 4> &inputs,
                    ComputeEntry compute) override {
    Ints vectors;
    for (size_t i = 0; i < inputs[0].size(); ++i)
      vectors.push_back(gatherLanes({inputs[0][i], inputs[1][i], inputs[2][i], inputs[3][i]}));
    Int columns = kGpuLayout.columnOf(quad.word.zext(32), b.iota(4).zext(32)).zext(64);
    WarpStores(*this, result).storeEntries(quad.row, columns, compute(columns, vectors));
  }

  /// A loop over the lanes. Registers cannot be indexed, so inputs and results move along in turn.
  Ints computeSparingly(ArrayRef<Int> inputs, int64_t limbs,
                        function_ref<Ints(ArrayRef<Int>)> body) override {
    Ints state = llvm::map_to_vector(inputs, [](Int input) { return input.spread(4); });
    state.append(limbs, b.i64(0).spread(4));
    state = b.fold(b.i32(0), b.i32(4), state, [&](Int, ArrayRef<Int> before) {
      Ints entering =
          llvm::map_to_vector(before.drop_back(limbs), [](Int input) { return input.lane(0); });
      llvm::append_range(entering, body(Ints(entering)));
      Ints after;
      for (auto [lanes, last] : llvm::zip_equal(before, entering))
        after.push_back(gatherLanes({lanes.lane(1), lanes.lane(2), lanes.lane(3), last}));
      return after;
    });
    return Ints(ArrayRef(state).take_back(limbs));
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
    int64_t lanes = tiling.getStages();
    Int isReal = row < matrix.rows;
    body({min(row, matrix.rows - 1), column, b.iota(lanes) * perRow, b.i64(lanes * perRow),
          select(isReal, end, 0), isReal & (isColumnMajor | (thread % perRow == 0))});
  }

  /// Down a column a warp's threads have different rows, and their updates coalesce as they are.
  Int combineRuns(const MatrixRef &matrix, Int value, Combine combine) override {
    return select(matrix.isColumnMajor(), value,
                  combineLanes(value, combine, tiling.getThreads() / tiling.getRows()));
  }

  int64_t getTeamSize() const override { return kWarpThreads; }
  Int isTeamLeader() override { return thread % kWarpThreads == 0; }
  Int combineTeam(Int value, Combine combine) override {
    return combineLanes(value, combine, kWarpThreads);
  }

  void synchronizeTeam() override { synchronizeWarp(b); }

  Int shareInTeam(Int value, Int member) override {
    return shuffle(b, NVVM::ShflKind::idx, value, member.zext(32));
  }

  /// LLVM would widen the factors, and multiply them in three instructions.
  Int multiplyAddWords(Int lhs, Int rhs, Int sum) override {
    if (int64_t lanes = sum.lanes(); lanes > 1)
      return gatherLanes(llvm::map_to_vector(llvm::seq(lanes), [&](int64_t i) {
        return multiplyAddWords(lhs.spread(lanes).lane(i), rhs.spread(lanes).lane(i), sum.lane(i));
      }));
    Ints operands{lhs.zext(kWordBits), rhs.zext(kWordBits), sum};
    return {b, LLVM::InlineAsmOp::create(b, sum.type(), unwrap(operands),
                                         "mad.wide.s32 $0, $1, $2, $3;", "=l,r,r,l",
                                         /*has_side_effects=*/false, /*is_align_stack=*/false,
                                         LLVM::tailcallkind::TailCallKind::None, {}, {})
                   .getRes()};
  }

  void issueLoads() override { synchronizeWarp(b); }

  Int anyInTeam(Int mask) override {
    // A reduction of the vector would first pack its lanes into bits.
    Int own = mask.lane(0);
    for (int64_t lane = 1; lane < mask.lanes(); ++lane)
      own = own | mask.lane(lane);
    return {b, NVVM::VoteSyncOp::create(b, b.getI1Type(), b.i32(-1), own, NVVM::VoteSyncKind::any)};
  }

  /// Neighbouring blocks take the rows of a tile, which lie side by side in every plane.
  void forEachStrip(Int rows, Int columns, Int, function_ref<void(Strip &)> body) override {
    Int block = tasks.first + readRegister<NVVM::BlockIdXOp>(b);
    Int tiles = ceilDiv(columns, kGpuLayout.tileColumns()).zext(32);
    Int tile = block / rows.zext(32);
    body(*makeGpuStrip(*this, (tile / tiles).zext(64), (block % rows.zext(32)).zext(64),
                       (tile % tiles * kGpuLayout.tileColumns()).zext(64)));
  }

  void emitProduct(const Product &product) override {
    descriptor.maxDepth = Product::kMaxDepth;
    if (target.isa == Isa::Ampere)
      return emitAmpereProduct(*this, product, tasks);
    // Moving registers between warpgroups needs their number at entry to be fixed.
    kernel->setAttr(NVVM::NVVMDialect::getMinctasmAttrName(), b.getI32IntegerAttr(1));
    kernel->setAttr(NVVM::NVVMDialect::getClusterDimAttrName(),
                    b.getDenseI32ArrayAttr({static_cast<int32_t>(tiling.getCluster()), 1, 1}));
    emitHopperProduct(*this, product, tasks);
  }

private:
  void passByValue(LLVM::LLVMFuncOp function, unsigned index, int64_t bytes, int64_t alignment) {
    function.setArgAttr(index, LLVM::LLVMDialect::getByValAttrName(),
                        TypeAttr::get(LLVM::LLVMArrayType::get(b.getI8Type(), bytes)));
    function.setArgAttr(index, LLVM::LLVMDialect::getAlignAttrName(),
                        b.getI64IntegerAttr(alignment));
    function.setArgAttr(index, NVVM::NVVMDialect::getGridConstantAttrName(), b.getUnitAttr());
  }

  int64_t getWarps() const { return tiling.getThreads() / kWarpThreads; }

  /// The block's first row and column. Consecutive blocks are neighbours in memory.
  std::pair<Int, Int> locateTask(Int rows, Int columns, Int isColumnMajor) {
    Int block = tasks.first + readRegister<NVVM::BlockIdXOp>(b);
    Int fastCount = select(isColumnMajor, ceilDiv(rows, tiling.getRows()),
                           ceilDiv(columns, tiling.getColumns()))
                        .zext(32);
    Int slow = block / fastCount;
    Int fast = block - slow * fastCount;
    return {(select(isColumnMajor, fast, slow) * tiling.getRows()).zext(64),
            (select(isColumnMajor, slow, fast) * tiling.getColumns()).zext(64)};
  }

  int64_t getQuadCount() const { return tiling.getRows() / getWarps(); }

  Quad locateQuad(std::pair<Int, Int> task, Int isColumnMajor, Int index, int64_t count) {
    Int warp = thread / kWarpThreads;
    Int lane = thread % kWarpThreads;
    Int across =
        warp % kColumnMajorRows * (kWarpThreads / kColumnMajorRows) + lane / kColumnMajorRows;
    Int down =
        (warp / kColumnMajorRows * count + index) * kColumnMajorRows + lane % kColumnMajorRows;
    Int row = asIndex(task.first + select(isColumnMajor, down, warp * count + index));
    Int word = asIndex(task.second / 4 + select(isColumnMajor, across, lane));
    return {row, word, row, word};
  }

  /// Joins a value across each `width` adjacent threads of the warp.
  Int combineLanes(Int value, Combine combine, int64_t width) {
    for (int64_t distance = 1; distance < width; distance *= 2)
      value = combine(value, shuffle(b, NVVM::ShflKind::bfly, value, b.i32(distance)));
    return value;
  }

  LLVM::LLVMFuncOp kernel;
  Int thread;
  Tasks tasks;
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
