#include "compiler/Program/Compile.h"

#include "compiler/Emit/ObjectBuilder.h"
#include "compiler/Kernels/Descriptor.h"
#include "compiler/Program/Header.h"
#include "compiler/Program/Steps.h"
#include "compiler/Transforms/Functions.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::crt {
namespace {

/// A function for each op, with nothing else in it.
OwningOpRef<ModuleOp> isolate(ArrayRef<Operation *> ops, Location location) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(location);
  for (auto [index, op] : llvm::enumerate(ops)) {
    auto b = ImplicitLocOpBuilder::atBlockEnd(op->getLoc(), module->getBody());
    buildFunctionAround(b, "step" + std::to_string(index), op);
  }
  return module;
}

/// Adds an abi::KernelSet for each target, with a kernel for each of `ops`.
FailureOr<llvm::Constant *> addKernelSets(ObjectBuilder &object, ArrayRef<Operation *> ops,
                                          const CompileOptions &options, Location location) {
  SmallVector<ObjectBuilder::Link> links;
  for (auto [index, target] : llvm::enumerate(options.targets)) {
    OwningOpRef<ModuleOp> module = isolate(ops, location);
    PassManager passes(location.getContext());
    buildKernelPipeline(passes, *target, options.tablePath);
    if (failed(passes.run(*module)))
      return failure();

    SymbolTable symbols(*module);
    SmallVector<ModuleOp> kernels;
    module->walk([&](LaunchOp launch) {
      kernels.push_back(symbols.lookup<ModuleOp>(launch.getKernel().getRootReference()));
    });
    FailureOr<llvm::Constant *> code = object.addCode(*target, kernels);
    if (failed(code))
      return failure();
    auto descriptors = llvm::map_to_vector<0>(kernels, decodeDescriptor);
    size_t start = index * sizeof(abi::KernelSet);
    links.append(
        {{start + offsetof(abi::KernelSet, target), object.addString(target->name)},
         {start + offsetof(abi::KernelSet, kernels), object.addArray<abi::Kernel>(descriptors)},
         {start + offsetof(abi::KernelSet, code), *code}});
  }
  return object.addArray<abi::KernelSet>(std::vector<abi::KernelSet>(options.targets.size()),
                                         links);
}

void addProgram(ObjectBuilder &object, const ProgramSteps &program, llvm::Constant *kernelSets,
                uint32_t targetCount) {
  func::FuncOp function = program.function;
  abi::Program counts{abi::kVersion, function.getNumArguments(),
                      static_cast<uint32_t>(program.steps.size()), function.getNumResults(),
                      targetCount};
  object.publish(
      getProgramSymbol(function),
      object.addRecord(
          counts, {{offsetof(abi::Program, name), object.addString(function.getName())},
                   {offsetof(abi::Program, steps), object.addArray<abi::Step>(program.steps)},
                   {offsetof(abi::Program, results), object.addArray<int64_t>(program.results)},
                   {offsetof(abi::Program, numbers), object.addArray<uint64_t>(program.numbers)},
                   {offsetof(abi::Program, targets), kernelSets}}));
}

} // namespace

FailureOr<CompiledPrograms> compilePrograms(ModuleOp module, const CompileOptions &options) {
  PassManager passes(module.getContext());
  passes.addPass(createSymbolDCEPass());
  buildExpansionPipeline(passes, options.fromLinalg);
  passes.addPass(createCSEPass());
  if (failed(passes.run(module)))
    return failure();

  SmallVector<func::FuncOp> functions = llvm::filter_to_vector(
      module.getOps<func::FuncOp>(), [](func::FuncOp function) { return function.isPublic(); });
  if (functions.empty())
    return module.emitError() << "there is no public function to compile";
  SmallVector<Operation *> kernelOps;
  std::vector<ProgramSteps> programs;
  for (func::FuncOp function : functions) {
    if (failed(verifyCName(function)))
      return failure();
    FailureOr<ProgramSteps> program = describeFunction(function, kernelOps);
    if (failed(program))
      return failure();
    programs.push_back(std::move(*program));
  }

  ObjectBuilder object(module.getLoc(), options.ptxas);
  FailureOr<llvm::Constant *> kernelSets =
      addKernelSets(object, kernelOps, options, module.getLoc());
  if (failed(kernelSets))
    return failure();
  for (const ProgramSteps &program : programs)
    addProgram(object, program, *kernelSets, options.targets.size());
  return CompiledPrograms{object.emit(), emitHeader(functions)};
}

} // namespace mlir::crt
