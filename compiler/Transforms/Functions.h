#ifndef CRTGEMM_COMPILER_TRANSFORMS_FUNCTIONS_H
#define CRTGEMM_COMPILER_TRANSFORMS_FUNCTIONS_H

#include "compiler/Mlir.h"

namespace mlir::crt {

/// Builds a function that applies a copy of `op` to its arguments, and returns the results.
inline void buildFunctionAround(ImplicitLocOpBuilder &b, StringRef name, Operation *op) {
  auto function =
      func::FuncOp::create(b, name, b.getFunctionType(op->getOperandTypes(), op->getResultTypes()));
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(function.addEntryBlock());
  Operation *copy = b.clone(*op);
  copy->setOperands(function.getArguments());
  func::ReturnOp::create(b, copy->getResults());
}

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_TRANSFORMS_FUNCTIONS_H
