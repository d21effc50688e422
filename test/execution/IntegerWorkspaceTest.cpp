// Memory caps, the caller's workspace and declared widths.
#include "support/IntegerProduct.h"

namespace crt::test {
namespace {

CRT_SUITE(IntegerWorkspace);

/// One product for each way in which the workspace is used.
std::vector<IntegerProduct> productsOfEveryKind() {
  Random random;
  IntegerProduct accumulating = randomProduct(random, {140, 35, 150}, 64, 30);
  accumulating.c = randomIntegers(random, 140, 35, 100);
  accumulating.alpha = accumulating.beta = -1;
  IntegerProduct reducing = randomProduct(random, {33, 20, 140}, 64, 64);
  reducing.modulus = powerOfTwo(61) - 1;
  return {randomProduct(random, {150, 270, 140}, 128, 128),
          randomProduct(random, {2, 3, 9000}, 64, 64),
          randomProduct(random, {20, 9, 140}, 1000, 700),
          randomProduct(random, {20, 9, 30}, 3000, 10),
          gramProduct(randomIntegers(random, 270, 40, 64)),
          accumulating,
          reducing};
}

TEST_P(IntegerWorkspace, CapsDoNotChangeTheResult) {
  for (IntegerProduct &product : productsOfEveryKind())
    for (double share : {0.0, 0.1, 0.6}) {
      product.workspace.capShare = share;
      EXPECT_TRUE(isExact(target, product)) << "cap share " << share;
    }
}

TEST_P(IntegerWorkspace, TooSmallACapNamesTheLeastThatWorks) {
  Random random;
  for (int64_t bits : {128, 1000}) {
    IntegerProduct product = randomProduct(random, {40, 30, 50}, bits, bits);
    StagedProduct staged = stage(target, product);
    staged.call.options.max_memory = 16;
    Outcome outcome = multiply(target, staged.call);
    ASSERT_TRUE(refused(outcome, CRT_OUT_OF_MEMORY, "at least"));
    EXPECT_TRUE(staged.c.isUntouched());

    std::optional<size_t> least = leastBytesIn(outcome.message);
    ASSERT_TRUE(least) << outcome.message;
    staged.call.options.max_memory = *least - 1;
    EXPECT_TRUE(refused(multiply(target, staged.call), CRT_OUT_OF_MEMORY));
    staged.call.options.max_memory = *least;
    EXPECT_TRUE(isExact(product, staged, multiply(target, staged.call)));
  }
}

TEST_P(IntegerWorkspace, CallersWorkspaceOfTheQueriedSize) {
  for (IntegerProduct &product : productsOfEveryKind()) {
    product.workspace.isCallers = true;
    EXPECT_TRUE(isExact(target, product));
    product.aBits = signedBits(product.a);
    product.bBits = signedBits(product.b);
    EXPECT_TRUE(isExact(target, product));
  }
}

TEST_P(IntegerWorkspace, CallersWorkspaceUnderACap) {
  Random random;
  IntegerProduct product = randomProduct(random, {300, 270, 140}, 64, 64);
  product.aBits = product.bBits = 64;
  product.workspace = {.capShare = 0.2, .isCallers = true};
  EXPECT_TRUE(isExact(target, product));
}

TEST_P(IntegerWorkspace, CallersWorkspaceTooSmallOrMisaligned) {
  Random random;
  StagedProduct staged = stage(target, randomProduct(random, {40, 30, 50}, 128, 128));
  size_t bytes = query(target, staged.call).report.workspace_bytes;
  GuardedBuffer buffer(target.backend.device == CRT_DEVICE_CUDA ? CRT_CUDA : CRT_HOST, bytes + 8);
  staged.call.options.workspace = buffer.data();
  staged.call.options.workspace_bytes = 256;
  EXPECT_TRUE(refused(multiply(target, staged.call), CRT_OUT_OF_MEMORY, "at least"));
  staged.call.options.workspace = buffer.data() + 8;
  staged.call.options.workspace_bytes = bytes;
  EXPECT_TRUE(refused(multiply(target, staged.call), CRT_INVALID_ARGUMENT, "256"));
  EXPECT_TRUE(staged.c.isUntouched());
}

TEST_P(IntegerWorkspace, SmallProductAfterALargeOne) {
  Random random;
  Context context = createContext(target.backend);
  Target fresh{target.backend, context.get()};
  for (int64_t bits : {128, 400}) {
    EXPECT_TRUE(isExact(fresh, randomProduct(random, {130, 140, 150}, bits, bits)));
    EXPECT_TRUE(isExact(fresh, randomProduct(random, {3, 5, 7}, bits - 30, bits)));
  }
}

TEST_P(IntegerWorkspace, DeclaredWidthMayExceedTheData) {
  Random random;
  IntegerProduct product = randomProduct(random, {9, 7, 20}, 20, 30);
  product.aStorage.limbs = product.bStorage.limbs = 8;
  for (int64_t bits : {30, 128, 500}) {
    product.aBits = product.bBits = bits;
    EXPECT_TRUE(isExact(target, product));
  }
}

TEST_P(IntegerWorkspace, EntryWiderThanDeclaredIsReported) {
  Random random;
  for (int64_t bits : {7, 64, 100, 128, 500})
    for (const mpz_class &outside : std::array<mpz_class, 3>{
             mostPositive(bits) + 1, mostNegative(bits) - 1, powerOfTwo(bits + 200)})
      for (bool isInA : {true, false}) {
        IntegerProduct product = randomProduct(random, {19, 6, 35}, bits, bits);
        product.aBits = product.bBits = bits;
        (isInA ? product.a(18, 34) : product.b(34, 5)) = outside;
        StagedProduct staged = stage(target, product);
        for (bool isCallers : {false, true})
          EXPECT_TRUE(
              refused(multiply(target, staged.call, {.isCallers = isCallers}), CRT_ENTRY_TOO_WIDE))
              << abbreviate(outside) << " declared as " << bits << " bits";
      }
  EXPECT_TRUE(isExact(target, {.a = {{3}}, .b = {{-4}}, .aBits = 3, .bBits = 3}));
}

TEST_P(IntegerWorkspace, UnsignedWidthHasNoSignBit) {
  Storage storage{CRT_UINT16, 1};
  IntegerProduct product{.a = {{1023}},
                         .b = {{1023}},
                         .aStorage = storage,
                         .bStorage = storage,
                         .aBits = 10,
                         .bBits = 10};
  EXPECT_TRUE(isExact(target, product));
  product.b(0, 0) = 1024;
  EXPECT_TRUE(refused(multiply(target, stage(target, product).call), CRT_ENTRY_TOO_WIDE));
}

} // namespace
} // namespace crt::test
