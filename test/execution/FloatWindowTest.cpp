// A window of the caller's width under each row's and column's maximum.
#include "harness/Gpu.h"
#include "support/FloatOracle.h"
#include "support/FloatProduct.h"

namespace crt::test {
namespace {

CRT_SUITE(FloatWindow);
CRT_SUITE_ON(FloatGraph, kCudaDevice);

FloatProduct windowed(FloatProduct product, int bits) {
  product.accuracy = CRT_WINDOW;
  product.windowBits = bits;
  return product;
}

TEST_P(FloatWindow, RoundsEachEntryToItsWindow) {
  EXPECT_TRUE(haveSameBits(
      resultOf(target, windowed({.a = {{1, 0.3, -0.45, 0.05}}, .b = FloatMatrix(4, 1, 1)}, 4)),
      {{1 + 0.25 - 0.5}}));
}

TEST_P(FloatWindow, EntriesRoundToEvenUnlessTheirLowPartBreaksTheTie) {
  for (int bits : {4, 32, 33, 64, 100, 160})
    for (double top : {0x1p-800, 1.0, 0x1p1000}) {
      double unit = std::ldexp(top, 1 - bits);
      std::vector<DoubleDouble> entries;
      for (double tie : {0.5, 1.5, -0.5, -2.5}) {
        for (double low : {0.0, 0x1p-1074, -0x1p-1074})
          entries.emplace_back(tie * unit, low);
        entries.emplace_back(top / 2, tie * unit);
      }
      auto a = FloatMatrix::generate(std::ssize(entries), 2, [&](int64_t i, int64_t k) {
        return k == 0 ? DoubleDouble(top) : entries[i];
      });
      EXPECT_TRUE(keepsPromise(
          target, windowed({.a = a, .b = {{0}, {1}}, .precisions = kDoubleDouble}, bits)));
    }
}

TEST_P(FloatWindow, LosesWhatLiesUnderIt) {
  EXPECT_TRUE(haveSameBits(
      resultOf(target, windowed({.a = {{1, 0x1p-200}}, .b = {{0x1p-200}, {1}}}, 160)), {{0}}));
}

TEST_P(FloatWindow, EveryPrecisionAtManyWidths) {
  Random random;
  for (Precisions precisions : kAllPrecisions)
    for (int bits : {1, 2, 7, 30, 53, 63, 64, 65, 112, 127, 128, 160})
      EXPECT_TRUE(
          keepsPromise(target, windowed(phiProduct(random, {10, 7, 33}, precisions, 4), bits)));
}

/// Entries just under a power of two round up to it, one step past the window's own range.
TEST_P(FloatWindow, NeverLeavesTheRangeOfItsBasis) {
  DoubleDouble almostOne(1, -0x1p-170), almostMinusOne(-1, 0x1p-170);
  auto extremes = [&](int64_t k) {
    auto a = FloatMatrix::generate(
        2, k, [&](int64_t i, int64_t) { return i == 0 ? almostOne : almostMinusOne; });
    return FloatProduct{.a = a, .b = a.transposed(), .precisions = kDoubleDouble};
  };
  for (int bits = 1; bits <= 160; ++bits)
    for (int64_t k : {1, 2})
      ASSERT_TRUE(keepsPromise(target, windowed(extremes(k), bits)));

  constexpr int64_t kLength = (1 << 20) + 1;
  StagedProduct staged = stage(target, windowed(extremes(1), 160));
  staged.call.a.columns = staged.call.b.rows = kLength;
  staged.call.a.column_stride = staged.call.b.row_stride = 0;
  Outcome outcome = multiply(target, staged.call);
  EXPECT_TRUE(staged.judge(
      outcome, haveSameBits(loadFloats(staged.c), {{kLength, -kLength}, {-kLength, kLength}})));
}

TEST_P(FloatGraph, ReplaysSeeNewOperandsAtAnyScale) {
  Random random;
  FloatProduct product = windowed(normalProduct(random, {40, 30, 70}, kDoubleDouble), 112);
  StagedProduct staged = stage(target, product);
  GuardedBuffer workspace(CRT_CUDA, query(target, staged.call).report.workspace_bytes);
  harness::Stream stream;
  staged.call.options.workspace = workspace.data();
  staged.call.options.workspace_bytes = workspace.size();
  staged.call.options.stream = stream.handle();
  harness::Graph graph(stream, [&] { EXPECT_TRUE(succeeded(multiply(target, staged.call))); });

  for (double outlier : {0x1p600, kInfinity, kNan, 1.0}) {
    product.a = phiMatrix(random, 40, 70, Precision::DoubleDouble, 8);
    product.a(39, 69) = outlier;
    overwrite(staged.a, product.a);
    graph.launch(stream);
    ASSERT_EQ(crt_wait(target.context, stream.handle()), CRT_OK) << crt_last_error();
    EXPECT_TRUE(FloatOracle(product).accepts(loadFloats(staged.c), CRT_WINDOW));
  }
  EXPECT_TRUE(workspace.guardsAreIntact());
}

} // namespace
} // namespace crt::test
