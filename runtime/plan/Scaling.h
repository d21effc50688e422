// How many bits of each floating-point operand a product keeps. docs/accuracy.md has the proofs.
// The choice depends on the operands alone, so no device, tiling or memory cap changes a bit.
#ifndef CRTGEMM_RUNTIME_PLAN_SCALING_H
#define CRTGEMM_RUNTIME_PLAN_SCALING_H

#include "plan/Catalogue.h"

#include <optional>

namespace crt {

/// Each line is scaled to integers with a 2-norm under 2 to this power.
struct NormBits {
  int64_t a, b;
};

class Scaling {
public:
  /// `precision` is 53 for an FP64 result and 106 for a double-double.
  Scaling(const abi::FloatSummary &a, const abi::FloatSummary &b, int64_t depth, int64_t precision,
          const Catalogue &catalogue)
      : a(a), b(b), depth(depth), precision(precision), catalogue(catalogue) {}

  /// Nothing is quantised.
  NormBits getExact() const { return {a.wholeBits, b.wholeBits}; }
  /// Fewer moduli than that, with an error proved to be under 3u |A||B| in every entry.
  std::optional<NormBits> findBounded() const;
  /// Markedly fewer moduli than that, and enough to settle the rounding of nearly every entry.
  std::optional<NormBits> findTentative() const;

private:
  bool fitsPrecision() const;
  int64_t countExactModuli() const;
  NormBits share(int64_t totalBits) const;
  bool isBounded(NormBits bits) const;

  abi::FloatSummary a, b;
  int64_t depth, precision;
  const Catalogue &catalogue;
};

/// Rounding a line to integers can lift its norm a little over the power of two that bounded it.
double getBoundLog2(NormBits bits);

} // namespace crt

#endif // CRTGEMM_RUNTIME_PLAN_SCALING_H
