#include "gemm/IntegerProduct.h"

#include "gemm/DirectProduct.h"
#include "gemm/Execute.h"
#include "gemm/GmpProduct.h"
#include "gemm/Prepared.h"

namespace crt {
namespace {

/// A product that takes no longer than this many scans cannot win one back.
constexpr double kMostScansWithout = 1.5;

bool fitsSplit(const Matrix &matrix) {
  return matrix.format.entryBytes() <= abi::kMaxSplitWords * kWordBytes;
}

/// `worst` has the widths of its storage.
bool repaysScan(const Request &request, const Problem &worst, const Machine &machine) {
  const Epilogue &epilogue = request.epilogue;
  // One plane serves whatever a split kernel holds.
  if (epilogue.hasByteModulus() && fitsSplit(request.a()) && fitsSplit(request.b()))
    return false;
  if (epilogue.modulus.empty() && !epilogue.wraps &&
      request.c.format.valueBits() + 1 < countResultBits(epilogue, worst.widths))
    return true;
  std::optional<DirectPlan> direct = planDirect(worst, machine);
  return !direct || direct->seconds > kMostScansWithout * estimateScanSeconds(request, machine);
}

/// What no plan beats, which saves planning. Entries past a split kernel's take further launches.
double estimateLeastResidues(const Problem &problem, const Machine &machine) {
  double words = (problem.a().limbs() + problem.b().limbs()) * 2;
  return estimateResidues(problem, machine, /*toBeat=*/0) *
         (machine.isGpu() ? 1 : std::max(1.0, words / abi::kMaxSplitWords));
}

std::array<Width, 2> findWidths(Call &call, const Request &request) {
  Problem worst = guessProblem(request);
  std::array<Width, 2> widths = worst.widths;
  bool needsNoScan =
      request.operands[0].declaredBits != 0 || !repaysScan(request, worst, call.device.machine);
  if (!needsNoScan)
    forEachOwner(call, request, [&](Backend &owner, std::span<const Matrix> matrices, size_t side) {
      std::array found = measure(call.look(owner).tunedFor(request.shapeClass()), matrices);
      std::copy_n(found.begin(), matrices.size(), widths.begin() + side);
    });
  for (size_t side = 0; side < 2; ++side)
    if (const Width *measured = request.operands[side].measured) {
      // A bound may allow more than the limbs of the matrix hold.
      widths[side] = {std::min(measured->bits, request.operands[side].matrix.format.valueBits()),
                      measured->bound};
    } else if (const Prepared *prepared = request.operands[side].prepared) {
      if (prepared->getWidth().bits > widths[side].bits)
        fail(CRT_ENTRY_TOO_WIDE, "a prepared entry is wider than a_bits or b_bits declares");
      widths[side] = prepared->getWidth();
    }
  return {widths[0], widths[request.isGram ? 0 : 1]};
}

void checkDeclaredWidths(Call &call, const Request &request, const std::array<Width, 2> &widths) {
  forEachOwner(call, request, [&](Backend &owner, std::span<const Matrix> matrices, size_t side) {
    for (const Matrix &matrix : matrices) {
      // A converter checks what it gets.
      if (!matrix.converter)
        checkWidth(call.act(owner).tunedFor(request.shapeClass()), matrix, widths[side].bits);
      ++side;
    }
  });
  call.checkHost();
}

} // namespace

void multiplyIntegers(Call &call, const Request &request, const PlaceResult &place) {
  if (request.epilogue.wraps && request.c.format.entryBytes() == 1) {
    static constexpr uint64_t kOnePlane = abi::kMaxByteModulus;
    Request modular = request;
    modular.epilogue = {request.epilogue.update, {&kOnePlane, 1}};
    modular.c.format.kind = Format::Kind::Unsigned;
    return multiplyIntegers(call, modular, place);
  }
  bool hasTerms = request.c.entries() > 0 && request.k() > 0;
  std::array<Width, 2> widths = hasTerms ? findWidths(call, request) : std::array<Width, 2>{};
  int64_t resultBits = countResultBits(request.epilogue, widths);
  Problem problem{placeIntegers(call, request, resultBits, place), widths};
  if (problem.c.entries() == 0)
    return;
  for (size_t side = 0; side < 2; ++side)
    problem.operands[side].matrix = request.operands[side].matrix.narrowed(widths[side].bits);
  Budget budget(call);
  const Machine &machine = call.device.machine;
  std::optional<DirectPlan> direct = planDirect(problem, machine, budget.getCapBytes());
  double seconds = direct ? direct->seconds : estimateGmpSeconds(problem, call.host.machine);
  std::optional<Plan> plan;
  if (std::isinf(seconds))
    plan = budget.plan(problem);
  else if (seconds > estimateLeastResidues(problem, machine))
    plan = budget.tryToPlan(problem, seconds);

  if (hasTerms && request.operands[0].declaredBits != 0)
    checkDeclaredWidths(call, request, widths);
  if (plan && plan->seconds < seconds)
    execute(call, budget, problem, *plan);
  else if (direct)
    multiplyIntegersDirectly(call, budget, problem, *direct);
  else
    multiplyWithGmp(call, problem);
}

} // namespace crt
