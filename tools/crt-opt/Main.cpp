#include "compiler/Passes.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::crt::registerDialects(registry);
  mlir::crt::registerPasses();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "crtgemm's optimiser\n", registry));
}
