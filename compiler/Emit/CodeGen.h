// From a lowered kernel module to machine code.
#ifndef CRTGEMM_COMPILER_EMIT_CODEGEN_H
#define CRTGEMM_COMPILER_EMIT_CODEGEN_H

#include "compiler/Target.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace mlir::crt {

/// Registers LLVM's back ends, and the translations to LLVM IR.
void prepareCodeGen(DialectRegistry &registry);

/// LLVM's back end for one target. Each thread needs its own.
class CodeGenerator {
public:
  explicit CodeGenerator(const Target &target);

  /// Translates and optimises. Gives null after a diagnostic.
  std::unique_ptr<llvm::Module> translate(ModuleOp kernel, llvm::LLVMContext &context);
  std::unique_ptr<llvm::Module> createModule(StringRef name, llvm::LLVMContext &context);
  /// PTX text for a GPU, an object file for a CPU.
  std::string emit(llvm::Module &module);

private:
  void adopt(llvm::Module &module);

  const Target &target;
  std::unique_ptr<llvm::TargetMachine> machine;
};

/// Replaces the file only once the new one is whole.
llvm::Error writeFile(StringRef path, StringRef contents);

struct Cubin {
  std::string image;
  std::string log; ///< Registers, stack and spills.

  bool spills() const;
};

/// Emits a module's kernel into `ptx` and assembles it. While it spills registers, this asks for
/// fewer resident blocks, so that no tiling in a table can cost a spill.
FailureOr<Cubin> assembleWithoutSpills(StringRef ptxas, const Target &target, llvm::Module &module,
                                       std::string &ptx, Location location);

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_EMIT_CODEGEN_H
