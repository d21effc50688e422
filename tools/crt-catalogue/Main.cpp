// The build runs this once for each target, to make the kernels inside the runtime, and on
// demand to make the candidates that crt-tune times.

#include "compiler/Emit/Candidates.h"
#include "compiler/Emit/Catalogue.h"
#include "compiler/Emit/CodeGen.h"
#include "compiler/Passes.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

namespace cl = llvm::cl;
using namespace mlir;
using namespace mlir::crt;

int main(int argc, char **argv) {
  llvm::InitLLVM llvm(argc, argv);
  cl::opt<std::string> targetName("target", cl::desc("The machine to build for"), cl::Required);
  cl::opt<std::string> output("o", cl::desc("The object file; ptxas's log goes beside it"),
                              cl::Required);
  cl::opt<std::string> tablePath("table", cl::desc("A tuning table, if not the built-in one"));
  cl::opt<std::string> ptxas("ptxas",
                             cl::desc("The path of ptxas; without it, GPU kernels stay PTX"));
  cl::opt<bool> makesCandidates("candidates", cl::desc("Generate crt-tune's candidates instead"));
  cl::list<std::string> ops("ops", cl::desc("With --candidates: only for these ops"),
                            cl::CommaSeparated);
  cl::ParseCommandLineOptions(argc, argv, "Generates the runtime's kernels for one target\n");

  DialectRegistry registry;
  registerDialects(registry);
  prepareCodeGen(registry);
  MLIRContext context(registry);
  context.loadDialect<CrtDialect>();
  context.printOpOnDiagnostic(false);
  Location nowhere = UnknownLoc::get(&context);

  const Target *target = findTarget(targetName, nowhere);
  FailureOr<TuningTable> table = TuningTable::load(tablePath, nowhere);
  if (!target || failed(table))
    return EXIT_FAILURE;
  FailureOr<CatalogueObject> catalogue = makesCandidates
                                             ? buildCandidates(context, *target, *table, ops, ptxas)
                                             : buildCatalogue(context, *target, *table, ptxas);
  if (failed(catalogue))
    return EXIT_FAILURE;

  llvm::ExitOnError exitOnError("crt-catalogue: ");
  exitOnError(writeFile(output + ".log", catalogue->assemblerLog));
  exitOnError(writeFile(output, catalogue->object));
  return EXIT_SUCCESS;
}
