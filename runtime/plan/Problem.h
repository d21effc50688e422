#ifndef CRTGEMM_RUNTIME_PLAN_PROBLEM_H
#define CRTGEMM_RUNTIME_PLAN_PROBLEM_H

#include "support/View.h"

#include <cmath>
#include <vector>

namespace crt {

/// Bounds are kept as their log2. This much covers all rounding in the logarithms and their sums.
constexpr double kLog2Slack = 1e-8;

/// The signed width that holds every magnitude up to 2^boundLog2.
inline int64_t countSignedBits(double boundLog2) {
  return boundLog2 + kLog2Slack < 0 ? 1 : static_cast<int64_t>(boundLog2 + kLog2Slack) + 2;
}

/// No row's sum of squares exceeds this: the scan's, with twice its greatest rounding error.
inline double getSquaresBound(const abi::IntegerSummary &summary, int64_t length) {
  return summary.squares * (1 + std::ldexp(length + 64, -50));
}

struct Operand {
  /// One row for each row or column of the result, so that both operands run along K.
  View view;
  /// The integers to multiply are in [-2^bits, 2^bits): the entries, or their quantised values.
  int64_t bits = 0;
  /// Floating point: an abi::Scale for each row.
  abi::Address scales = 0;
};

/// c = alpha a b^T + beta c, with all that is known of the data.
struct Problem {
  Operand a, b;
  View c;
  bool isGram = false;
  /// No entry of the integer product exceeds 2 to this power.
  double boundLog2 = 0;
  abi::Update update{};
  /// The limbs of n, without high zeros, or none.
  std::vector<uint64_t> modulus;
  /// Floating point: some line may hold a NaN or an infinity.
  bool mayHaveSpecials = false;
  /// Floating point: where to list the entries whose rounding stays open, if anywhere.
  abi::Address undecided = 0;
  int64_t undecidedCapacity = 0;

  int64_t m() const { return a.view.rows; }
  int64_t n() const { return b.view.rows; }
  int64_t k() const { return a.view.columns; }
  abi::ShapeClass shape() const { return abi::classifyShape(m(), n(), k()); }

  bool negates() const { return update.alpha[0] < 0; }
  bool readsC() const { return update.beta[0] + update.beta[1] != 0; }
  /// The result is the product or its negative, and nothing else.
  bool isPlain() const { return update.isJoined != 0 && !readsC(); }
  int64_t modulusBits() const {
    return kLimbBits * std::ssize(modulus) - __builtin_clzll(modulus.back());
  }
  bool hasByteModulus() const { return modulus.size() == 1 && modulus[0] <= abi::kMaxByteModulus; }
  /// The bound that the operands' widths alone give.
  double worstBoundLog2() const { return std::log2(k()) + static_cast<double>(a.bits + b.bits); }
};

} // namespace crt

#endif // CRTGEMM_RUNTIME_PLAN_PROBLEM_H
