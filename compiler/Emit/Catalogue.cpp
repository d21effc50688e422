#include "compiler/Emit/Catalogue.h"

#include "compiler/Emit/CodeGen.h"
#include "compiler/Emit/Prototypes.h"
#include "compiler/Kernels/Descriptor.h"
#include "compiler/Passes.h"
#include "mlir/IR/Threading.h"
#include "llvm/IR/Constants.h"
#include "llvm/Linker/Linker.h"

namespace mlir::crt {
namespace {

/// The keys for which the table chose the kernel that `function` launches.
struct Choice {
  func::FuncOp function;
  abi::ShapeClass shape;
  uint32_t moduli;
};

Operation *getKernelOp(func::FuncOp function) {
  return function.front().getTerminator()->getPrevNode();
}

/// Replaces a prototype by one copy for each tiling that the table gives it under some key.
LogicalResult specialize(func::FuncOp prototype, const Target &target, const TuningTable &table,
                         SmallVector<Choice> &choices) {
  abi::Kernel kernel = describeKernel(getKernelOp(prototype));
  TuningKey key = getTuningKey(getKernelOp(prototype), kernel);
  bool takesAnyCount = kernel.moduli == abi::kChainLength && kernel.kind != abi::Kind::Reconstruct;
  llvm::DenseMap<Attribute, func::FuncOp> copies;
  OpBuilder b(prototype);

  for (uint32_t shape = 0; shape < abi::kShapeClassCount; ++shape) {
    key.shape = static_cast<abi::ShapeClass>(shape);
    for (key.moduli = takesAnyCount ? 1 : kernel.moduli; key.moduli <= kernel.moduli;
         ++key.moduli) {
      TilingAttr tiling = table.choose(target, key);
      if (!tiling)
        return prototype.emitError()
               << "the tuning table has no row for " << key.op << " on " << target.name;
      func::FuncOp &copy = copies[tiling];
      if (!copy) {
        copy = cast<func::FuncOp>(b.clone(*prototype));
        copy.setName((prototype.getName() + "_" + Twine(copies.size())).str());
        getKernelOp(copy)->setAttr(TilingAttr::kKey, tiling);
      }
      if (choices.empty() || choices.back().function != copy || choices.back().shape != key.shape)
        choices.push_back({copy, key.shape, 0});
      choices.back().moduli = key.moduli;
    }
  }
  prototype.erase();
  return success();
}

/// The object file: descriptors as plain bytes, beside pointers to the code.
class ObjectBuilder {
public:
  ObjectBuilder(const Target &target, Location location)
      : target(target), generator(target.isGpu() ? *findTarget("generic", location) : target),
        module(generator.createModule(target.name, context)) {}

  LogicalResult addCpuKernels(ArrayRef<ModuleOp> kernels) {
    for (ModuleOp kernel : kernels) {
      std::unique_ptr<llvm::Module> translated = generator.translate(kernel, context);
      if (!translated || llvm::Linker::linkModules(*module, std::move(translated)))
        return failure();
      llvm::Function *entry = module->getFunction(*kernel.getName());
      entry->setLinkage(llvm::GlobalValue::InternalLinkage);
      code[kernel] = {entry, getNull()};
    }
    return success();
  }

  LogicalResult addGpuKernels(ArrayRef<ModuleOp> kernels, StringRef ptxas) {
    SmallVector<std::string> ptx(kernels.size());
    SmallVector<Cubin> cubins(kernels.size());
    auto compile = [&](size_t index) -> LogicalResult {
      ModuleOp kernel = kernels[index];
      llvm::LLVMContext ownContext;
      CodeGenerator ownGenerator(target);
      std::unique_ptr<llvm::Module> translated = ownGenerator.translate(kernel, ownContext);
      if (!translated)
        return failure();
      ptx[index] = ownGenerator.emit(*translated);
      FailureOr<Cubin> cubin =
          ptxas.empty() ? Cubin() : assemble(ptxas, target, ptx[index], kernel.getLoc());
      cubins[index] = cubin.value_or(Cubin());
      return cubin;
    };
    if (failed(failableParallelForEachN(ModuleOp(kernels.front()).getContext(), 0, kernels.size(),
                                        compile)))
      return failure();

    for (auto [kernel, text, cubin] : llvm::zip_equal(kernels, ptx, cubins)) {
      // Newer GPUs can run sm_80's PTX, but not sm_90a's.
      bool keepsPtx = ptxas.empty() || target.isa == Isa::Ampere;
      code[kernel] = {ptxas.empty() ? getNull() : addBytes(cubin.image),
                      keepsPtx ? addBytes(text + '\0') : getNull()};
      assemblerLog += cubin.log;
    }
    return success();
  }

