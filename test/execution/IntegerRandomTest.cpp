// Differential test against GMP on drawn shapes, widths, storage and options.
#include "support/IntegerProduct.h"

namespace crt::test {
namespace {

CRT_SUITE(IntegerRandom);

int64_t drawSize(Random &random) {
  return random.oneIn(8) ? random.between(0, 270) : random.between(1, 20);
}

int64_t drawBits(Random &random) {
  if (random.oneIn(3))
    return random.pick({8, 16, 32, 64, 128, 160, 192, 256}) + random.between(-1, 1);
  return random.between(1, random.pick({16, 64, 170, 170, 1200}));
}

/// Uniform, or dominated by zeros, by the ends of the range or by shorter values.
IntegerMatrix drawMatrix(Random &random, int64_t rows, int64_t columns, int64_t bits) {
  int64_t style = random.between(0, 4);
  return IntegerMatrix::generate(rows, columns, [&](int64_t, int64_t) -> mpz_class {
    if (style == 0 || random.oneIn(8))
      return random.integer(bits);
    if (style == 1)
      return 0;
    if (style == 2)
      return mostNegative(bits);
    if (style == 3)
      return random.oneIn(2) ? mostNegative(bits) : mostPositive(bits);
    return random.integer(random.between(1, bits));
  });
}

struct Operand {
  IntegerMatrix values;
  Storage storage;
  int64_t bits;
};

Operand drawOperand(Random &random, int64_t rows, int64_t columns) {
  int64_t bits = drawBits(random);
  IntegerMatrix values = drawMatrix(random, rows, columns, bits);
  Storage storage{CRT_INT64, limbsFor(bits) + random.pick({0, 0, 0, 1, 3}),
                  random.pickFrom(kLayouts)};
  for (crt_type type : {CRT_INT32, CRT_INT16, CRT_INT8})
    if (bits <= 8 * elementBytes(type) && !random.oneIn(4))
      storage = {type, 1, storage.layout};
  if (random.oneIn(4)) {
    storage.type = static_cast<crt_type>(storage.type + CRT_UINT64);
    values = IntegerMatrix::generate(rows, columns, [&](int64_t i, int64_t j) -> mpz_class {
      return values(i, j) - mostNegative(bits);
    });
  }
  return {values, storage, bits};
}

IntegerProduct drawProduct(Random &random) {
  Shape shape{drawSize(random), drawSize(random), drawSize(random)};
  Operand a = drawOperand(random, shape.m, shape.k), b = drawOperand(random, shape.k, shape.n);
  IntegerProduct product{
      .a = a.values, .b = b.values, .aStorage = a.storage, .bStorage = b.storage};
  if (random.oneIn(5)) {
    product.form = random.pick({Form::Gram, Form::TransposedView});
    product.b = product.a.transposed();
    b.bits = a.bits;
  }
  if (random.oneIn(3)) {
    product.aBits = a.bits;
    product.bBits = b.bits;
  }
  product.alpha = random.pick({1, 1, -1});
  product.beta = random.pick({0, 0, 0, 1, -1});
  if (product.beta != 0)
    product.c = drawMatrix(random, shape.m, product.b.columns(), drawBits(random));
  if (random.oneIn(4))
    product.modulus = 2 + random.natural(random.pick<int64_t>({7, drawBits(random)}));
  product.cStorage.layout = random.pickFrom(kLayouts);
  if (random.oneIn(3))
    product.workspace.capShare = random.pick({0.0, random.uniform()});
  product.workspace.isCallers = random.oneIn(3);
  return product;
}

TEST_P(IntegerRandom, AgreesWithGmp) {
  for (uint64_t seed : seeds(400)) {
    Random random(seed);
    SCOPED_TRACE("seed " + std::to_string(seed));
    ASSERT_TRUE(isExact(target, drawProduct(random)));
  }
}

} // namespace
} // namespace crt::test
