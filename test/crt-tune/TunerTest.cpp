#include "crt-tune/Tuner.h"

#include <gtest/gtest.h>

namespace crt::tune {
namespace {

using abi::Element;
using abi::Kind;

void doNothing(const void *, int64_t) {}

/// The library's own kernel, against one that is faster than any other, and wrong.
Trial makeTrial(Kind kind, Element element, int64_t bytes, int64_t moduli) {
  const Catalogue &catalogue = *Catalogue::find("generic");
  const abi::Kernel &kernel =
      *catalogue.findKernel(kind, abi::ShapeClass::Small, element, bytes, moduli);
  return {.shapes = {"small"},
          .candidates = {{"right", kernel, catalogue.codeOf(kernel)},
                         {"idle", kernel, {reinterpret_cast<const void *>(&doNothing)}}}};
}

Outcome tune(const Trial &trial) {
  return Tuner("generic", {.sampleSeconds = 0, .maxSize = 64}).run(trial);
}

TEST(Tuner, RejectsAWrongCandidate) {
  for (const Trial &trial : {makeTrial(Kind::Split, Element::Integer, 8, 1),
                             makeTrial(Kind::Split, Element::Double, 8, 1),
                             makeTrial(Kind::Matmul, Element::Integer, 1, 1),
                             makeTrial(Kind::Reconstruct, Element::Integer, 0, 11),
                             makeTrial(Kind::Reconstruct, Element::Double, 0, 16),
                             makeTrial(Kind::Scan, Element::Integer, 0, 0),
                             makeTrial(Kind::ScanExponents, Element::Double, 0, 0),
                             makeTrial(Kind::ScanExponents, Element::Any, 0, 0)}) {
    SCOPED_TRACE(trial.candidates.front().kernel.name.data());
    Outcome outcome = tune(trial);
    EXPECT_EQ(outcome.rejected, std::vector<size_t>{1});
    EXPECT_EQ(outcome.winner, 0U);
  }
}

TEST(Tuner, MeasuresTheScanOfMagnitudesForEachElement) {
  for (Element element : {Element::Double, Element::DoubleDouble, Element::Any}) {
    Trial trial = makeTrial(Kind::ScanMagnitudes, element, 0, 0);
    trial.candidates[1] = trial.candidates[0];
    EXPECT_TRUE(tune(trial).rejected.empty());
  }
}

TEST(Tuner, RefusesAWrongIncumbent) {
  Trial trial = makeTrial(Kind::Split, Element::Integer, 8, 1);
  std::swap(trial.candidates[0], trial.candidates[1]);
  EXPECT_THROW(tune(trial), std::runtime_error);
}

TEST(Tuner, ReplacesAnIncumbentThatSpills) {
  Trial trial = makeTrial(Kind::Split, Element::Integer, 8, 1);
  trial.candidates[1] = trial.candidates[0];
  trial.candidates[0].spills = true;
  EXPECT_EQ(tune(trial).winner, 1U);
}

} // namespace
} // namespace crt::tune
