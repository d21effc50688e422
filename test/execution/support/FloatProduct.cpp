#include "support/FloatProduct.h"

#include "support/FloatOracle.h"

namespace crt::test {
namespace {

testing::AssertionResult multiplyAndJudge(const Target &target, const FloatProduct &product,
                                          const FloatOracle &oracle) {
  StagedProduct staged = stage(target, product);
  Outcome outcome = multiply(target, staged.call, product.workspace);
  return staged.judge(outcome, oracle.accepts(loadFloats(staged.c), product.accuracy));
}

} // namespace

FloatProduct normalProduct(Random &random, Shape shape, Precisions precisions) {
  return {.a = normalMatrix(random, shape.m, shape.k, precisions.a),
          .b = normalMatrix(random, shape.k, shape.n, precisions.b),
          .precisions = precisions};
}

FloatProduct phiProduct(Random &random, Shape shape, Precisions precisions, double phi) {
  return {.a = phiMatrix(random, shape.m, shape.k, precisions.a, phi),
          .b = phiMatrix(random, shape.k, shape.n, precisions.b, phi),
          .precisions = precisions};
}

StagedProduct stage(const Target &target, const FloatProduct &product) {
  crt_memory memory = target.backend.memory;
  std::optional<StoredMatrix> b;
  if (product.form == Form::General)
    b = storeFloats(product.b, product.precisions.b, product.bLayout, memory);
  StoredMatrix c(product.a.rows(), product.b.columns(), static_cast<int>(product.precisions.c),
                 {.type = CRT_FLOAT64, .layout = product.cLayout}, memory);
  if (product.c.rows() > 0)
    overwrite(c, product.c);

  StagedProduct staged(storeFloats(product.a, product.precisions.a, product.aLayout, memory),
                       std::move(b), std::move(c), product.form);
  crt_options &options = staged.call.options;
  options.alpha[0] = product.alpha.hi;
  options.alpha[1] = product.alpha.lo;
  options.beta[0] = product.beta.hi;
  options.beta[1] = product.beta.lo;
  options.accuracy = product.accuracy;
  options.window_bits = product.accuracy == CRT_WINDOW ? product.windowBits : 0;
  return staged;
}

FloatMatrix resultOf(const Target &target, const FloatProduct &product) {
  StagedProduct staged = stage(target, product);
  EXPECT_TRUE(
      staged.judge(multiply(target, staged.call, product.workspace), testing::AssertionSuccess()));
  return loadFloats(staged.c);
}

testing::AssertionResult keepsPromise(const Target &target, const FloatProduct &product) {
  return multiplyAndJudge(target, product, FloatOracle(product));
}

testing::AssertionResult keepsGuarantees(const Target &target, FloatProduct product) {
  product.accuracy = CRT_ROUNDED;
  FloatOracle oracle(product);
  testing::AssertionResult verdict = multiplyAndJudge(target, product, oracle);
  product.accuracy = CRT_BOUNDED;
  return verdict ? multiplyAndJudge(target, product, oracle) : verdict;
}

} // namespace crt::test
