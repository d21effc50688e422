#include "support/IntegerProduct.h"

#include <algorithm>

namespace crt::test {
namespace {

IntegerMatrix times(const IntegerMatrix &a, const IntegerMatrix &b) {
  IntegerMatrix product(a.rows(), b.columns());
  for (int64_t i = 0; i < a.rows(); ++i)
    for (int64_t k = 0; k < a.columns(); ++k)
      if (a(i, k) != 0)
        for (int64_t j = 0; j < b.columns(); ++j)
          mpz_addmul(product(i, j).get_mpz_t(), a(i, k).get_mpz_t(), b(k, j).get_mpz_t());
  return product;
}

/// Misses a wrong result with probability 2^-64.
bool passesFreivalds(const IntegerProduct &product, const IntegerMatrix &actual) {
  Random random;
  IntegerMatrix x = randomNaturals(random, actual.columns(), 1, 64);
  IntegerProduct projected{.a = product.a,
                           .b = times(product.b, x),
                           .c = product.beta == 0 ? IntegerMatrix() : times(product.c, x),
                           .alpha = product.alpha,
                           .beta = product.beta};
  return std::ranges::equal(times(actual, x), exactValue(projected));
}

int64_t queryResultLimbs(const Target &target, const crt_matrix &a, const crt_matrix &b,
                         const IntegerProduct &product) {
  crt_options options = optionsFor(product);
  options.beta[0] = 0;
  if (product.form == Form::Gram)
    options.b_bits = options.a_bits;
  crt_report report{};
  EXPECT_EQ(crt_query(target.context, &a, &b, nullptr, &options, &report), CRT_OK)
      << crt_last_error();
  if (product.beta == 0)
    return std::max<int64_t>(1, report.result_limbs);
  return limbsFor(std::max(report.result_bits, signedBits(product.c)) + 1);
}

} // namespace

IntegerProduct randomProduct(Random &random, Shape shape, int64_t aBits, int64_t bBits) {
  return {.a = randomIntegers(random, shape.m, shape.k, aBits),
          .b = randomIntegers(random, shape.k, shape.n, bBits)};
}

IntegerProduct gramProduct(const IntegerMatrix &x, Form form) {
  return {.a = x, .b = x.transposed(), .form = form};
}

crt_options optionsFor(const IntegerProduct &product) {
  crt_options options = crt_default_options();
  options.alpha[0] = product.alpha;
  options.beta[0] = product.beta;
  options.a_bits = product.aBits;
  options.b_bits = product.bBits;
  options.modulus = borrow(product.modulus);
  return options;
}

StagedProduct stage(const Target &target, const IntegerProduct &product) {
  crt_memory memory = target.backend.memory;
  StoredMatrix a = storeIntegers(product.a, product.aStorage, memory);
  std::optional<StoredMatrix> b;
  if (product.form == Form::General)
    b = storeIntegers(product.b, product.bStorage, memory);

  int64_t limbs = product.cStorage.limbs;
  if (limbs == 0)
    limbs = queryResultLimbs(target, a.view(), b ? b->view() : crt_transpose(a.view()), product);
  StoredMatrix c(product.a.rows(), product.b.columns(), limbs, product.cStorage, memory);
  if (product.beta != 0)
    overwrite(c, product.c);

  StagedProduct staged(std::move(a), std::move(b), std::move(c), product.form);
  staged.call.options = optionsFor(product);
  return staged;
}

IntegerMatrix exactValue(const IntegerProduct &product) {
  IntegerMatrix sums = times(product.a, product.b);
  return IntegerMatrix::generate(sums.rows(), sums.columns(), [&](int64_t i, int64_t j) {
    mpz_class value = product.alpha * sums(i, j);
    if (product.beta != 0)
      value += product.beta * product.c(i, j);
    if (product.modulus != 0)
      mpz_mod(value.get_mpz_t(), value.get_mpz_t(), product.modulus.get_mpz_t());
    return value;
  });
}

testing::AssertionResult isValueOf(const IntegerProduct &product, const IntegerMatrix &actual) {
  constexpr int64_t kLeastScreenedSize = 8;
  bool isWorthScreening = product.modulus == 0 && actual.rows() == product.a.rows() &&
                          actual.columns() == product.b.columns() &&
                          std::min(actual.rows(), actual.columns()) >= kLeastScreenedSize;
  if (isWorthScreening && passesFreivalds(product, actual))
    return testing::AssertionSuccess();
  return areEqual(actual, exactValue(product));
}

testing::AssertionResult isExact(const IntegerProduct &product, const StagedProduct &staged,
                                 const Outcome &outcome) {
  IntegerMatrix actual = loadIntegers(staged.c);
  testing::AssertionResult values = isValueOf(product, actual);
  if (values && product.beta == 0 &&
      signedBits(actual) > std::max<int64_t>(1, outcome.report.result_bits))
    values = testing::AssertionFailure() << "the result has " << signedBits(actual)
                                         << " bits, the report " << outcome.report.result_bits;
  if (!values)
    values << "\n  operands of " << signedBits(product.a) << " and " << signedBits(product.b)
           << " bits, modulus " << abbreviate(product.modulus);
  return staged.judge(outcome, values);
}

testing::AssertionResult isExact(const Target &target, const IntegerProduct &product) {
  StagedProduct staged = stage(target, product);
  return isExact(product, staged, multiply(target, staged.call, product.workspace));
}

Outcome outcomeOf(const Target &target, const IntegerProduct &product) {
  StagedProduct staged = stage(target, product);
  Outcome outcome = multiply(target, staged.call, product.workspace);
  EXPECT_TRUE(isExact(product, staged, outcome));
  return outcome;
}

} // namespace crt::test
