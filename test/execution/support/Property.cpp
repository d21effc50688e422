#include "support/Property.h"

#include "abi/Abi.h"

#include <cstdlib>
#include <gtest/gtest-spi.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

namespace crt::test {
namespace {

using abi::ShapeClass;

constexpr int kQuickCases = 400;

struct Share {
  ShapeClass shapeClass;
  const char *name;
  /// The class gets one further case for this many small ones: the dearer, the rarer.
  int oneIn;
};

constexpr std::array<Share, abi::kShapeClassCount> kShares{{{ShapeClass::Small, "small", 1},
                                                            {ShapeClass::Skinny, "skinny", 40},
                                                            {ShapeClass::LongK, "long K", 100},
                                                            {ShapeClass::ShortK, "short K", 200},
                                                            {ShapeClass::Large, "large", 2000}}};

uint64_t readSetting(const char *name, uint64_t fallback) {
  const char *text = std::getenv(name);
  return text ? std::stoull(text) : fallback;
}

int64_t drawSmallSize() { return draw::oneIn(10) ? draw::between(0, 270) : draw::between(1, 20); }

/// Near the least sizes of the class, and ragged.
Shape drawShape(ShapeClass shapeClass) {
  switch (shapeClass) {
  case ShapeClass::Small:
    return {drawSmallSize(), drawSmallSize(), drawSmallSize()};
  case ShapeClass::Skinny:
    return {draw::between(513, 700), draw::between(1, draw::oneOf({8, 8, 128})),
            draw::between(1, 40)};
  case ShapeClass::LongK:
    return {draw::between(1, 5), draw::between(1, 5), draw::between(8193, 9000)};
  case ShapeClass::ShortK:
    return {draw::between(513, 560), draw::between(129, 150),
            draw::between(1, draw::oneOf({20, 20, 140}))};
  case ShapeClass::Large:
    return {draw::between(513, 530), draw::between(129, 140), draw::between(1025, 1100)};
  }
  std::abort();
}

Outline drawOutline(ShapeClass shapeClass) {
  Outline outline{drawShape(shapeClass), Form::General, {}, shapeClass == ShapeClass::Large};
  auto &[m, n, k] = outline.shape;
  if (draw::oneIn(2))
    std::swap(m, n);
  if (shapeClass != ShapeClass::Skinny && draw::oneIn(5)) {
    outline.form = draw::oneOf({Form::Gram, Form::TransposedView});
    m = n = shapeClass == ShapeClass::Small ? m : std::max(m, n);
  }
  EXPECT_EQ(abi::classifyShape(m, n, k), shapeClass);

  // The least workspace would cut a huge product into a million launches.
  if (draw::oneIn(3))
    outline.workspace.capShare =
        !outline.isHuge && draw::oneIn(2) ? 0 : draw::between(10, 1000) / 1000.0;
  outline.workspace.isCallers = draw::oneIn(3);
  return outline;
}

/// Hands RapidCheck the verdict, and any expectation that fails on the way to it.
void runCase(const std::function<testing::AssertionResult()> &judge) {
  testing::TestPartResultArray failures;
  {
    testing::ScopedFakeTestPartResultReporter reporter(&failures);
    EXPECT_TRUE(judge());
  }
  if (failures.size() > 0)
    RC_FAIL(failures.GetTestPartResult(0).message());
}

} // namespace

void checkProperty(const Property &property) {
  int cases = static_cast<int>(readSetting("CRT_TEST_CASES", kQuickCases));
  uint64_t seed = readSetting("CRT_TEST_SEED", 0);
  for (const Share &share : kShares) {
    // rc::check takes its parameters from RC_PARAMS alone, which would give each class as many.
    rc::detail::TestParams parameters{.seed = seed * kShares.size() +
                                              static_cast<uint64_t>(share.shapeClass),
                                      .maxSuccess = (cases + share.oneIn - 1) / share.oneIn};
    rc::detail::TestListenerAdapter silence;
    rc::detail::TestResult result = rc::detail::checkProperty(
        rc::detail::toProperty(
            [&] { runCase([&] { return property(drawOutline(share.shapeClass)); }); }),
        /*metadata=*/{}, parameters, silence, /*reproduceMap=*/{});
    rc::detail::FailureResult failure;
    ASSERT_FALSE(result.match(failure)) << "CRT_TEST_SEED=" << seed << ", " << share.name
                                        << " case " << failure.numSuccess + 1 << ", shrunk to:\n"
                                        << failure.description;
    ASSERT_TRUE(result.is<rc::detail::SuccessResult>());
  }
}

int64_t draw::between(int64_t least, int64_t most) {
  // At the nominal size, or the first cases would draw from only the start of each range.
  return least + *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<int64_t>(0, most - least + 1));
}

Random draw::source() {
  // Another seed is no simpler.
  return Random(*rc::gen::noShrink(
      rc::gen::resize(rc::kNominalSize, rc::gen::inRange<int64_t>(0, INT64_MAX))));
}

} // namespace crt::test
