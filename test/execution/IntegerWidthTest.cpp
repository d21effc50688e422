// Every width of entry, from one bit to 100,000, at random and at the ends of its range.
#include "support/IntegerProduct.h"

namespace crt::test {
namespace {

CRT_VALUE_SUITE(IntegerWidth);

/// Rows and columns of each extreme, so that the result reaches both ends of its own range.
IntegerProduct extremeProduct(int64_t k, int64_t aBits, int64_t bBits) {
  auto extremes = [k](int64_t bits) {
    std::array ends = {mostNegative(bits), mostPositive(bits)};
    return IntegerMatrix::generate(2, k, [&](int64_t i, int64_t) { return ends[i]; });
  };
  return {.a = extremes(aBits), .b = extremes(bBits).transposed()};
}

TEST_P(IntegerWidth, SmallExample) {
  StagedProduct staged =
      stage(target, {.a = {{1, 2, 3}, {4, 5, 6}}, .b = {{1, 2}, {3, 4}, {5, 6}}});
  ASSERT_TRUE(succeeded(multiply(target, staged.call)));
  EXPECT_TRUE(areEqual(loadIntegers(staged.c), {{22, 28}, {49, 64}}));
}

TEST_P(IntegerWidth, EqualWidths) {
  Random random;
  for (int64_t bits : {1, 2, 8, 9, 16, 31, 32, 33, 40, 63, 64, 65, 100, 127, 128, 129, 160, 161})
    EXPECT_TRUE(isExact(target, randomProduct(random, {33, 21, 70}, bits, bits)));
}

TEST_P(IntegerWidth, UnequalWidthsWithZeros) {
  Random random;
  for (int64_t aBits : {3, 40, 100, 128, 160, 256})
    for (int64_t bBits : {1, 40, 64, 128, 192}) {
      IntegerProduct product = randomProduct(random, {18, 9, 37}, aBits, bBits);
      for (int64_t k = 0; k < 37; ++k) {
        product.a(5, k) = product.b(k, 2) = 0;
        product.a(random.between(0, 17), k) = product.b(k, random.between(0, 8)) = 0;
      }
      EXPECT_TRUE(isExact(target, product));
    }
}

TEST_P(IntegerWidth, DigitsTimesZeros) {
  Random random;
  for (int64_t bits : {270, 330, 1000, 20000}) {
    IntegerMatrix wide = randomIntegers(random, 3, 3, bits);
    // This leaves the workspace full of other numbers.
    EXPECT_TRUE(isExact(target, {.a = wide, .b = wide}));
    EXPECT_TRUE(isExact(target, {.a = wide, .b = IntegerMatrix(3, 3)}));
    EXPECT_TRUE(isExact(target, {.a = IntegerMatrix(3, 3), .b = wide}));
  }
}

TEST_P(IntegerWidth, AllZeros) {
  Random random;
  EXPECT_TRUE(isExact(target, {.a = IntegerMatrix(5, 7), .b = IntegerMatrix(7, 3)}));
  for (int64_t bits : {128, 1000}) {
    EXPECT_TRUE(
        isExact(target, {.a = IntegerMatrix(5, 7), .b = randomIntegers(random, 7, 3, bits)}));
    EXPECT_TRUE(
        isExact(target, {.a = randomIntegers(random, 5, 7, bits), .b = IntegerMatrix(7, 3)}));
  }
}

TEST_P(IntegerWidth, ExtremesScannedAndDeclared) {
  for (int64_t bits : {8, 40, 64, 100, 128, 160, 161, 256, 1024}) {
    IntegerProduct product = extremeProduct(4096, bits, bits);
    EXPECT_TRUE(isExact(target, product));
    product.aBits = product.bBits = bits;
    EXPECT_TRUE(isExact(target, product));
  }
}

TEST_P(IntegerWidth, ExtremesAtLongK) {
  for (int64_t bits : {40, 100, 128, 160, 161})
    EXPECT_TRUE(isExact(target, extremeProduct(1 << 17, bits, bits)));
}

TEST_P(IntegerWidth, WideOperands) {
  Random random;
  for (int64_t bits : {171, 192, 256, 257, 400, 1000, 1024, 4096})
    EXPECT_TRUE(isExact(target, randomProduct(random, {19, 10, 35}, bits, bits)));
}

TEST_P(IntegerWidth, WideOperandsAcrossTiles) {
  Random random;
  EXPECT_TRUE(isExact(target, randomProduct(random, {130, 261, 133}, 400, 330)));
}

TEST_P(IntegerWidth, VeryWideOperands) {
  Random random;
  for (int64_t bits : {11'700, 12'000, 16'384, 16'385, 50'000, 100'000}) {
    EXPECT_TRUE(isExact(target, randomProduct(random, {3, 2, 5}, bits, bits)));
    EXPECT_TRUE(isExact(target, extremeProduct(3, bits, bits)));
  }
}

TEST_P(IntegerWidth, WideTimesNarrow) {
  Random random;
  for (int64_t wide : {300, 1000, 20'000, 100'000})
    for (int64_t narrow : {2, 64, 200}) {
      EXPECT_TRUE(isExact(target, randomProduct(random, {3, 5, 9}, wide, narrow)));
      EXPECT_TRUE(isExact(target, randomProduct(random, {3, 5, 9}, narrow, wide)));
      EXPECT_TRUE(isExact(target, extremeProduct(4, wide, narrow)));
    }
}

TEST_P(IntegerWidth, CarriesThroughEveryLimb) {
  for (int64_t bits : {64, 128, 512, 5000, 40'000}) {
    mpz_class x = powerOfTwo(bits);
    EXPECT_TRUE(isExact(target, {.a = {{x, -1}, {-x, 1}, {x - 1, x}}, .b = {{x, 1}, {1, -1}}}));
    EXPECT_TRUE(isExact(target, {.a = {{x + 1, x}}, .b = {{x - 1, 1 - x}, {-x, x}}}));
  }
}

// The wide ends change kernels, and stage in more stretches, as the entries grow.
TEST_P(IntegerWidth, LongCarriesAtEveryDepthOfTheTables) {
  Random random;
  for (int64_t limbs = 3; limbs <= 256; limbs += 1 + limbs / 24 * 2) {
    int64_t bits = 64 * limbs;
    IntegerMatrix column = randomIntegers(random, 6, 1, bits);
    column(0, 0) = mostNegative(bits);
    column(1, 0) = mostPositive(bits);
    column(2, 0) = 1;
    column(3, 0) = -1;
    column(4, 0) = mpz_class(1) << bits / 2;
    EXPECT_TRUE(isExact(target, {.a = column, .b = column.transposed()})) << bits << " bits";
  }
}

TEST_P(IntegerWidth, WorkGrowsLinearlyWithWidth) {
  Random random;
  auto work = [&](int64_t aBits, int64_t bBits) {
    return outcomeOf(target, randomProduct(random, {4, 4, 16}, aBits, bBits)).report.int8_gemms;
  };
  double at1024 = work(1024, 1024);
  EXPECT_LE(at1024, 400);
  // Toom's method takes up to twice the GEMMs of one basis, to keep the ends linear too.
  EXPECT_LE(work(4096, 4096), 2.1 * 4 * at1024);
  EXPECT_LE(work(16'384, 16'384), 2.1 * 16 * at1024);
  EXPECT_LE(work(4096, 16), 0.6 * work(4096, 4096));
}

} // namespace
} // namespace crt::test
