#include "compiler/Kernels/Descriptor.h"
#include "compiler/Passes.h"

namespace mlir::crt {

#define GEN_PASS_DEF_OUTLINEKERNELSPASS
#include "compiler/Passes.h.inc"

namespace {

/// A module, new in `symbols`, with one function of the same name that holds a copy of `op`.
ModuleOp outline(Operation *op, SymbolTable &symbols) {
  ImplicitLocOpBuilder b(op->getLoc(), op->getContext());
  auto module = ModuleOp::create(b, getKernelName(op));
  module->setAttr(kKernelKey, b.getUnitAttr());
  StringAttr name = symbols.insert(module);

  b.setInsertionPointToStart(module.getBody());
  auto function =
      func::FuncOp::create(b, name, b.getFunctionType(op->getOperandTypes(), op->getResultTypes()));
  b.setInsertionPointToStart(function.addEntryBlock());
  Operation *copy = b.clone(*op);
  copy->setOperands(function.getArguments());
  func::ReturnOp::create(b, copy->getResults());
  return module;
}

struct OutlineKernelsPass : impl::OutlineKernelsPassBase<OutlineKernelsPass> {
  void runOnOperation() override {
    SmallVector<Operation *> ops;
    for (auto function : getOperation().getOps<func::FuncOp>())
      function.walk([&](Operation *op) {
        if (op->hasTrait<Kernel>())
          ops.push_back(op);
      });

    SymbolTable symbols(getOperation());
    // Ops that differ only in their operands share a kernel.
    llvm::DenseMap<std::tuple<OperationName, Attribute, Type>, StringAttr> names;
    for (Operation *op : ops) {
      OpBuilder b(op);
      StringAttr &name = names[{op->getName(), op->getAttrDictionary(),
                                b.getFunctionType(op->getOperandTypes(), op->getResultTypes())}];
      if (!name)
        name = outline(op, symbols).getSymNameAttr();
      auto launch = LaunchOp::create(b, op->getLoc(), op->getResultTypes(),
                                     SymbolRefAttr::get(name), op->getOperands());
      op->replaceAllUsesWith(launch);
      op->erase();
    }
  }
};

} // namespace
} // namespace mlir::crt
