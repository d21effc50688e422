// Differential test against exact arithmetic on drawn shapes, exponents, patterns and options.
#include "support/FloatOracle.h"
#include "support/FloatProduct.h"

namespace crt::test {
namespace {

CRT_SUITE(FloatRandom);

int64_t drawSize(Random &random) {
  return random.oneIn(12) ? random.between(0, 140) : random.between(1, 18);
}

/// How the entries of one matrix are spread.
struct Spread {
  int64_t centre, betweenRows, withinRows; ///< Exponents.
  int64_t significandBits;
  int64_t nonZeroOneIn;
  bool hasOddities;
};

DoubleDouble drawOddity(Random &random, Precision precision) {
  auto draw = [&] {
    return random.pick(
        {kInfinity, -kInfinity, kNan, -0.0, kLargest, 0x1p-1074, -1.0, 1.0, 0x1p-53});
  };
  return {draw(), precision == Precision::DoubleDouble && random.oneIn(2) ? draw() : 0};
}

FloatMatrix drawRows(Random &random, int64_t rows, int64_t columns, Precision precision) {
  Spread spread{random.pick({0, 0, 0, -520, 500, -1040}),
                random.pick({0, 10, 200}),
                random.pick({0, 0, 3, 30, 300}),
                random.pick({2, 20, 53, 106, 106}),
                random.pick({1, 1, 2, 8}),
                random.oneIn(6)};
  int64_t rowExponent = 0;
  return FloatMatrix::generate(rows, columns, [&](int64_t, int64_t j) -> DoubleDouble {
    if (j == 0)
      rowExponent = spread.centre + random.between(-spread.betweenRows, spread.betweenRows);
    if (spread.hasOddities && random.oneIn(4 * columns))
      return drawOddity(random, precision);
    if (!random.oneIn(spread.nonZeroOneIn))
      return 0;
    int64_t exponent = rowExponent + random.between(-spread.withinRows, spread.withinRows) -
                       spread.significandBits;
    return Exact(scaled(random.integer(spread.significandBits + 1), exponent)).rounded(precision);
  });
}

FloatProduct drawProduct(Random &random) {
  Shape shape{drawSize(random), drawSize(random), drawSize(random)};
  Precisions precisions = random.pickFrom(kAllPrecisions);
  FloatProduct product{.a = drawRows(random, shape.m, shape.k, precisions.a),
                       .b = drawRows(random, shape.n, shape.k, precisions.b).transposed(),
                       .precisions = precisions,
                       .accuracy = random.pickFrom(kAllAccuracies),
                       .windowBits = static_cast<int>(random.between(1, 160)),
                       .alpha = random.pick({1, 1, -1}),
                       .beta = random.pick({0, 0, 1, -1}),
                       .aLayout = random.pickFrom(kLayouts),
                       .bLayout = random.pickFrom(kLayouts),
                       .cLayout = random.pickFrom(kLayouts)};
  if (random.oneIn(5)) {
    product.form = random.pick({Form::Gram, Form::TransposedView});
    product.b = product.a.transposed();
  }
  product.c = drawRows(random, shape.m, product.b.columns(), precisions.c);
  // Under CRT_BOUNDED, other scalars leave it open whether a result near the threshold overflows.
  if (product.accuracy != CRT_BOUNDED && random.oneIn(4)) {
    product.alpha = fillOut(random, random.normal(), precisions.c);
    product.beta = fillOut(random, random.pick({0.0, random.normal()}), precisions.c);
  }
  if (random.oneIn(4))
    product.workspace.capShare = random.pick({0.0, random.uniform()});
  product.workspace.isCallers = random.oneIn(4);
  return product;
}

TEST_P(FloatRandom, KeepsItsPromiseAndAgreesWithThePortableBackEnd) {
  Context reference = createContext(kGeneric, 1);
  for (uint64_t seed : seeds(400)) {
    Random random(seed);
    SCOPED_TRACE("seed " + std::to_string(seed));
    FloatProduct product = drawProduct(random);
    StagedProduct staged = stage(target, product);
    Outcome outcome = multiply(target, staged.call, product.workspace);
    FloatMatrix result = loadFloats(staged.c);
    ASSERT_TRUE(staged.judge(outcome, FloatOracle(product).accepts(result, product.accuracy)));
    // The other accuracies leave no freedom.
    if (product.accuracy == CRT_BOUNDED) {
      product.workspace = {};
      ASSERT_TRUE(staged.judge(
          outcome, haveSameBits(result, resultOf({kGeneric, reference.get()}, product))));
    }
  }
}

} // namespace
} // namespace crt::test
