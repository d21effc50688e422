// Creating contexts, and using them from several threads.
#include "support/IntegerProduct.h"
#include <thread>

namespace crt::test {
namespace {

CRT_SUITE(ApiThreads);

Outcome tryToCreate(const crt_context_options &options) {
  crt_context *context = nullptr;
  Outcome outcome(crt_create(&options, &context), {});
  EXPECT_EQ(context == nullptr, outcome.status != CRT_OK);
  crt_destroy(context);
  return outcome;
}

TEST(ApiContext, VersionHasThreeParts) {
  EXPECT_EQ(std::ranges::count(std::string_view(crt_version()), '.'), 2) << crt_version();
}

TEST(ApiContext, DefaultsMultiplyATinyProductOnTheCpu) {
  crt_context *created = nullptr;
  ASSERT_EQ(crt_create(nullptr, &created), CRT_OK);
  Context context(created, crt_destroy);
  Outcome outcome = outcomeOf({kGeneric, created}, {.a = {{3}}, .b = {{5}}});
  EXPECT_EQ(outcome.report.device, CRT_DEVICE_CPU);
}

TEST(ApiContext, RefusesBadOptions) {
  EXPECT_EQ(crt_create(nullptr, nullptr), CRT_INVALID_ARGUMENT);
  EXPECT_TRUE(refused(tryToCreate({.device = static_cast<crt_device>(CRT_DEVICE_CUDA + 1)}),
                      CRT_INVALID_ARGUMENT, "device"));
  EXPECT_TRUE(refused(tryToCreate({.threads = -1}), CRT_INVALID_ARGUMENT, "thread"));
  EXPECT_TRUE(refused(tryToCreate({.cpu_target = "abacus"}), CRT_INVALID_ARGUMENT, "abacus"));
}

TEST(ApiContext, MissingGpuIsAnErrorOnlyWhenDemanded) {
  constexpr int kMissing = 1000;
  EXPECT_TRUE(refused(tryToCreate({CRT_DEVICE_CUDA, kMissing}), CRT_DEVICE_UNAVAILABLE));
  EXPECT_TRUE(succeeded(tryToCreate({CRT_DEVICE_AUTO, kMissing})));
}

TEST(ApiContext, CpuRefusesDeviceMemory) {
  Context context = createContext(kGeneric);
  Target target{kGeneric, context.get()};
  StagedProduct staged = stage(target, {.a = {{3}}, .b = {{5}}});
  staged.call.a.memory = CRT_CUDA;
  Outcome outcome = multiply(target, staged.call);
  EXPECT_TRUE(refused(outcome, CRT_INVALID_ARGUMENT) || refused(outcome, CRT_DEVICE_UNAVAILABLE))
      << outcome.message;
}

TEST_P(ApiThreads, AnyNumberOfHostThreads) {
  Random random;
  IntegerProduct product = randomProduct(random, {150, 130, 90}, 100, 64);
  for (int threads : {1, 3, 7}) {
    Context context = createContext(target.backend, threads);
    EXPECT_TRUE(isExact({target.backend, context.get()}, product)) << threads << " threads";
  }
}

TEST_P(ApiThreads, ConcurrentCallsOnSharedAndOwnContexts) {
  Random random;
  Context own = createContext(target.backend);
  std::array contexts = {target.context, target.context, target.context, own.get()};
  std::vector<IntegerProduct> products;
  std::vector<StagedProduct> staged;
  for (int64_t bits : {30, 128, 400, 90}) {
    products.push_back(randomProduct(random, {40, 30, 50}, bits, bits));
    staged.push_back(stage(target, products.back()));
  }

  std::vector<std::jthread> threads;
  threads.reserve(contexts.size());
  for (size_t i = 0; i < contexts.size(); ++i)
    threads.emplace_back([context = contexts[i], call = staged[i].call] {
      for (int repeat = 0; repeat < 5; ++repeat)
        EXPECT_EQ(crt_gemm(context, &call.a, &call.b, &call.c, nullptr, nullptr), CRT_OK)
            << crt_last_error();
    });
  threads.clear();
  for (size_t i = 0; i < contexts.size(); ++i)
    EXPECT_TRUE(isValueOf(products[i], loadIntegers(staged[i].c))) << "thread " << i;
}

} // namespace
} // namespace crt::test
