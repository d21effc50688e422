#ifndef CRTGEMM_RUNTIME_PRODUCT_FLOATSCAN_H
#define CRTGEMM_RUNTIME_PRODUCT_FLOATSCAN_H

#include "product/Call.h"

namespace crt {

/// The lines of both operands, scanned wherever each one is, and their scales on the device.
class FloatScan {
public:
  /// Reserves the memory for all that, and `extraBytes` more for the caller.
  FloatScan(Call &call, const Problem &problem, int64_t extraBytes);

  /// A window needs only the exponents.
  void scan(bool measuresMagnitudes);
  /// Waits for the scan.
  std::array<abi::FloatSummary, 2> summarize();
  /// `bits` are as in abi::LinesArguments.
  void chooseScales(std::array<int64_t, 2> bits, bool isWindow);

  abi::Address getScales(size_t side) const {
    return sides[std::min(side, sides.size() - 1)].scales;
  }
  abi::Address getExtra() const { return extra; }

private:
  struct Side {
    View view;
    Backend *owner;
    /// In the owner's memory.
    abi::Address summary, lines, ownScales;
    /// In the device's.
    abi::Address scales;
  };

  Call &call;
  const Problem &problem;
  /// One for a Gram product.
  std::vector<Side> sides;
  /// For each back end that has lines: its summaries and lines, which start as zeros.
  std::map<Backend *, std::pair<abi::Address, int64_t>> zeroed;
  abi::Address extra;
};

} // namespace crt

#endif // CRTGEMM_RUNTIME_PRODUCT_FLOATSCAN_H
