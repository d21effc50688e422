#ifndef CRTGEMM_COMPILER_EMIT_OBJECTBUILDER_H
#define CRTGEMM_COMPILER_EMIT_OBJECTBUILDER_H

#include "compiler/Emit/CodeGen.h"

namespace mlir::crt {

/// An object file for the host: kernels of any targets, and the ABI's structs as plain bytes.
/// Whatever adds something gives its address.
class ObjectBuilder {
public:
  /// A pointer field of a struct, and what it points to.
  struct Link {
    size_t offset;
    llvm::Constant *address;
  };

  /// Without `ptxas`, GPU kernels stay PTX for the driver to assemble.
  ObjectBuilder(Location location, StringRef ptxas);

  /// An abi::Code for each of the lowered kernels. One that is listed again is compiled once.
  FailureOr<llvm::Constant *> addCode(const Target &target, ArrayRef<ModuleOp> kernels);

  /// `links` are in the order of their offsets.
  llvm::Constant *addBytes(StringRef bytes, ArrayRef<Link> links = {});
  llvm::Constant *addString(StringRef text) { return addBytes(text.str() + '\0'); }
  template <typename Struct>
  llvm::Constant *addArray(ArrayRef<Struct> values, ArrayRef<Link> links = {}) {
    return addBytes({reinterpret_cast<const char *>(values.data()), values.size() * sizeof(Struct)},
                    links);
  }
  template <typename Struct>
  llvm::Constant *addRecord(const Struct &value, ArrayRef<Link> links = {}) {
    return addArray<Struct>(value, links);
  }

  /// Gives it a symbol for the linker, which no shared library exports.
  void publish(const Twine &name, llvm::Constant *address);

  std::string emit() { return generator.emit(*module); }
  /// What ptxas said of each kernel.
  const std::string &getAssemblerLog() const { return assemblerLog; }
  /// Whether it said that this one spills registers.
  bool spills(ModuleOp kernel) const { return spilling.contains(kernel); }

private:
  using Code = std::array<llvm::Constant *, 2>;

  FailureOr<SmallVector<Code>> compileForCpu(const Target &target, ArrayRef<ModuleOp> kernels);
  FailureOr<SmallVector<Code>> compileForGpu(const Target &target, ArrayRef<ModuleOp> kernels);
  llvm::Constant *getNull();
  llvm::Constant *addGlobal(llvm::Constant *value);

  std::string ptxas;
  llvm::LLVMContext context;
  CodeGenerator generator;
  std::unique_ptr<llvm::Module> module;
  std::string assemblerLog;
  DenseSet<ModuleOp> spilling;
};

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_EMIT_OBJECTBUILDER_H
