#include "compiler/Kernels/MapKernels.h"

#include "compiler/Descriptor.h"
#include "compiler/Kernels/Kernels.h"

namespace mlir::crt {
namespace {

class KernelEmitter {
public:
  KernelEmitter(Mapping &m, Operation *op, StringRef name) : m(m), op(op), name(name) {}

  LogicalResult emit() {
    using enum abi::Kind;
    switch (m.descriptor.kind) {
    case Split:
      return emit(Pattern::Quads, emitSplit);
    case Matmul:
      // Making the attribute proves the scheme, or aborts.
      if (m.descriptor.hasWideModuli())
        SchemeAttr::ofKernels(op->getContext(), abi::kKaratsuba);
      return emit(Pattern::Product, emitMatmul);
    case Reconstruct: {
      BasisAttr basis = getPlanesOfEnd(op).getBasis();
      return m.descriptor.reducesByWord() ? emit(Pattern::Quads, emitModularReconstruct, basis)
                                          : emit(Pattern::Quads, emitReconstruct, basis);
    }
    case ReadResidues:
      return emit(Pattern::Quads, emitReadResidues);
    case SplitWide:
      return emit(Pattern::Strips, emitSplitWide);
    case Combine:
      return emit(Pattern::Strips, emitCombine);
    case ReconstructWide:
      return emit(Pattern::Strips, emitReconstructWide);
    case Scan:
      return emit(Pattern::Runs, emitScan);
    case CheckWidth:
      return emit(Pattern::Runs, emitCheckWidth);
    case Add:
      return emit(Pattern::Entries, emitAdd);
    case Remainder:
      return emit(Pattern::Entries, emitRemainder);
    case Mirror:
      return emit(Pattern::Entries, emitMirror);
    case ScanExponents:
      return emit(Pattern::Runs, emitScanExponents);
    case ScanMagnitudes:
      return emit(Pattern::Runs, emitScanMagnitudes);
    case Summarize:
      return emit(Pattern::Teams, emitSummarize);
    case ChooseScales:
      return emit(Pattern::Entries, emitChooseScales);
    case Quantize:
      return emit(Pattern::Entries, emitQuantize);
    case Round:
      return emit(Pattern::Entries, emitRound);
    case SumEntries:
      return emit(Pattern::Teams, emitSumEntries);
    case SumSpecials:
      return emit(Pattern::Entries, emitSumSpecials);
    case AddResidues:
      return emit(Pattern::Quads, emitAddResidues);
    case ClearPadding:
      return emit(Pattern::Quads, emitClearPadding);
    case Wrap:
      return emit(Pattern::Entries, emitWrap);
    case Direct:
      return emit(Pattern::Teams, m.descriptor.element == abi::Element::Integer ? emitDirectIntegers
                                                                                : emitDirectFloats);
    case MergeSums:
      return emit(Pattern::Entries, emitMergeSums);
    case RoundSums:
      return emit(Pattern::Entries, emitRoundSums);
    case ReduceWord:
      return emit(Pattern::Entries, emitReduceWord);
    case MarkSpecials:
      return emit(Pattern::Entries, emitMarkSpecials);
    case Rescale:
      return emit(Pattern::Entries, emitRescale);
    case QuantizeAny:
      return emit(Pattern::Entries, emitQuantizeAny);
    case Accumulate:
      return emit(Pattern::Entries, emitAccumulate);
    case RoundAny:
      return emit(Pattern::Entries, emitRoundAny);
    case SwapRows:
      return emit(Pattern::Entries, emitSwapRows);
    case Eliminate:
      return emit(Pattern::Teams, emitEliminate);
    }
    llvm_unreachable("every kind of kernel has a body");
  }

private:
  template <typename Arguments, typename... Extra>
  LogicalResult emit(Pattern pattern, void (*body)(Mapping &, const Record<Arguments> &, Extra...),
                     Extra... extra) {
    auto error = [&] {
      return op->emitOpError() << "cannot take " << m.tiling << " on " << m.target.name << ": ";
    };
    if (failed(m.verifyTiling(pattern, error)))
      return failure();
    m.descriptor.argumentBytes = sizeof(Arguments);
    body(m, Record<Arguments>(m.b, m.begin(name)), extra...);
    return success();
  }

  Mapping &m;
  Operation *op;
  StringRef name;
};

LogicalResult verifyFitsKernel(Operation *op, const abi::Kernel &kernel) {
  if (PlanesType planes = getPlanesOfEnd(op);
      planes && (!planes.findKernelScheme() || (planes.getScheme() && planes.getBasis().isWide())))
    return op->emitOpError() << "has a scheme that no kernel implements";
  if (kernel.kind == abi::Kind::Split && kernel.bytes > abi::kMaxSplitWords * kWordBytes)
    return op->emitOpError() << "splits " << 8 * kernel.bytes
                             << " bits, but byte moduli take at most "
                             << abi::kMaxSplitWords * kWordBits << "; use a wide basis or digits";
  // The error bound needs the anchors to move on time.
  auto tiling = op->getAttrOfType<TilingAttr>(TilingAttr::kKey);
  if (isa<DirectOp>(op) && (8 % tiling.getStages() != 0 || tiling.getBand() > 8))
    return op->emitOpError() << "takes 1, 2, 4 or 8 stages, and a band of at most 8";
  return success();
}

LogicalResult mapKernel(ModuleOp module, func::FuncOp function, unsigned globalSpace,
                        MappingFactory makeMapping) {
  if (function.empty() || !llvm::hasNItems(function.front(), 2) ||
      !isOneKernel(&function.front().front()))
    return function.emitOpError() << "is no outlined kernel: it must hold one kernel op";
  Operation *op = &function.front().front();
  auto tiling = op->getAttrOfType<TilingAttr>(TilingAttr::kKey);
  if (!tiling)
    return op->emitOpError() << "has no tiling; run --crt-choose-tilings first";
  abi::Kernel descriptor = describeKernel(op);
  descriptor.taskRows = tiling.getRows();
  descriptor.taskColumns = tiling.getColumns();
  descriptor.rowsAtOnce = 1;

  KernelBuilder b(op->getLoc(), globalSpace);
  // The body takes the function's name, and tables may enter the module's symbols meanwhile.
  std::string name = function.getName().str();
  OwningOpRef<func::FuncOp> detached = function;
  b.setInsertionPointAfter(function);
  function->remove();
  if (failed(verifyFitsKernel(op, descriptor)) ||
      failed(KernelEmitter(*makeMapping(b, tiling, descriptor), op, name).emit()))
    return failure();
  module->setAttr(kDescriptorKey, encodeDescriptor(b.getContext(), descriptor));
  return success();
}

} // namespace

LogicalResult mapKernels(ModuleOp program, unsigned globalSpace, MappingFactory makeMapping) {
  bool hasFailed = false;
  for (auto module : program.getOps<ModuleOp>())
    if (module->hasAttr(kKernelKey))
      for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
        hasFailed |= failed(mapKernel(module, function, globalSpace, makeMapping));
  return failure(hasFailed);
}

} // namespace mlir::crt
