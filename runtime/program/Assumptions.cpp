#include "program/Assumptions.h"

#include "support/Error.h"

#include <algorithm>
#include <bit>

namespace crt::program {
namespace {

using abi::Action;

constexpr double kLog2OfZero = -std::numeric_limits<double>::infinity();

/// What takes a bound on a row's entries to one on its norm.
double getLog2OfRoot(uint64_t length) {
  if (length == 0)
    return kLog2OfZero;
  return std::has_single_bit(length) ? std::countr_zero(length) / 2.0
                                     : std::log2(length) / 2 + kLog2Slack;
}

double addLog2(double first, double second) {
  auto [smaller, larger] = std::minmax(first, second);
  if (smaller == kLog2OfZero)
    return larger;
  return larger + (smaller == larger ? 1 : std::log2(1 + std::exp2(smaller - larger)) + kLog2Slack);
}

} // namespace

Assumptions::Assumptions(const Invocation &invocation, Backend &backend)
    : invocation(invocation), backend(backend), isNeeded(invocation.steps.size()),
      bounds(invocation.steps.size()) {
  for (size_t index = invocation.steps.size(); index-- > 0;) {
    const abi::Step &step = invocation.steps[index];
    if (step.action == Action::Assume)
      isNeeded[index] = true;
    if (isNeeded[index] && step.action != Action::Split)
      isNeeded[step.operands[0]] = isNeeded[step.operands[1]] = true;
  }
}

void Assumptions::visit(size_t index) {
  if (!isNeeded[index])
    return;
  const Value &value = invocation.values[index];
  bounds[index] =
      value.rows == 0 || value.columns == 0 ? Bounds{kLog2OfZero, kLog2OfZero} : infer(index);
  const abi::Step &step = invocation.steps[index];
  if (step.action == Action::Assume && bounds[index].entry > step.boundLog2)
    fail(CRT_ENTRY_TOO_WIDE, invocation.program.name, " assumes that a product stays within 2^",
         step.boundLog2, ", but the norms of its operands allow 2^", bounds[index].entry);
}

Assumptions::Bounds Assumptions::infer(size_t index) {
  const abi::Step &step = invocation.steps[index];
  const Bounds &lhs = bounds[step.operands[0]];
  const Bounds &rhs = bounds[step.operands[1]];
  switch (step.action) {
  case Action::Split: {
    const View &matrix = invocation.values[step.operands[0]].matrix;
    return measure(step.isTransposed != 0 ? matrix.transposed() : matrix);
  }
  case Action::Matmul: {
    double entry = lhs.rowNorm + rhs.rowNorm;
    return {entry, entry + getLog2OfRoot(invocation.values[index].columns)};
  }
  case Action::AddResidues:
    return {addLog2(lhs.entry, rhs.entry), addLog2(lhs.rowNorm, rhs.rowNorm)};
  default:
    return lhs;
  }
}

Assumptions::Bounds Assumptions::measure(const View &matrix) {
  abi::IntegerSummary summary{};
  int64_t bytes = sizeof summary + matrix.rows * sizeof(double);
  abi::Address space = backend.scanSpace.reserve(bytes);
  backend.clear(space, bytes);
  Launcher(backend, *backend.getMachine().catalogue,
           abi::classifyShape(matrix.rows, matrix.rows, matrix.columns))
      .launch(
          abi::Kind::Scan,
          abi::ScanArguments{.source = matrix, .lines = space + sizeof summary, .summary = space},
          {matrix.rows, matrix.columns, matrix.limbs});
  backend.read(&summary, space, sizeof summary);

  double squares = getSquaresBound(summary, matrix.columns);
  // Sums past the range of doubles are infinite, and then the width alone gives the bound.
  auto bits = static_cast<double>(summary.bits);
  double rowNorm =
      std::min(std::log2(squares) / 2 + kLog2Slack, bits + getLog2OfRoot(matrix.columns));
  return {std::min(bits, rowNorm), rowNorm};
}

} // namespace crt::program
