#include "program/Interpreter.h"

#include "plan/Ends.h"
#include "program/Assumptions.h"
#include "program/Storage.h"
#include "support/Error.h"

#include <utility>

namespace crt::program {
namespace {

using abi::Action;
using abi::Step;

class Interpreter {
public:
  Interpreter(Invocation &invocation, const abi::KernelSet &kernels, Backend &backend)
      : invocation(invocation), kernels(kernels), backend(backend), machine(backend.getMachine()),
        storage(placeValues(invocation, backend)), status(backend.getStatus(false)) {}

  void run() {
    Assumptions assumptions(invocation, backend);
    for (size_t index = 0; index < invocation.steps.size(); ++index) {
      assumptions.visit(index);
      const Value &value = invocation.values[index];
      if (value.rows > 0 && value.columns > 0)
        execute(index);
    }
    deliver();
  }

private:
  void execute(size_t index) {
    const Step &step = invocation.steps[index];
    const Value &result = invocation.values[index];
    const Value &lhs = invocation.values[step.operands[0]];
    const Value &rhs = invocation.values[step.operands[1]];
    switch (step.action) {
    case Action::Input:
      return takeInput(index);
    case Action::Digit:
    case Action::Transpose:
    case Action::Assume:
      return; // Views, which their places make.
    case Action::Add:
      return add(step, lhs.matrix, rhs.matrix, result.matrix);
    case Action::Wrap:
      return launch(step, abi::WrapArguments{lhs.matrix, result.matrix, step.width},
                    {result.rows, result.columns, result.matrix.limbs});
    case Action::Remainder:
      return reduce(step, lhs.matrix, result.matrix);
    case Action::Reconstruct:
    case Action::ReadResidues:
      return reconstruct(step, lhs.planes, result.matrix);
    case Action::Split:
      return split(step, step.isTransposed != 0 ? lhs.matrix.transposed() : lhs.matrix,
                   result.planes);
    case Action::Matmul:
      return multiply(step, lhs, rhs, result);
    case Action::AddResidues:
    case Action::ClearPadding:
      return launch(step,
                    abi::ResidueArguments{lhs.planes, rhs.planes, result.planes, result.rows,
                                          result.columns, getModuli(step), step.numberCount,
                                          step.negatesLhs},
                    {result.rows, result.columns, step.numberCount});
    }
  }

  /// Runs the step's own kernel.
  template <typename Arguments>
  void launch(const Step &step, const Arguments &arguments, const Grid &grid) {
    backend.launchCode(kernels.kernels[step.kernel], kernels.code[step.kernel], &arguments, grid);
  }

  /// For the runtime's kernels.
  Launcher getLauncher(const View &matrix) const {
    return {backend, *machine.catalogue,
            abi::classifyShape(matrix.rows, matrix.columns, matrix.columns)};
  }

  abi::Address getModuli(const Step &step) {
    if (invocation.isWide(step))
      return backend.getTable({TableKey::Kind::WideModuli, {}});
    std::span moduli = invocation.getNumbers(step);
    return backend.getTable({TableKey::Kind::Basis, {moduli.begin(), moduli.end()}});
  }

  //===-- Matrices ----------------------------------------------------------------------------===//

  bool takeRaisedFlags() {
    backend.wait();
    abi::Status raised = std::exchange(status, {});
    return raised.entryTooWide != 0 || raised.resultTooWide != 0;
  }

  /// Storage can have more bits than the step's type.
  bool fitsType(const Step &step, const View &matrix) {
    int64_t bits = step.width - step.isSigned;
    if (bits == matrix.valueBits())
      return true;
    getLauncher(matrix).launch(abi::Kind::CheckWidth,
                               abi::CheckWidthArguments{matrix, bits, toAddress(&status)},
                               {matrix.rows, matrix.columns, matrix.limbs});
    return !takeRaisedFlags();
  }

  void takeInput(size_t index) {
    const Step &step = invocation.steps[index];
    const View &matrix = invocation.values[index].matrix;
    if (machine.stages(invocation.inputs[index]))
      backend.upload(Role::A, invocation.inputs[index], matrix);
    if (!fitsType(step, matrix))
      fail(CRT_ENTRY_TOO_WIDE, nameInput(index), " has an entry of more than ", step.width,
           " bits");
  }

