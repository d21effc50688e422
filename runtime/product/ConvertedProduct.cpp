#include "product/ConvertedProduct.h"

#include "product/Arguments.h"
#include "product/Call.h"
#include "support/Converter.h"
#include "support/Error.h"

namespace crt {
namespace {

/// Points `view` at a copy of itself in host memory, filled if `isRead`, and steps `space` past it.
void materialize(CpuBackend &host, View &view, abi::Address &space, bool isRead) {
  View copy = view.packedAt(space, view.isColumnMajor());
  if (isRead)
    host.upload(Role::A, view, copy);
  view = copy;
  space += view.denseBytes();
}

} // namespace

void multiplyConverted(Context &context, const crt_converted_matrix &a,
                       const crt_converted_matrix *b, const crt_converted_matrix &c,
                       bool cIsAliased, crt_options options, Report *report) {
  if (report)
    *report = {};
  Converter left("A", a, 0), right("B", b ? *b : a, 1), result("C", c, 2);
  options.a_bits = a.bits;
  options.b_bits = b ? b->bits : a.bits;
  crt_matrix product = result.describe();
  Problem problem = readArguments(
      left.describe(), b ? right.describe() : crt_transpose(left.describe()), &product, options);
  requireArgument(a.get && (!b || b->get) && (c.get || !problem.readsC()),
                  "a matrix that is read has no get function");
  requireArgument(c.set != nullptr, "C has no set function");
  problem.a.view.converter = &left;
  problem.b.view.converter = b ? &right : &left;
  problem.c.converter = &result;

  // A GPU's copies convert as they go. The CPU's kernels read matrices where they lie.
  CpuBackend &host = context.host();
  std::string reason;
  Backend &backend = context.chooseBackend(problem, options, reason);
  bool holdsResult = &backend == &host;
  View converted = problem.c;
  if (holdsResult || cIsAliased) {
    // Earlier work on the stream may still be writing what the caller converts.
    Call(backend, host, options, /*isQuery=*/false, /*onlyEnqueues=*/false, nullptr).finish();
    abi::Address space = host.conversions.reserve(problem.a.view.denseBytes() +
                                                  (b ? problem.b.view.denseBytes() : 0) +
                                                  (holdsResult ? converted.denseBytes() : 0));
    materialize(host, problem.a.view, space, /*isRead=*/true);
    if (b)
      materialize(host, problem.b.view, space, /*isRead=*/true);
    else
      problem.b.view = problem.a.view;
    if (holdsResult)
      materialize(host, problem.c, space, problem.readsC());
    // A scan is possible now, and often saves moduli.
    options.a_bits = options.b_bits = 0;
  }
  context.runOn(backend, reason, problem, options, /*isQuery=*/false, report);
  if (holdsResult)
    host.download(problem.c, converted);
}

} // namespace crt
