#include "compiler/Gpu/Hardware.h"

namespace mlir::crt {

Ptr getSharedMemory(KernelBuilder &b) {
  constexpr StringLiteral kName = "crt_shared";
  constexpr unsigned kSwizzlePeriodBytes = 1024;
  auto module = b.getInsertionBlock()->getParent()->getParentOfType<ModuleOp>();
  if (!module.lookupSymbol(kName)) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(module.getBody());
    LLVM::GlobalOp::create(b, LLVM::LLVMArrayType::get(b.getI8Type(), 0), /*isConstant=*/false,
                           LLVM::Linkage::External, kName, Attribute(), kSwizzlePeriodBytes,
                           kSharedSpace);
  }
  return {b, LLVM::AddressOfOp::create(b, LLVM::LLVMPointerType::get(b.getContext(), kSharedSpace),
                                       kName)};
}

} // namespace mlir::crt
