// crt_gemm_converted, on matrices of GMP's integers.
#include "support/IntegerProduct.h"
#include "support/Property.h"

#include <atomic>

namespace crt::test {
namespace {

CRT_SUITE_ON(IntegerConverted, kGeneric, kAvx2, kCudaHost);

/// Lends a matrix to the library, and counts what it does.
class Lent {
public:
  Lent(IntegerMatrix &values, int64_t bits)
      : matrix{values.rows(), values.columns(), bits, get, set, this}, values(values),
        limbs(limbsFor(bits)) {}

  crt_converted_matrix matrix;
  std::atomic<int64_t> entriesSet = 0;
  crt_status status = CRT_OK;

private:
  static crt_status get(void *user, int64_t row, int64_t column, int64_t count, uint64_t *to) {
    auto &self = *static_cast<Lent *>(user);
    if (!self.holds(row, column, count))
      return CRT_INTERNAL_ERROR;
    mpz_class wrapped;
    for (int64_t j = 0; j < count; ++j) {
      mpz_fdiv_r_2exp(wrapped.get_mpz_t(), self.values(row, column + j).get_mpz_t(),
                      64 * self.limbs);
      for (int64_t limb = 0; limb < self.limbs; ++limb)
        *to++ = mpz_getlimbn(wrapped.get_mpz_t(), limb);
    }
    return self.status;
  }

  static crt_status set(void *user, int64_t row, int64_t column, int64_t count,
                        const uint64_t *from) {
    auto &self = *static_cast<Lent *>(user);
    if (!self.holds(row, column, count))
      return CRT_INTERNAL_ERROR;
    for (int64_t j = 0; j < count; ++j)
      self.values(row, column + j) = decodeInteger(from + j * self.limbs, self.limbs, CRT_INT64);
    self.entriesSet += count;
    return self.status;
  }

  bool holds(int64_t row, int64_t column, int64_t count) const {
    return row >= 0 && row < matrix.rows && column >= 0 && column + count <= matrix.columns;
  }

  IntegerMatrix &values;
  int64_t limbs;
};

Outcome multiplyLent(const Target &target, const Lent &a, const Lent *b, const Lent &c,
                     const crt_options &options = crt_default_options(), bool isAliased = false) {
  crt_report report{};
  crt_status status = crt_gemm_converted(target.context, &a.matrix, b ? &b->matrix : nullptr,
                                         &c.matrix, isAliased, &options, &report);
  return Outcome(status, report);
}

/// A cap that cuts all but tiny products into blocks.
size_t findTightCap(const Target &target, const Lent &a, const Lent *b, const Lent &c,
                    crt_options options) {
  options.max_memory = 1;
  return 2 * leastBytesIn(multiplyLent(target, a, b, c, options).message).value_or(1);
}

TEST_P(IntegerConverted, AgreesWithGmpAndSetsEachEntryOnce) {
  checkProperty([&](const Outline &outline) {
    Random random = draw::source();
    bool isGram = outline.form != Form::General;
    int64_t aBits = draw::between(1, 200), bBits = isGram ? aBits : draw::between(1, 200);
    IntegerProduct product = randomProduct(random, outline.shape, aBits, bBits);
    if (isGram)
      product.b = product.a.transposed();
    product.c = randomIntegers(random, outline.shape.m, outline.shape.n, aBits);
    product.beta = draw::oneOf({0, 0, 1, -1});
    if (draw::oneIn(4))
      product.modulus = 2 + random.natural(draw::between(1, aBits));

    IntegerMatrix result = product.c;
    Lent a(product.a, aBits), b(product.b, bBits), c(result, aBits + bBits + 16);
    const Lent *right = isGram ? nullptr : &b;
    crt_options options = optionsFor(product);
    if (outline.workspace.capShare && !outline.isHuge) {
      options.max_memory = findTightCap(target, a, right, c, options);
      result = product.c;
      c.entriesSet = 0;
    }
    testing::AssertionResult verdict = succeeded(multiplyLent(target, a, right, c, options));
    EXPECT_EQ(c.entriesSet, result.rows() * result.columns());
    return verdict ? isValueOf(product, result) : verdict;
  });
}

TEST_P(IntegerConverted, SquaresInPlaceBlockByBlock) {
  Random random;
  IntegerProduct product = randomProduct(random, {600, 600, 600}, 70, 70);
  IntegerMatrix x = product.b = product.a;
  Lent operand(x, 70), result(x, 150);
  crt_options options = crt_default_options();
  options.max_memory = findTightCap(target, operand, &operand, result, options);
  ASSERT_TRUE(
      succeeded(multiplyLent(target, operand, &operand, result, options, /*isAliased=*/true)));
  EXPECT_TRUE(isValueOf(product, x));
}

TEST_P(IntegerConverted, FindsAnEntryWiderThanDeclared) {
  for (int64_t bits : {1, 20, 63, 65, 127})
    for (const mpz_class &wide : {powerOfTwo(bits - 1), mpz_class(mostNegative(bits) - 1)}) {
      IntegerMatrix x(3, 5, mostNegative(bits)), gram(3, 3);
      Lent operand(x, bits), result(gram, 2 * bits + 3);
      ASSERT_TRUE(succeeded(multiplyLent(target, operand, nullptr, result)));
      x(2, 4) = wide;
      EXPECT_TRUE(
          refused(multiplyLent(target, operand, nullptr, result), CRT_ENTRY_TOO_WIDE, "of A"));
    }
}

TEST_P(IntegerConverted, ReturnsAConversionsStatusAndStaysUsable) {
  IntegerMatrix x(300, 300, 3), gram(300, 300);
  Lent operand(x, 8), result(gram, 64);
  for (Lent *failing : {&operand, &result}) {
    failing->status = CRT_OUT_OF_MEMORY;
    EXPECT_TRUE(
        refused(multiplyLent(target, operand, nullptr, result), CRT_OUT_OF_MEMORY, "conversion"));
    failing->status = CRT_OK;
  }
  ASSERT_TRUE(succeeded(multiplyLent(target, operand, nullptr, result)));
  EXPECT_TRUE(areEqual(gram, IntegerMatrix(300, 300, 2700)));
}

TEST_P(IntegerConverted, RefusesWrongArguments) {
  IntegerMatrix x(2, 2, mostPositive(64)), square(2, 2);
  auto refusalOf = [&](auto spoil) {
    Lent operand(x, 64), result(square, 192);
    spoil(operand.matrix, result.matrix);
    Outcome outcome = multiplyLent(target, operand, nullptr, result);
    EXPECT_EQ(result.entriesSet, 0);
    return outcome;
  };
  EXPECT_TRUE(
      refused(refusalOf([](auto &a, auto &) { a.get = nullptr; }), CRT_INVALID_ARGUMENT, "get"));
  EXPECT_TRUE(
      refused(refusalOf([](auto &, auto &c) { c.set = nullptr; }), CRT_INVALID_ARGUMENT, "set"));
  EXPECT_TRUE(
      refused(refusalOf([](auto &a, auto &) { a.bits = 0; }), CRT_INVALID_ARGUMENT, "bits"));
  EXPECT_TRUE(refused(refusalOf([](auto &, auto &c) { c.columns = INT64_MAX; }),
                      CRT_INVALID_ARGUMENT, "dimension"));
  EXPECT_TRUE(refused(refusalOf([](auto &, auto &c) { c.bits = 64; }), CRT_OUTPUT_TOO_NARROW));
}

} // namespace
} // namespace crt::test
