// These fill or measure the whole card, so no other process may be using it.
#include "harness/Gpu.h"
#include "support/IntegerProduct.h"

namespace crt::test {
namespace {

CRT_SUITE_ON(ExclusiveMemory, kCudaHost, kCudaDevice);

std::vector<harness::DeviceBuffer> takeAllMemory(const harness::Gpu &gpu) {
  constexpr size_t kLeastBytes = 4096;
  std::vector<harness::DeviceBuffer> buffers;
  for (size_t bytes = gpu.freeBytes(); bytes >= kLeastBytes;) {
    try {
      buffers.emplace_back(bytes);
    } catch (const std::runtime_error &) {
      bytes /= 2;
    }
  }
  return buffers;
}

TEST_P(ExclusiveMemory, FullCardGivesAnErrorAndLeavesTheContextUsable) {
  harness::Gpu gpu;
  Random random;
  IntegerProduct product = randomProduct(random, {300, 200, 400}, 128, 128);
  // What the process loads once, it loads here.
  ASSERT_TRUE(isExact(target, product));
  StagedProduct staged = stage(target, product);
  Context context = createContext(target.backend);
  Target own{target.backend, context.get()};

  std::vector<harness::DeviceBuffer> ballast = takeAllMemory(gpu);
  Outcome outcome = multiply(own, staged.call);
  ballast.clear();
  EXPECT_TRUE(refused(outcome, CRT_OUT_OF_MEMORY));
  EXPECT_TRUE(staged.c.isUntouched());
  EXPECT_TRUE(isExact(product, staged, multiply(own, staged.call)));
}

TEST_P(ExclusiveMemory, StaysFlatOverTenThousandCalls) {
  harness::Gpu gpu;
  Random random;
  IntegerProduct product = randomProduct(random, {20, 30, 40}, 128, 128);
  StagedProduct staged = stage(target, product);
  ASSERT_TRUE(succeeded(multiply(target, staged.call)));
  size_t freeBytes = gpu.freeBytes();
  for (int call = 0; call < 10'000; ++call)
    ASSERT_TRUE(succeeded(multiply(target, staged.call)));
  EXPECT_GE(gpu.freeBytes(), freeBytes);
  EXPECT_TRUE(isValueOf(product, loadIntegers(staged.c)));
}

} // namespace
} // namespace crt::test
