#include "program/Run.h"

#include "product/Call.h"
#include "program/Interpreter.h"
#include "support/Error.h"

#include <algorithm>

namespace crt::program {
namespace {

/// The largest product, on the widest inputs, stands for the program when a device is chosen.
Problem findLargestProduct(const Invocation &invocation) {
  int64_t limbs = 1;
  for (const View &input : invocation.inputs)
    limbs = std::max(limbs, input.limbs);
  Problem largest{.update = {{1, 0}, {0, 0}, /*isJoined=*/1}};
  for (const abi::Step &step : invocation.steps) {
    const Value &lhs = invocation.values[step.operands[0]];
    const Value &rhs = invocation.values[step.operands[1]];
    if (step.action != abi::Action::Matmul ||
        1.0 * lhs.rows * rhs.rows * lhs.columns <= 1.0 * largest.m() * largest.n() * largest.k())
      continue;
    largest.a.view = View::interleaved(0, lhs.rows, lhs.columns, limbs);
    largest.b.view = View::interleaved(0, rhs.rows, rhs.columns, limbs);
    largest.c = View::interleaved(0, lhs.rows, rhs.rows, 2 * limbs + 1);
  }
  largest.c.isOnGpu = std::ranges::any_of(invocation.inputs, &View::isOnGpu) ||
                      std::ranges::any_of(invocation.results, &View::isOnGpu);
  return largest;
}

const abi::KernelSet &findKernels(const abi::Program &program, std::string_view target) {
  for (const abi::KernelSet &kernels : std::span(program.targets, program.targetCount))
    if (kernels.target == target)
      return kernels;
  fail(CRT_DEVICE_UNAVAILABLE, program.name, " was not compiled for ", target,
       "; add that to its targets");
}

} // namespace

void run(Context &context, const abi::Program &program, std::span<const crt_matrix *const> matrices,
         void *stream) {
  Invocation invocation = readInvocation(program, matrices);
  crt_options options = crt_default_options();
  options.stream = stream;
  std::string reason;
  Backend &backend = context.chooseBackend(findLargestProduct(invocation), options, reason);
  const abi::KernelSet &kernels = findKernels(program, backend.getMachine().catalogue->target);

  Call call(backend, context.host(), options, /*isQuery=*/false, /*onlyEnqueues=*/false, nullptr);
  for (auto [views, name] :
       {std::pair{&invocation.inputs, &nameInput}, {&invocation.results, &nameResult}})
    for (size_t index = 0; index < views->size(); ++index)
      if (const View &view = (*views)[index]; view.denseBytes() > 0)
        backend.requireReachable(name(index).c_str(), view.data, view.isOnGpu);
  // Host threads read host inputs, which earlier work on the stream may still be writing.
  if (!std::ranges::all_of(invocation.inputs, &View::isOnGpu))
    backend.wait();
  interpret(invocation, kernels, backend);
}

} // namespace crt::program
