#include "gemm/ConvertedProduct.h"

#include "values/Converter.h"

namespace crt {
namespace {

/// A copy of a matrix at `space` in host memory, filled if `isRead`. It steps `space` past that.
Matrix materialize(CpuBackend &host, const Matrix &matrix, abi::Address &space, bool isRead) {
  Matrix copy = matrix.packedAt(space, matrix.isColumnMajor());
  if (isRead)
    host.upload(Role::A, matrix, copy);
  space += matrix.denseBytes();
  return copy;
}

} // namespace

void multiplyConverted(Context &context, const crt_converted_matrix &a,
                       const crt_converted_matrix *b, const crt_converted_matrix &c,
                       bool cIsAliased, crt_options options, Report *report) {
  requireArgument(!options.batch, "converted matrices come in no batches");
  Converter left("A", a), right("B", b ? *b : a), result("C", c);
  options.a_bits = options.b_bits = 0;
  Operand ofA{left.getMatrix(), a.bits};
  Matrix converted = result.getMatrix();
  Request request = makeRequest(ofA, b ? Operand{right.getMatrix().transposed(), b->bits} : ofA,
                                &converted, options);
  requireArgument(a.get && (!b || b->get) && (c.get || !request.epilogue.readsC()),
                  "a matrix that is read has no get function");
  requireArgument(c.set != nullptr, "C has no set function");

  // A GPU's copies convert as they go. The CPU's kernels read matrices where they lie.
  CpuBackend &host = context.host();
  Backend &backend = context.chooseBackend(request, options, report);
  bool holdsResult = &backend == &host;
  Call call(backend, host, options, Mode::Run, report);
  admit(call, request);
  if (holdsResult || cIsAliased) {
    abi::Address space =
        host.conversions.reserve(request.a().denseBytes() + (b ? request.b().denseBytes() : 0) +
                                 (holdsResult ? converted.denseBytes() : 0));
    // They declare no widths: a scan is possible now, and often saves moduli.
    Operand first{materialize(host, request.a(), space, /*isRead=*/true)};
    request.operands = {first, b ? Operand{materialize(host, request.b(), space, /*isRead=*/true)}
                                 : first};
    if (holdsResult)
      request.c = materialize(host, converted, space, request.epilogue.readsC());
  }
  multiply(call, request);
  if (holdsResult) {
    call.checkHost();
    host.download(request.c, converted);
  }
  call.finish();
}

} // namespace crt
