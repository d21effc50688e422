// What the caller's thread and process may do around a call.
#include "harness/Gpu.h"
#include "support/ChildProcess.h"
#include "support/FloatOracle.h"
#include "support/IntegerProduct.h"

#include <pmmintrin.h>
#include <thread>

namespace crt::test {
namespace {

CRT_SUITE(ApiCaller);
CRT_SUITE_ON(ApiCudaCaller, kCudaHost, kCudaDevice);

constexpr int kThreads = 3;
/// Large enough to start the workers.
constexpr Shape kSharedShape{150, 130, 90};

TEST_P(ApiCaller, FloatingPointModeNeitherMattersNorChanges) {
  // Every exception traps, too.
  constexpr unsigned kOddMode = _MM_ROUND_UP | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
  Random random;
  FloatProduct product = phiProduct(random, kSharedShape, kFp64, 1);
  for (int64_t k = 0; k < kSharedShape.k; ++k)
    product.a(0, k).hi *= 0x1p-1050;
  product.accuracy = CRT_ROUNDED;
  Context context = createContext(target.backend, kThreads);
  StagedProduct staged = stage(target, product);
  Call mistaken = staged.call;
  ++mistaken.b.rows;

  unsigned usualMode = _mm_getcsr();
  _mm_setcsr(kOddMode);
  Outcome outcome = multiply({target.backend, context.get()}, staged.call);
  Outcome refusal = multiply({target.backend, context.get()}, mistaken);
  unsigned modeAfter = _mm_getcsr();
  _mm_setcsr(usualMode);

  EXPECT_EQ(modeAfter, kOddMode);
  EXPECT_TRUE(refused(refusal, CRT_INVALID_ARGUMENT));
  EXPECT_TRUE(
      staged.judge(outcome, FloatOracle(product).accepts(loadFloats(staged.c), CRT_ROUNDED)));
}

TEST_P(ApiCaller, ForkedChildMultipliesOnTheCpu) {
  Random random;
  IntegerProduct product = randomProduct(random, kSharedShape, 100, 64);
  bool isGpu = target.backend.device == CRT_DEVICE_CUDA;
  Context inherited = createContext(target.backend, kThreads);
  ASSERT_TRUE(isExact({target.backend, inherited.get()}, product));

  runInChild([&] {
    if (!isGpu)
      EXPECT_TRUE(isExact({target.backend, inherited.get()}, product));
    inherited.reset();
    Context fresh = createContext({"Automatic", CRT_DEVICE_AUTO, nullptr, CRT_HOST}, kThreads);
    Outcome outcome = outcomeOf({kGeneric, fresh.get()}, product);
    EXPECT_EQ(outcome.report.device, CRT_DEVICE_CPU);
  });
  EXPECT_TRUE(isExact({target.backend, inherited.get()}, product));
}

TEST_P(ApiCudaCaller, CurrentContextIsLeftAsItWas) {
  harness::Gpu gpu;
  IntegerProduct product{.a = {{3}}, .b = {{5}}};
  StagedProduct staged = stage(target, product);
  auto expectToKeep = [&](bool isCurrent) {
    Context context = createContext(target.backend);
    EXPECT_EQ(gpu.isCurrent(), isCurrent);
    EXPECT_TRUE(succeeded(multiply({target.backend, context.get()}, staged.call)));
    EXPECT_EQ(gpu.isCurrent(), isCurrent);
    context.reset();
    EXPECT_EQ(gpu.isCurrent(), isCurrent);
  };
  expectToKeep(true);
  // A new thread has no context.
  std::jthread(expectToKeep, false).join();
  EXPECT_TRUE(isValueOf(product, loadIntegers(staged.c)));
}

} // namespace
} // namespace crt::test
