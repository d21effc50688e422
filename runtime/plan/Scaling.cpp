#include "plan/Scaling.h"

#include "plan/Methods.h"

#include <algorithm>
#include <bit>

namespace crt {
namespace {

/// A quantised line has at least 2^48 for its norm's bound, and rounding adds at most 2^15 to it.
constexpr double kRoundingLog2 = 1e-6;
/// With this margin, about one entry in 2^15 of normal data stays undecided.
constexpr int64_t kTentativeMarginBits = 18;
/// A tentative product may have to be redone, so it must save this share of the moduli.
constexpr double kLeastTentativeSaving = 0.15;

} // namespace

double getBoundLog2(NormBits bits) { return static_cast<double>(bits.a + bits.b) + kRoundingLog2; }

bool Scaling::fitsPrecision() const { return std::max(a.span, b.span) <= precision; }

int64_t Scaling::countExactModuli() const {
  int64_t moduli = countModuli(catalogue.capacities, getBoundLog2(getExact()));
  // Past the chain, the wide basis takes twice the GEMMs for each bit.
  return moduli > 0 ? moduli : 2 * std::ssize(catalogue.capacities);
}

/// Half each, but an operand that is whole in fewer leaves the rest to the other.
NormBits Scaling::share(int64_t totalBits) const {
  return {std::min(a.wholeBits, std::max(totalBits / 2, totalBits - b.wholeBits)),
          std::min(b.wholeBits, std::max(totalBits / 2, totalBits - a.wholeBits))};
}

bool Scaling::isBounded(NormBits bits) const {
  auto relativeStep = [](const abi::FloatSummary &operand, int64_t normBits) {
    return normBits >= operand.wholeBits
               ? 0
               : std::ldexp(operand.coarseness, static_cast<int>(-normBits));
  };
  // The 1e-12 covers the rounding in `spread`. A NaN, from an infinite spread, fails the test.
  auto deviation = [](const abi::FloatSummary &operand) {
    return std::sqrt(operand.spread * (1 + 1e-12) - 1);
  };
  double error = (relativeStep(a, bits.a) + relativeStep(b, bits.b)) / 2;
  // 2.9 for 3 covers the terms of second order, and magnitudes rounded down by 1/256 of the mean.
  return error <= std::ldexp(2.9, static_cast<int>(-precision)) * (1 - deviation(a) * deviation(b));
}

std::optional<NormBits> Scaling::findBounded() const {
  // Near the overflow threshold, only a correctly rounded sum gives infinities in the right places.
  int64_t topLog2 =
      a.top + b.top - 2 * abi::kExponentBias + std::bit_width(static_cast<uint64_t>(depth));
  if (fitsPrecision() || topLog2 >= std::numeric_limits<double>::max_exponent - 1)
    return std::nullopt;
  int64_t most = std::min(countExactModuli() - 1, std::ssize(catalogue.capacities));
  for (int64_t moduli = 1; moduli <= most; ++moduli) {
    // An even total treats A and B alike, so the transposed product has the same bits.
    NormBits bits =
        share(2 * static_cast<int64_t>((catalogue.capacities[moduli - 1] - 2 * kRoundingLog2) / 2));
    if (isBounded(bits))
      return bits;
  }
  return std::nullopt;
}

std::optional<NormBits> Scaling::findTentative() const {
  int64_t wanted =
      precision + kTentativeMarginBits + std::bit_width(static_cast<uint64_t>(depth) - 1);
  NormBits bits{std::min(a.wholeBits, wanted), std::min(b.wholeBits, wanted)};
  int64_t moduli = countModuli(catalogue.capacities, getBoundLog2(bits));
  if (fitsPrecision() || moduli == 0 || moduli > (1 - kLeastTentativeSaving) * countExactModuli())
    return std::nullopt;
  return bits;
}

} // namespace crt