  CatalogueObject finish(ArrayRef<std::pair<ModuleOp, abi::Kernel>> entries) {
    abi::Catalogue header{abi::kVersion, static_cast<uint32_t>(entries.size()), target.layout, {}};
    llvm::copy(BasisAttr::getByteChain(), header.chain.begin());
    std::string descriptors;
    SmallVector<llvm::Constant *> pointers;
    for (const auto &[kernel, descriptor] : entries) {
      descriptors += asBytes(descriptor);
      llvm::append_range(pointers, code[kernel]);
    }
    publish("catalogue", addBytes(asBytes(header)));
    publish("kernels", addBytes(descriptors));
    publish("code", addGlobal(llvm::ConstantArray::get(
                        llvm::ArrayType::get(getNull()->getType(), pointers.size()), pointers)));
    return {generator.emit(*module), assemblerLog};
  }

private:
  template <typename Struct>
  static StringRef asBytes(const Struct &value) {
    return {reinterpret_cast<const char *>(&value), sizeof value};
  }

  llvm::Constant *getNull() {
    return llvm::ConstantPointerNull::get(llvm::PointerType::getUnqual(context));
  }

  llvm::GlobalVariable *addGlobal(llvm::Constant *value) {
    auto *global = new llvm::GlobalVariable(*module, value->getType(), /*isConstant=*/true,
                                            llvm::GlobalValue::PrivateLinkage, value);
    global->setAlignment(llvm::Align(alignof(std::max_align_t)));
    return global;
  }

  llvm::Constant *addBytes(StringRef bytes) {
    return addGlobal(llvm::ConstantDataArray::getString(context, bytes, /*AddNull=*/false));
  }

  void publish(StringRef role, llvm::Constant *value) {
    auto *global = cast<llvm::GlobalVariable>(value);
    global->setName("crt_" + role + "_" + target.name);
    global->setLinkage(llvm::GlobalValue::ExternalLinkage);
    global->setVisibility(llvm::GlobalValue::HiddenVisibility);
  }

  const Target &target;
  llvm::LLVMContext context;
  CodeGenerator generator;
  std::unique_ptr<llvm::Module> module;
  llvm::DenseMap<Operation *, std::array<llvm::Constant *, 2>> code;
  std::string assemblerLog;
};

} // namespace

FailureOr<CatalogueObject> buildCatalogue(MLIRContext &context, const Target &target,
                                          const TuningTable &table, StringRef ptxas) {
  OwningOpRef<ModuleOp> program = buildPrototypes(context);
  SmallVector<Choice> choices;
  for (auto prototype : llvm::to_vector(program->getOps<func::FuncOp>()))
    if (failed(specialize(prototype, target, table, choices)))
      return failure();

  PassManager passes(&context);
  (target.isGpu() ? buildNvvmPipeline : buildCpuPipeline)(passes, target.name, /*tablePath=*/"");
  if (failed(passes.run(*program)))
    return failure();

  auto kernels = llvm::to_vector(program->getOps<ModuleOp>());
  ObjectBuilder object(target, program->getLoc());
  if (failed(target.isGpu() ? object.addGpuKernels(kernels, ptxas) : object.addCpuKernels(kernels)))
    return failure();

  SymbolTable symbols(*program);
  return object.finish(llvm::map_to_vector<0>(choices, [&](Choice choice) {
    auto kernel = symbols.lookup<ModuleOp>(
        cast<LaunchOp>(getKernelOp(choice.function)).getKernel().getRootReference());
    abi::Kernel descriptor = decodeDescriptor(kernel);
    descriptor.shape = choice.shape;
    descriptor.moduli = choice.moduli;
    return std::pair{kernel, descriptor};
  }));
}

} // namespace mlir::crt
