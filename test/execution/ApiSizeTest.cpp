// Sizes at and past the limits give a status. UBSan sees any overflow on the way there.
#include "support/Call.h"

namespace crt::test {
namespace {

CRT_SUITE_ON(ApiSize, kGeneric, kCudaHost);

constexpr int64_t kMaxDimension = INT32_MAX;
constexpr int64_t kMaxLimbs = 1 << 19;

/// One entry stands for all, so any size needs no memory.
crt_matrix repeated(int64_t rows, int64_t columns, int64_t limbs, crt_type type = CRT_INT64) {
  static uint64_t entry = 1;
  return {&entry, type, CRT_HOST, rows, columns, limbs, 0, 0, 0};
}

/// With the widest declared entries, and a cap that ends the call once it has been planned.
Outcome planOnly(crt_context *context, const crt_matrix &a, const crt_matrix &b) {
  crt_options options = crt_default_options();
  options.a_bits = options.b_bits = INT64_MAX;
  options.max_memory = 1;
  crt_report report{};
  crt_status status = crt_query(context, &a, &b, nullptr, &options, &report);
  return Outcome(status, report);
}

TEST_P(ApiSize, OperandsPastTheLimitsAreRefused) {
  auto refusesGramOf = [&](const crt_matrix &x, const char *cause) {
    return refused(planOnly(target.context, x, crt_transpose(x)), CRT_INVALID_ARGUMENT, cause);
  };
  EXPECT_TRUE(refusesGramOf(repeated(kMaxDimension + 1, 1, 1), "dimension"));
  EXPECT_TRUE(refusesGramOf(repeated(INT64_MAX, INT64_MAX, 1), "dimension"));
  EXPECT_TRUE(refusesGramOf(repeated(1, 1, kMaxLimbs + 1), "limbs"));
  EXPECT_TRUE(refusesGramOf(repeated(kMaxDimension, kMaxDimension, kMaxLimbs), "2^56"));
  for (int64_t crt_matrix::*stride :
       {&crt_matrix::row_stride, &crt_matrix::column_stride, &crt_matrix::limb_stride})
    for (int64_t extreme : {INT64_MIN, INT64_MAX}) {
      crt_matrix x = repeated(2, 2, 2);
      x.*stride = extreme;
      EXPECT_TRUE(refusesGramOf(x, "stride"));
    }
}

TEST_P(ApiSize, QueryRefusesAResultPastTheLimits) {
  for (crt_matrix a : {repeated(kMaxDimension, 1, 1), repeated(1 << 22, 1, kMaxLimbs),
                       repeated(kMaxDimension, 1, 2, CRT_FLOAT64)})
    EXPECT_TRUE(
        refused(planOnly(target.context, a, crt_transpose(a)), CRT_INVALID_ARGUMENT, "2^56"));
}

TEST_P(ApiSize, ProductsAtTheLimitsArePlanned) {
  struct Size {
    int64_t m, n, k, limbs;
  };
  Context automatic = createContext({"Automatic", CRT_DEVICE_AUTO, nullptr, CRT_HOST});
  for (crt_context *context : {target.context, automatic.get()})
    for (auto [m, n, k, limbs] : {Size{kMaxDimension, 1 << 20, 1 << 21, 1},
                                  {1 << 21, 1 << 21, kMaxDimension, 2},
                                  {1 << 22, 1 << 22, 1 << 22, 200},
                                  {1, 1, kMaxDimension, kMaxLimbs},
                                  {1 << 16, 1 << 16, 1 << 16, kMaxLimbs}}) {
      Outcome outcome = planOnly(context, repeated(m, k, limbs), repeated(k, n, limbs));
      EXPECT_TRUE(refused(outcome, CRT_OUT_OF_MEMORY, "at least")) << m << " x " << n << " x " << k;
      EXPECT_GE(outcome.report.result_limbs, 2 * limbs);
    }
}

TEST_P(ApiSize, LargestCapIsNoCap) {
  int64_t a = 3, b = 5, c = 0;
  auto scalar = [](int64_t &value) { return crt_dense(&value, CRT_INT64, CRT_HOST, 1, 1, 1); };
  Call call{scalar(a), scalar(b), scalar(c)};
  call.options.max_memory = SIZE_MAX;
  EXPECT_TRUE(succeeded(multiply(target, call)));
  EXPECT_EQ(c, 15);
}

} // namespace
} // namespace crt::test
