// The planner is a pure function, so its plans for a GPU are checked without one.

#include "backend/cuda/CudaBackend.h"
#include "plan/Methods.h"
#include "plan/Scaling.h"

#include <gtest/gtest.h>
#include <numbers>

namespace crt {
namespace {

constexpr int64_t kGibibyte = int64_t{1} << 30;

const Catalogue &hopperCatalogue() { return *Catalogue::find("sm_90a"); }
Machine hopper() { return cuda::describeGpu(hopperCatalogue(), /*multiprocessors=*/132); }

View onGpu(int64_t rows, int64_t columns, int64_t bits) {
  View view = View::interleaved(0, rows, columns, countLimbs(bits));
  view.isOnGpu = true;
  return view;
}

/// An n x n product of signed integers that are as large as their widths allow.
Problem squareProblem(int64_t n, int64_t aBits, int64_t bBits) {
  Problem problem{.a = {onGpu(n, n, aBits), aBits - 1},
                  .b = {onGpu(n, n, bBits), bBits - 1},
                  .update = {{1, 0}, {0, 0}, 1}};
  problem.boundLog2 = problem.worstBoundLog2();
  problem.c = onGpu(n, n, countSignedBits(problem.boundLog2));
  return problem;
}

Method methodFor(const Problem &problem) { return choosePlan(problem, hopper()).value().method; }

TEST(Plan, MeetsTheBoundThatItsReconstructAssumesWithTheFewestModuli) {
  Problem problem = squareProblem(256, 256, 256);
  auto assumedLog2 = [](int64_t moduli) {
    return std::log2(
        hopperCatalogue().findKernel(abi::Kind::Reconstruct, {}, {}, 0, moduli)->bound);
  };
  for (int eighths = 0; eighths < 8 * 340; ++eighths) {
    problem.boundLog2 = eighths / 8.0;
    int64_t moduli = methodFor(problem).moduli;
    ASSERT_GE(assumedLog2(moduli), problem.boundLog2);
    if (moduli > 1)
      ASSERT_LT(assumedLog2(moduli - 1), problem.boundLog2);
  }
}

TEST(Plan, TakesOneByteBasisFor160BitsAtTheLongestDepth) {
  Problem problem{.a = {onGpu(2, 1 << 17, 161), 160},
                  .b = {onGpu(2, 1 << 17, 161), 160},
                  .c = onGpu(2, 2, 339)};
  problem.boundLog2 = problem.worstBoundLog2();
  EXPECT_EQ(methodFor(problem).basis, Basis::Chain);
  EXPECT_EQ(methodFor(problem).pairs(), 1);
}

TEST(Plan, GemmsGrowLinearlyWithWidth) {
  for (int64_t bits = 512; bits <= 16384; bits *= 2)
    EXPECT_LE(methodFor(squareProblem(1024, bits, bits)).gemms(), 0.52 * bits) << bits << " bits";
}

TEST(Plan, WideTimesNarrowCostsWhatItsBitsCost) {
  for (int64_t bits : {1000, 10'000, 100'000})
    EXPECT_LE(methodFor(squareProblem(1024, bits, 10)).gemms(), 0.2 * bits) << bits << " bits";
}

TEST(Plan, TakesStrassenOnlyForLargeProducts) {
  EXPECT_FALSE(methodFor(squareProblem(2048, 128, 128)).isStrassen);
  EXPECT_TRUE(methodFor(squareProblem(16384, 128, 128)).isStrassen);
}

TEST(Plan, FitsEveryCapFromTheLeastUp) {
  for (const Problem &problem :
       {squareProblem(16384, 128, 128), squareProblem(300, 100'000, 100'000)}) {
    int64_t least = findLeastWorkspace(problem, hopper());
    EXPECT_LT(least, 64 << 20);
    EXPECT_FALSE(choosePlan(problem, hopper(), least - 1));
    for (int64_t cap = least; cap < 64 * kGibibyte; cap *= 7)
      EXPECT_LE(choosePlan(problem, hopper(), cap).value().buffers.totalBytes, cap);
  }
}

TEST(Plan, SizesDoNotOverflow) {
  Problem problem = squareProblem(1 << 25, 128, 128);
  Plan plan = choosePlan(problem, hopper(), 8 * kGibibyte).value();
  EXPECT_GT(plan.buffers.totalBytes, 0);
  EXPECT_LE(plan.buffers.totalBytes, 8 * kGibibyte);
}

/// What the scans give for `depth` normal entries of `precision` bits in each line.
abi::FloatSummary normalSummary(int64_t depth, int64_t precision) {
  double meanMagnitude = std::sqrt(2 / std::numbers::pi);
  auto normExponent = static_cast<int64_t>(std::log2(depth) / 2) + 1;
  return {.top = abi::kExponentBias + 3,
          .span = precision + 28,
          .wholeBits = normExponent + precision + 25,
          .spread = 1.05 * std::numbers::pi / 2,
          .coarseness = 1.05 * std::ldexp(1, normExponent) / meanMagnitude};
}

Scaling scalingFor(const abi::FloatSummary &summary, int64_t precision) {
  return {summary, summary, 8192, precision, hopperCatalogue()};
}

int64_t moduliFor(NormBits bits) {
  return countModuli(hopperCatalogue().capacities, getBoundLog2(bits));
}

TEST(Scaling, ProvesNormalDataWithFewModuli) {
  EXPECT_EQ(moduliFor(scalingFor(normalSummary(8192, 53), 53).findBounded().value()), 16);
  EXPECT_EQ(moduliFor(scalingFor(normalSummary(8192, 106), 106).findBounded().value()), 31);
}

TEST(Scaling, QuantisesNothingWithoutAProof) {
  abi::FloatSummary sparse = normalSummary(8192, 53);
  sparse.spread = 2;
  EXPECT_FALSE(scalingFor(sparse, 53).findBounded());

  abi::FloatSummary huge = normalSummary(8192, 53);
  huge.top = abi::kExponentBias + 505;
  EXPECT_FALSE(scalingFor(huge, 53).findBounded());

  abi::FloatSummary fitting = normalSummary(8192, 53);
  fitting.span = 53;
  EXPECT_FALSE(scalingFor(fitting, 53).findBounded());
}

} // namespace
} // namespace crt
