#include "plan/Scaling.h"
#include "product/FloatScan.h"
#include "product/Products.h"
#include "support/Error.h"

#include <algorithm>

namespace crt {
namespace {

/// Summing one entry on its own costs about as much as this many in an exact product.
constexpr int64_t kEntriesPerDirectSum = 512;
constexpr int64_t kLeastUndecided = 64;
constexpr int64_t kMostUndecided = 1 << 18;

/// How many undecided entries may be summed directly. None where a tentative product cannot serve.
int64_t countAffordableSums(const Problem &problem, crt_accuracy accuracy) {
  bool isInOneMemory =
      problem.a.view.isOnGpu == problem.c.isOnGpu && problem.b.view.isOnGpu == problem.c.isOnGpu;
  if (accuracy == CRT_WINDOW || !problem.isPlain() || !isInOneMemory ||
      problem.k() > abi::kMaxDirectDepth)
    return 0;
  return std::clamp(problem.m() * problem.n() / kEntriesPerDirectSum, kLeastUndecided,
                    kMostUndecided);
}

class FloatProduct {
public:
  FloatProduct(Call &call, Problem given)
      : call(call), problem(std::move(given)),
        affordableSums(countAffordableSums(problem, call.options.accuracy)),
        lines(call, problem, sizeof(int64_t) + affordableSums * sizeof(abi::Position)) {
    problem.a.scales = lines.getScales(0);
    problem.b.scales = lines.getScales(1);
    call.protectOperands(problem);
  }

  void runWindow() {
    int64_t bits = call.options.window_bits;
    // The largest entry of a line can round up to 2^bits.
    problem.a.bits = problem.b.bits = bits + 1;
    problem.boundLog2 = std::log2(problem.k()) + 2.0 * bits;
    problem.mayHaveSpecials = true;
    Plan plan = call.plan(problem);
    call.stopLooking();
    lines.scan(/*measuresMagnitudes=*/false);
    lines.chooseScales({bits, bits}, /*isWindow=*/true);
    say("a fixed window of ", bits, " bits");
    call.run(problem, plan);
  }

  void runGuaranteed() {
    lines.scan(/*measuresMagnitudes=*/true);
    auto [a, b] = lines.summarize();
    call.stopLooking();
    problem.mayHaveSpecials = a.hasSpecial != 0 || b.hasSpecial != 0;
    Scaling scaling(a, b, problem.k(), std::numeric_limits<double>::digits * problem.c.limbs,
                    *call.device.getMachine().catalogue);

    // A residual is far smaller than the bound, so a sum that C joins is kept exact.
    bool mayQuantize =
        call.options.accuracy == CRT_BOUNDED && (problem.update.isJoined == 0 || !problem.readsC());
    if (std::optional<NormBits> bits = mayQuantize ? scaling.findBounded() : std::nullopt) {
      say("quantised, with the error bound proved from each line's mean and deviation");
      return run(*bits);
    }
    std::optional<NormBits> tentative = affordableSums > 0 ? scaling.findTentative() : std::nullopt;
    if (tentative && tryTentatively(*tentative, scaling.getExact()))
      return;
    say("exact: nothing is quantised");
    run(scaling.getExact());
  }

private:
  template <typename... Parts>
  void say(const Parts &...parts) {
    if (call.report)
      call.report->explanation += concat(parts..., "\n");
  }

  Problem withBits(NormBits bits) const {
    Problem scaled = problem;
    scaled.a.bits = bits.a + 1;
    scaled.b.bits = bits.b + 1;
    scaled.boundLog2 = getBoundLog2(bits);
    return scaled;
  }

  void run(Problem scaled, NormBits bits, const Plan &plan) {
    lines.chooseScales({bits.a, bits.b}, /*isWindow=*/false);
    call.run(scaled, plan);
    problem.a.view = scaled.a.view;
    problem.b.view = scaled.b.view;
  }

  void run(NormBits bits) { run(withBits(bits), bits, call.plan(withBits(bits))); }

  /// Rounds what a narrower product can decide and sums the rest directly, unless that is too many.
  /// Either way each entry ends as the correctly rounded one.
  bool tryTentatively(NormBits bits, NormBits exactBits) {
    Problem scaled = withBits(bits);
    scaled.undecided = lines.getExtra();
    scaled.undecidedCapacity = affordableSums;
    std::optional<Plan> plan = call.tryToPlan(scaled);
    if (!plan || !call.allowFor(withBits(exactBits)))
      return false;
    say("tentative: each entry's rounding is checked against its error");
    call.getQueue(call.device).clear(scaled.undecided, sizeof(int64_t));
    run(scaled, bits, *plan);
    if (call.isQuery)
      return true;

    int64_t count = 0;
    call.device.wait();
    call.device.read(&count, scaled.undecided, sizeof count);
    say(count, " entries were undecided");
    if (count > affordableSums)
      return false;
    sumDirectly(scaled.undecided + sizeof count, count);
    return true;
  }

  void sumDirectly(abi::Address positions, int64_t count) {
    Backend &owner = call.getOwner(problem.c);
    std::vector<abi::Position> onHost;
    if (&owner != &call.device && count > 0) {
      onHost.resize(count);
      call.device.read(onHost.data(), positions, count * sizeof(abi::Position));
      positions = toAddress(onHost.data());
    }
    call.getLauncher(owner, problem)
        .launch(abi::Kind::SumEntries,
                abi::DirectSumArguments{problem.a.view, problem.b.view, problem.c,
                                        problem.negates(), positions, count, problem.isGram},
                {1, count, 16 * problem.k()});
  }

  Call &call;
  Problem problem;
  int64_t affordableSums;
  FloatScan lines;
};

} // namespace

void multiplyFloats(Call &call, Problem problem) {
  if (problem.m() == 0 || problem.n() == 0)
    return;
  if (problem.c.limbs == 0)
    problem.c.limbs = std::max(problem.a.view.limbs, problem.b.view.limbs);
  if (problem.k() == 0 || problem.update.alpha[0] + problem.update.alpha[1] == 0) {
    // As in BLAS, C is only scaled, and neither the operands nor alpha are read.
    problem.a.view.columns = problem.b.view.columns = 0;
    problem.update.alpha = {0, 0};
    return call.run(problem, call.plan(problem));
  }
  FloatProduct product(call, std::move(problem));
  if (call.options.accuracy == CRT_WINDOW)
    product.runWindow();
  else
    product.runGuaranteed();
}

} // namespace crt
