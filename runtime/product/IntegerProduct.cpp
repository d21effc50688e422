#include "product/Products.h"
#include "support/Error.h"

#include <algorithm>
#include <bit>

namespace crt {
namespace {

using Summaries = std::array<abi::IntegerSummary, 2>;

/// A scan keeps a sum for each row, and takes this many rows at a time to keep that memory small.
constexpr int64_t kScanRows = 1 << 16;

/// Scans those of the operands that are in the back end's memory.
void scanOn(Backend &backend, Call &call, const Problem &problem, Summaries &summaries) {
  std::array views{problem.a.view, problem.b.view};
  std::array<int64_t, 2> rows{};
  for (size_t side = 0; side < (problem.isGram ? 1U : 2U); ++side)
    if (&call.getOwner(views[side]) == &backend)
      rows[side] = std::min(views[side].rows, kScanRows);
  if (rows[0] + rows[1] == 0)
    return;

  int64_t bytes = sizeof summaries + (rows[0] + rows[1]) * sizeof(double);
  abi::Address space = backend.scanSpace.reserve(bytes);
  call.getQueue(backend).clear(space, bytes);
  Launcher launcher = call.getLauncher(backend, problem);
  abi::Address lines = space + sizeof summaries;
  for (size_t side = 0; side < 2; lines += rows[side++] * sizeof(double))
    for (int64_t first = 0; rows[side] > 0 && first < views[side].rows; first += kScanRows) {
      if (first > 0)
        call.getQueue(backend).clear(lines, rows[side] * sizeof(double));
      View part = views[side].block({first, std::min(kScanRows, views[side].rows - first)},
                                    {0, problem.k()});
      launcher.launch(abi::Kind::Scan,
                      abi::ScanArguments{part, lines, space + side * sizeof(abi::IntegerSummary)},
                      {part.rows, part.columns, part.limbs});
    }

  Summaries found{};
  backend.read(&found, space, sizeof found);
  for (size_t side = 0; side < 2; ++side)
    if (rows[side] > 0)
      summaries[side] = found[side];
}

/// By Cauchy and Schwarz, no entry exceeds the largest norm of a row times that of a column.
void measure(Call &call, Problem &problem) {
  Summaries summaries{};
  scanOn(call.host, call, problem, summaries);
  if (&call.device != &call.host)
    scanOn(call.device, call, problem, summaries);
  if (problem.isGram)
    summaries[1] = summaries[0];

  problem.a.bits = summaries[0].bits;
  problem.b.bits = summaries[1].bits;
  auto normLog2 = [&](const abi::IntegerSummary &summary) {
    double squares = getSquaresBound(summary, problem.k());
    // Sums past the range of doubles are infinite, and then the width alone gives the bound.
    return std::min(std::log2(std::max(squares, 1.0)),
                    std::log2(problem.k()) + 2.0 * summary.bits) /
           2;
  };
  bool isZero = summaries[0].squares == 0 || summaries[1].squares == 0;
  problem.boundLog2 = isZero ? -1 : normLog2(summaries[0]) + normLog2(summaries[1]);
}

void takeDeclaredWidth(Operand &operand, int64_t declared) {
  operand.bits = std::min(declared - operand.view.isSigned, operand.view.valueBits());
}

void checkDeclaredWidth(Call &call, const Problem &problem, const View &stored, int64_t bits) {
  // A converter checks what it gets.
  if (bits == stored.valueBits() || stored.converter)
    return;
  Backend &owner = call.getOwner(stored);
  call.getLauncher(owner, problem)
      .launch(abi::Kind::CheckWidth, abi::CheckWidthArguments{stored, bits, call.getStatus(owner)},
              {stored.rows, stored.columns, stored.limbs});
  if (&owner == &call.host)
    throwIfRaised(owner.getStatus(false));
}

void findWidths(Call &call, Problem &problem) {
  auto fitsSplit = [](const View &view) {
    return view.entryBytes() <= abi::kMaxSplitWords * kWordBytes;
  };
  bool isDeclared = call.options.a_bits != 0;
  // One plane serves whatever a split kernel holds, so a scan could save nothing.
  if (!isDeclared &&
      !(problem.hasByteModulus() && fitsSplit(problem.a.view) && fitsSplit(problem.b.view)))
    return measure(call, problem);
  takeDeclaredWidth(problem.a, isDeclared ? call.options.a_bits : kUnlimited);
  takeDeclaredWidth(problem.b, isDeclared ? call.options.b_bits : kUnlimited);
  problem.boundLog2 = problem.worstBoundLog2();
}

/// The width of n - 1, with a sign bit.
int64_t countResidueBits(const Problem &problem) {
  int64_t setBits = 0;
  for (uint64_t limb : problem.modulus)
    setBits += std::popcount(limb);
  return problem.modulusBits() + (setBits == 1 ? 0 : 1);
}

} // namespace

void multiplyIntegers(Call &call, Problem problem) {
  problem.boundLog2 = -1;
  bool hasTerms = problem.m() > 0 && problem.n() > 0 && problem.k() > 0;
  if (hasTerms)
    findWidths(call, problem);
  int64_t resultBits =
      problem.modulus.empty() ? countSignedBits(problem.boundLog2) : countResidueBits(problem);
  if (call.report)
    call.report->resultBits = resultBits;
  if (problem.m() == 0 || problem.n() == 0)
    return;
  if (problem.c.limbs == 0)
    problem.c.limbs = countLimbs(resultBits);
  if (problem.c.valueBits() + 1 < resultBits)
    fail(CRT_OUTPUT_TOO_NARROW, "the result takes ", resultBits, " bits with its sign, which is ",
         countLimbs(resultBits), " limbs, but C holds ", problem.c.valueBits() + 1);

  std::array stored{problem.a.view, problem.b.view};
  problem.a.view = problem.a.view.narrowed(problem.a.bits);
  problem.b.view = problem.b.view.narrowed(problem.b.bits);
  call.protectOperands(problem);
  Plan plan = call.plan(problem);
  call.stopLooking();
  if (hasTerms && call.options.a_bits != 0) {
    checkDeclaredWidth(call, problem, stored[0], problem.a.bits);
    if (!problem.isGram)
      checkDeclaredWidth(call, problem, stored[1], problem.b.bits);
  }
  call.run(problem, plan);
}

} // namespace crt
