include "mlir/Pass/PassBase.td"

defvar KernelDialects = ["::mlir::arith::ArithDialect", "::mlir::LLVM::LLVMDialect",
                         "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"];
defvar GpuDialects = !listconcat(KernelDialects, ["::mlir::NVVM::NVVMDialect"]);

class TargetOption<string default>
    : Option<"targetName", "target", "std::string", "\"" # default # "\"", "The machine to build for">;

def ExpandPass : Pass<"crt-expand", "::mlir::ModuleOp"> {
  let summary = "Expand crt.gemm into split, matmul and reconstruct";
  let description = [{
    Takes the smallest basis that recovers the product. Operands of more than 16,448 bits are first
    cut into digits, whose products are added up.
  }];
}

def DecomposeWidePass : Pass<"crt-decompose-wide", "::mlir::ModuleOp"> {
  let summary = "Rewrite the split and reconstruct of a wide basis as products against tables";
}

def ChooseTilingsPass : Pass<"crt-choose-tilings", "::mlir::ModuleOp"> {
  let summary = "Give each kernel op that has no tiling the one in the tuning table";
  let options = [TargetOption<"sm_90a">,
                 Option<"tablePath", "table", "std::string", "", "A tuning table, if not the built-in one">];
}

def OutlineKernelsPass : Pass<"crt-outline-kernels", "::mlir::ModuleOp"> {
  let summary = "Move each kernel op into a module of its own, and launch it";
  let dependentDialects = ["::mlir::func::FuncDialect"];
}

def MapToGpuPass : Pass<"crt-map-to-gpu", "::mlir::ModuleOp"> {
  let summary = "Build each outlined kernel's body for the threads of a GPU";
  let options = [TargetOption<"sm_90a">];
  let dependentDialects = GpuDialects;
}

def MapToCpuPass : Pass<"crt-map-to-cpu", "::mlir::ModuleOp"> {
  let summary = "Build each outlined kernel's body as vector code, one task for each call";
  let options = [TargetOption<"avx2">];
  let dependentDialects = KernelDialects;
}

def ExpandArithmeticPass : Pass<"crt-expand-arithmetic", "::mlir::ModuleOp"> {
  let summary = "Expand crt.reduce and crt.lift into primitives, alike for every target";
  let dependentDialects = KernelDialects;
}

def LowerRingPass : Pass<"crt-lower-ring", "::mlir::ModuleOp"> {
  let summary = "Lower warp roles, the ring and its products to barriers, TMA and wgmma";
  let dependentDialects = GpuDialects;
}

def LowerGpuPrimitivesPass : Pass<"crt-lower-gpu-primitives", "::mlir::ModuleOp"> {
  let summary = "Lower crt.dot4 and crt.permute to dp4a and prmt";
  let dependentDialects = GpuDialects;
}

def LowerCpuPrimitivesPass : Pass<"crt-lower-cpu-primitives", "::mlir::ModuleOp"> {
  let summary = "Lower crt.dot4 and crt.permute to the target's vector instructions";
  let options = [TargetOption<"avx2">];
  let dependentDialects = KernelDialects;
}
