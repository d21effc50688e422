#include "plan/Methods.h"

#include "plan/Tables.h"

#include <algorithm>

namespace crt {
namespace {

constexpr int64_t kMaxSplitLimbs = abi::kMaxSplitWords / 2;
/// Reducing an operand by the modulus costs a pass, so it must save a few moduli.
constexpr int64_t kLeastBitsSavedByReducing = 24;

Cut cutWhole(const Problem &problem, const Operand &operand) {
  Cut cut{.bits = std::max<int64_t>(operand.bits, 1),
          .isSigned = operand.view.isFloat || operand.view.isSigned != 0};
  bool isReduced = problem.hasByteModulus()
                       ? cut.limbs() > kMaxSplitLimbs
                       : !problem.modulus.empty() &&
                             cut.bits > problem.modulusBits() + kLeastBitsSavedByReducing;
  if (isReduced)
    cut = {.isPrepared = true, .bits = problem.modulusBits()};
  cut.digitLimbs = cut.limbs();
  return cut;
}

/// The whole, each size that a split kernel holds, and a few even parts for the wide basis.
std::vector<Cut> listCuts(Cut whole) {
  std::vector<Cut> cuts;
  auto add = [&](int64_t digitLimbs) {
    whole.digitLimbs = ceilDiv(whole.limbs(), ceilDiv(whole.limbs(), digitLimbs));
    if (cuts.empty() || cuts.back().digitLimbs != whole.digitLimbs)
      cuts.push_back(whole);
  };
  for (int64_t limbs = abi::kMaxDigitLimbs; limbs > kMaxSplitLimbs; limbs /= 2)
    add(limbs);
  for (int64_t limbs = kMaxSplitLimbs; limbs > 0; --limbs)
    add(limbs);
  return cuts;
}

double getBoundLog2(const Problem &problem, const Method &method) {
  auto digitBits = [](const Cut &cut) { return std::min(cut.bits, cut.digitLimbs * kLimbBits); };
  double worst =
      std::log2(problem.k()) + static_cast<double>(digitBits(method.a) + digitBits(method.b));
  bool isAsScanned = method.a.digits() == 1 && method.b.digits() == 1 &&
                     (problem.modulus.empty() || (!method.a.isPrepared && !method.b.isPrepared));
  return isAsScanned ? std::min(worst, problem.boundLog2) : worst;
}

/// In the wide basis, digits much narrower than the other operand's only multiply the GEMMs.
bool isLopsided(const Cut &cut, const Cut &other) {
  return cut.digits() > 1 && 3 * cut.digitLimbs < 2 * other.digitLimbs &&
         cut.limbs() <= abi::kMaxDigitLimbs;
}

bool canReconstructDirectly(const Problem &problem, const Method &method,
                            const Catalogue &catalogue) {
  const View &c = problem.c;
  if (method.pairs() != 1 || !problem.isPlain())
    return false;
  if (c.isFloat)
    return method.basis == Basis::Chain &&
           catalogue.findKernel(abi::Kind::Reconstruct, problem.shape(), c.element(), 0,
                                method.moduli);
  return !problem.negates() && c.limbBytes == kLimbBytes &&
         (method.basis == Basis::Single || (problem.modulus.empty() && c.isSigned != 0));
}

/// Settles what follows from a method's basis and cuts. False if the basis cannot serve them.
bool complete(Method &method, const Problem &problem, const Catalogue &catalogue) {
  if (method.basis == Basis::Wide &&
      (isLopsided(method.a, method.b) || isLopsided(method.b, method.a)))
    return false;
  double boundLog2 = getBoundLog2(problem, method);
  if (method.basis == Basis::Single) {
    method.moduli = method.productLimbs = 1;
  } else {
    method.moduli = countModuli(
        method.basis == Basis::Wide ? getWideCapacities() : catalogue.capacities, boundLog2);
    method.productLimbs = countLimbs(countSignedBits(boundLog2));
  }
  for (Cut *cut : {&method.a, &method.b}) {
    if (method.basis != Basis::Wide && cut->digitLimbs > kMaxSplitLimbs)
      return false;
    // Only the split of a byte basis quantises as it goes.
    cut->isPrepared |= problem.c.isFloat && (method.basis == Basis::Wide || cut->digits() > 1);
  }
  method.isDirect = canReconstructDirectly(problem, method, catalogue);
  return method.moduli > 0 && (method.isDirect || problem.undecidedCapacity == 0);
}

/// Adds the variant with Strassen's method of each method whose kernels have one.
std::vector<Method> withStrassen(std::vector<Method> methods, const Problem &problem,
                                 const abi::PlaneLayout &layout) {
  // Quadrants of a few tiles would be mostly padding.
  if (problem.isGram || std::min({problem.m(), problem.n(), problem.k()}) < 8 * layout.tileRows)
    return methods;
  for (Method method : std::vector(methods)) {
    method.isStrassen = true;
    if (method.basis == Basis::Chain && abi::takesStrassen(method.moduli) &&
        std::max(method.a.wordsOf(0), method.b.wordsOf(0)) <= abi::kMaxStrassenWords)
      methods.push_back(method);
  }
  return methods;
}

} // namespace

int64_t Method::sumLimbs() const {
  if (pairs() <= 1)
    return productLimbs;
  return (a.digits() - 1) * a.digitLimbs + (b.digits() - 1) * b.digitLimbs + productLimbs + 1;
}

int64_t countModuli(std::span<const double> capacities, double boundLog2) {
  auto enough = std::ranges::lower_bound(capacities, boundLog2 + kLog2Slack);
  return enough == capacities.end() ? 0 : enough - capacities.begin() + 1;
}

std::vector<Method> listMethods(const Problem &problem, const Catalogue &catalogue) {
  Method whole{.a = cutWhole(problem, problem.a), .b = cutWhole(problem, problem.b)};
  if (problem.k() == 0)
    return {whole};
  // Where one byte basis takes the operands whole, nothing else comes near it.
  Method simplest = whole;
  simplest.basis = problem.hasByteModulus() ? Basis::Single : Basis::Chain;
  if (complete(simplest, problem, catalogue))
    return withStrassen({simplest}, problem, catalogue.layout);

  std::vector<Method> methods;
  for (const Cut &a : listCuts(whole.a))
    for (const Cut &b : problem.isGram ? std::vector{a} : listCuts(whole.b))
      for (Basis basis : {Basis::Chain, Basis::Wide})
        if (Method method{.basis = basis, .a = a, .b = b}; complete(method, problem, catalogue))
          methods.push_back(method);
  return withStrassen(methods, problem, catalogue.layout);
}

} // namespace crt
