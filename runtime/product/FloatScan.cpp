#include "product/FloatScan.h"

#include <algorithm>

namespace crt {

using abi::Kind;
using Summaries = std::array<abi::FloatSummary, 2>;

FloatScan::FloatScan(Call &call, const Problem &problem, int64_t extraBytes)
    : call(call), problem(problem) {
  sides.push_back({problem.a.view, &call.getOwner(problem.a.view)});
  if (!problem.isGram)
    sides.push_back({problem.b.view, &call.getOwner(problem.b.view)});

  // Each back end has the summaries, the lines that it scans, and then the scales of all lines.
  int64_t scaleBytes = 0;
  zeroed[&call.device].second = sizeof(Summaries);
  for (Side &side : sides) {
    int64_t &bytes = zeroed.try_emplace(side.owner, 0, sizeof(Summaries)).first->second.second;
    side.lines = bytes;
    side.scales = scaleBytes;
    bytes += side.view.rows * sizeof(abi::Line);
    scaleBytes += side.view.rows * sizeof(abi::Scale);
  }
  for (auto &[backend, space] : zeroed)
    space.first = backend == &call.device
                      ? call.reserveAhead(space.second + scaleBytes + extraBytes)
                      : backend->scanSpace.reserve(space.second + scaleBytes);

  auto scalesOn = [&](Backend *backend) { return zeroed[backend].first + zeroed[backend].second; };
  for (Side &side : sides) {
    side.summary = zeroed[side.owner].first + (&side - sides.data()) * sizeof(abi::FloatSummary);
    side.lines += zeroed[side.owner].first;
    side.ownScales = side.scales + scalesOn(side.owner);
    side.scales += scalesOn(&call.device);
  }
  extra = scalesOn(&call.device) + scaleBytes;
}

void FloatScan::scan(bool measuresMagnitudes) {
  for (auto &[backend, space] : zeroed)
    if (std::ranges::count(sides, backend, &Side::owner) > 0)
      call.getQueue(*backend).clear(space.first, space.second);
  auto scanEach = [&](Kind kind) {
    for (const Side &side : sides) {
      Launcher launcher = call.getLauncher(*side.owner, problem);
      launcher.launch(launcher.find(kind, side.view.element()),
                      abi::ScanArguments{side.view, side.lines},
                      {side.view.rows, side.view.columns, 2 * side.view.limbs});
    }
  };
  scanEach(Kind::ScanExponents);
  if (measuresMagnitudes)
    scanEach(Kind::ScanMagnitudes);
}

Summaries FloatScan::summarize() {
  for (const Side &side : sides)
    call.getLauncher(*side.owner, problem)
        .launch(Kind::Summarize,
                abi::LinesArguments{side.lines, side.view.rows, side.view.columns, side.summary},
                {1, side.view.rows, 16});
  std::map<Backend *, Summaries> found;
  for (const Side &side : sides)
    if (!found.contains(side.owner))
      side.owner->read(&found[side.owner], zeroed[side.owner].first, sizeof(Summaries));
  return {found[sides.front().owner].front(), found[sides.back().owner][sides.size() - 1]};
}

void FloatScan::chooseScales(std::array<int64_t, 2> bits, bool isWindow) {
  for (size_t i = 0; i < sides.size(); ++i) {
    const Side &side = sides[i];
    call.getLauncher(*side.owner, problem)
        .launch(Kind::ChooseScales,
                abi::LinesArguments{side.lines, side.view.rows, side.view.columns, side.ownScales,
                                    bits[i], isWindow},
                {1, side.view.rows, 16});
    if (side.owner != &call.device)
      call.getQueue(call.device)
          .write(side.scales, reinterpret_cast<void *>(side.ownScales),
                 side.view.rows * sizeof(abi::Scale));
  }
}

} // namespace crt
