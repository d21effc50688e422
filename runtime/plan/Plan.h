// The planner: a pure function from a problem, a machine and a memory cap to a plan.
#ifndef CRTGEMM_RUNTIME_PLAN_PLAN_H
#define CRTGEMM_RUNTIME_PLAN_PLAN_H

#include "plan/Catalogue.h"
#include "plan/Problem.h"

#include <limits>
#include <optional>
#include <string>

namespace crt {

constexpr int64_t kWorkspaceAlignment = 256;
constexpr int64_t kUnlimited = std::numeric_limits<int64_t>::max();

/// What the planner knows of a back end. The rates are rough: they only rank plans.
struct Machine {
  const Catalogue *catalogue;
  bool isGpu;
  double macsPerSecond;
  /// Of the kernels that stream through memory, counting what they read and what they write.
  double bytesPerSecond;
  /// Between host and device.
  double linkBytesPerSecond;
  double launchSeconds;
  /// The memory to give a batch of the wide ends.
  int64_t batchBytes;
  /// A larger workspace is taken only where it saves real time.
  int64_t modestBytes;

  bool stages(const View &view) const { return isGpu && !view.isOnGpu; }
};

enum class Basis {
  Chain,  ///< The first moduli of the byte chain.
  Wide,   ///< The first primes under 2^16.
  Single, ///< The problem's own modulus, which fits a byte.
};

/// How an operand's entries become the integers that are split.
struct Cut {
  /// They are first written out as limbs: quantised, or reduced by the modulus.
  bool isPrepared = false;
  int64_t bits = 0; ///< As Operand::bits.
  bool isSigned = true;
  int64_t digitLimbs = 0;

  int64_t limbs() const { return countLimbs(bits + isSigned); }
  int64_t digits() const { return ceilDiv(limbs(), digitLimbs); }
  Range limbsOf(int64_t digit) const {
    return {digit * digitLimbs, std::min(digitLimbs, limbs() - digit * digitLimbs)};
  }
  /// The 32-bit words that hold a digit.
  int64_t wordsOf(int64_t digit) const {
    return std::min(2 * digitLimbs, ceilDiv(bits + isSigned, kWordBits) - 2 * digit * digitLimbs);
  }
};

/// The arithmetic of a plan. The product of each pair of digits takes the same basis.
struct Method {
  Basis basis = Basis::Chain;
  /// None if there is nothing to multiply.
  int64_t moduli = 0;
  Cut a, b;
  /// Of the product of two digits.
  int64_t productLimbs = 0;
  /// Reconstructing gives the result itself. Otherwise it gives limbs for a last step to finish.
  bool isDirect = false;
  /// One level of Strassen's method, whose sums fold into the split and the reconstruct.
  bool isStrassen = false;

  int64_t planesPerModulus() const { return basis == Basis::Wide ? 2 : 1; }
  int64_t planes() const { return moduli * planesPerModulus(); }
  /// The sets of planes in an operand or a product.
  int64_t sets() const { return isStrassen ? std::ssize(abi::kStrassenOperands) : 1; }
  int64_t pairs() const { return moduli == 0 ? 0 : a.digits() * b.digits(); }
  double gemms() const {
    return static_cast<double>(pairs() * planes() * planesPerModulus()) *
           (isStrassen ? 7.0 / 8 : 1);
  }
  /// Of the sum over all pairs.
  int64_t sumLimbs() const;
};

/// The largest piece of each dimension that is in the workspace at once.
struct Blocks {
  int64_t m, n, k, moduli;
  /// The entries that the wide ends take at a time.
  int64_t batch;
};

/// A part of the workspace. Blocks from the host alternate between two slots, if there are several.
struct Buffer {
  int64_t offset = 0, slotBytes = 0, slots = 1;
};

struct Buffers {
  Buffer stagedA, stagedB, stagedC;
  Buffer prepared, lhs, rhs, product;
  Buffer batchBytes, batchSums;
  Buffer sum, spare;
  int64_t totalBytes = 0;
};

struct Plan {
  Method method;
  Blocks blocks;
  Buffers buffers;
  double seconds;
};

/// The fastest plan whose workspace fits `capBytes`, if any does.
std::optional<Plan> choosePlan(const Problem &problem, const Machine &machine,
                               int64_t capBytes = kUnlimited);
/// The smallest cap for which there is a plan.
int64_t findLeastWorkspace(const Problem &problem, const Machine &machine);

/// The INT8 work, in products of the whole shape.
double countGemms(const Problem &problem, const Method &method);
std::string explain(const Problem &problem, const Plan &plan);

} // namespace crt

#endif // CRTGEMM_RUNTIME_PLAN_PLAN_H