  void add(const Step &step, const View &lhs, const View &rhs, const View &sum) {
    getLauncher(sum).launch(abi::Kind::Add,
                            abi::AddArguments{.lhs = lhs,
                                              .rhs = rhs,
                                              .result = sum,
                                              .negatesLhs = step.negatesLhs,
                                              .shiftLimbs = step.shiftLimbs,
                                              .status = toAddress(&status)},
                            {sum.rows, sum.columns, sum.limbs});
    if (takeRaisedFlags() || !fitsType(step, sum))
      fail(CRT_OUTPUT_TOO_NARROW, "a sum in ", invocation.program.name, " does not fit its ",
           step.width, "-bit type");
  }

  void reduce(const Step &step, const View &source, const View &result) {
    View dividend = View::planar(storage.scratch, result.rows, result.columns,
                                 countDividendLimbs(invocation, step));
    Launcher launcher = getLauncher(result);
    launcher.add(dividend, source);
    launcher.reduce(dividend, invocation.getNumbers(step));
    launcher.add(result, dividend);
  }

  /// No result that shares memory with an input is written until every input has been read.
  void deliver() {
    for (size_t index = 0; index < invocation.results.size(); ++index) {
      const View &landing = storage.landings[index];
      const View &computed = invocation.values[invocation.program.results[index]].matrix;
      if (computed != landing)
        getLauncher(landing).add(landing, computed);
    }
    for (size_t index = 0; index < invocation.results.size(); ++index) {
      const View &result = invocation.results[index];
      const View &landing = storage.landings[index];
      if (result.denseBytes() > 0 && machine.stages(result))
        backend.download(landing, result);
      else if (landing != result)
        getLauncher(result).add(result, landing);
    }
  }

  //===-- Planes ------------------------------------------------------------------------------===//

  template <typename Use>
  void withWideEnds(const Step &step, const View &matrix, Use use) {
    Launcher launcher = getLauncher(matrix);
    Problem problem;
    Plan plan = planWideEnd(invocation, step, machine);
    use(Ends(launcher, problem, plan, storage.scratch));
  }

  void split(const Step &step, const View &source, const abi::Planes &planes) {
    if (step.kernel == abi::kNoKernel)
      return withWideEnds(step, source, [&](const Ends &ends) {
        int64_t words = ceilDiv(invocation.steps[step.operands[0]].width, kWordBits);
        ends.split(Role::A, source, words, /*scales=*/0, {0, step.numberCount}, planes);
      });
    launch(step,
           abi::SplitArguments{.source = source,
                               .planes = planes,
                               .moduli = getModuli(step),
                               .modulusCount = step.numberCount},
           {source.rows, source.columns, step.numberCount});
  }

  void multiply(const Step &step, const Value &lhs, const Value &rhs, const Value &product) {
    if (lhs.columns == 0)
      backend.clear(product.planes.data, product.planes.planeStride * invocation.countPlanes(step));
    abi::MatmulArguments arguments{.lhs = lhs.planes,
                                   .rhs = rhs.planes,
                                   .product = product.planes,
                                   .rows = product.rows,
                                   .columns = product.columns,
                                   .moduli = getModuli(step),
                                   .modulusCount = step.numberCount};
    for (int64_t left = lhs.columns; left > 0; left -= arguments.depth) {
      arguments.depth = std::min(left, kernels.kernels[step.kernel].maxDepth);
      launch(step, arguments, {product.rows, product.columns, arguments.depth, step.numberCount});
      arguments.accumulates = 1;
      arguments.lhs.data += arguments.depth * machine.catalogue->layout.tileRows;
      arguments.rhs.data += arguments.depth * machine.catalogue->layout.tileRows;
    }
  }

  void reconstruct(const Step &step, const abi::Planes &planes, const View &result) {
    abi::ReconstructArguments arguments{.planes = planes, .result = result};
    if (step.kernel == abi::kNoKernel)
      return withWideEnds(step, result, [&](const Ends &ends) {
        ends.reconstruct(arguments, abi::Element::Integer);
      });
    launch(step, arguments,
           {result.rows, result.columns, invocation.steps[step.operands[0]].numberCount});
  }

  const Invocation &invocation;
  const abi::KernelSet &kernels;
  Backend &backend;
  const Machine &machine;
  Storage storage;
  abi::Status &status;
};

} // namespace

void interpret(Invocation &invocation, const abi::KernelSet &kernels, Backend &backend) {
  Interpreter(invocation, kernels, backend).run();
  backend.wait();
}

} // namespace crt::program
