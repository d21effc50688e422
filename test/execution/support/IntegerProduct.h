#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_INTEGERPRODUCT_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_INTEGERPRODUCT_H

#include "support/Call.h"
#include "support/IntegerMatrix.h"

namespace crt::test {

/// alpha A B + beta C, reduced if there is a modulus, and how to ask for it.
struct IntegerProduct {
  IntegerMatrix a, b, c;
  int alpha = 1, beta = 0;
  mpz_class modulus = 0;
  Form form = Form::General;
  Storage aStorage, bStorage, cStorage;
  int64_t aBits = 0, bBits = 0; ///< The declared widths.
  Workspace workspace;
};

/// Operands uniform over their signed widths.
IntegerProduct randomProduct(Random &random, Shape shape, int64_t aBits, int64_t bBits);
IntegerProduct gramProduct(const IntegerMatrix &x, Form form = Form::Gram);

/// The options borrow the product's modulus.
crt_options optionsFor(const IntegerProduct &product);

/// Unless its storage says otherwise, C gets the limbs that crt_query asks for.
StagedProduct stage(const Target &target, const IntegerProduct &product);

/// The value by GMP.
IntegerMatrix exactValue(const IntegerProduct &product);
/// As areEqual(actual, exactValue(product)), but large products are screened by Freivalds' check.
testing::AssertionResult isValueOf(const IntegerProduct &product, const IntegerMatrix &actual);

/// Whether the call on `staged` left the value of `product` in C, and nothing else anywhere.
testing::AssertionResult isExact(const IntegerProduct &product, const StagedProduct &staged,
                                 const Outcome &outcome);
/// Stages, multiplies and judges.
testing::AssertionResult isExact(const Target &target, const IntegerProduct &product);

/// The report of a product, which is expected to be exact.
Outcome outcomeOf(const Target &target, const IntegerProduct &product);

} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_INTEGERPRODUCT_H
