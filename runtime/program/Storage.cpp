#include "program/Storage.h"

#include "plan/Workspace.h"
#include "support/Error.h"

#include <algorithm>

namespace crt::program {
namespace {

using abi::Action;

/// Hands out consecutive parts of a workspace.
class Placer {
public:
  Placer(Invocation &invocation, const Machine &machine, abi::Address start)
      : invocation(invocation), machine(machine), start(start) {}

  Storage placeAll() {
    for (const View &result : invocation.results) {
      bool isOverInput = std::ranges::any_of(
          invocation.inputs, [&](const View &input) { return input.mayOverlap(result); });
      storage.landings.push_back(machine.stages(result) || isOverInput ? pack(result, false)
                                                                       : result);
    }
    int64_t scratchBytes = 0;
    for (size_t index = 0; index < invocation.steps.size(); ++index) {
      place(index);
      scratchBytes = std::max(scratchBytes, countScratchBytes(invocation.steps[index]));
    }
    storage.scratch = take(scratchBytes);
    return storage;
  }

  int64_t getTakenBytes() const { return takenBytes; }

private:
  /// Refuses what no machine has, well before a sum of sizes could overflow.
  static int64_t limit(double bytes) {
    if (bytes > 0x1p52)
      fail(CRT_OUT_OF_MEMORY, "this program would need more than 2^52 bytes");
    return static_cast<int64_t>(bytes);
  }
  static int64_t countLimbBytes(const Value &value, int64_t limbs) {
    return limit(1.0 * value.rows * value.columns * limbs * kLimbBytes);
  }

  abi::Address take(int64_t bytes) {
    abi::Address address = start + takenBytes;
    takenBytes = limit(1.0 * takenBytes + alignUp(bytes, kWorkspaceAlignment));
    return address;
  }

  View pack(const View &view, bool inColumns) {
    return view.packedAt(take(view.denseBytes()), inColumns);
  }

  void place(int64_t index) {
    const abi::Step &step = invocation.steps[index];
    Value &value = invocation.values[index];
    const Value &operand = invocation.values[step.operands[0]];
    if (step.action == Action::Input) {
      const View &input = invocation.inputs[index];
      value.matrix = machine.stages(input) ? pack(input, input.isColumnMajor()) : input;
    } else if (step.action == Action::Digit) {
      value.matrix = operand.matrix.digit({step.shiftLimbs, countLimbs(step.width)});
    } else if (step.action == Action::Transpose) {
      value.matrix = operand.matrix.transposed();
    } else if (step.action == Action::Assume) {
      value.planes = operand.planes;
    } else if (givesPlanes(step)) {
      value.planes = placePlanes(machine.catalogue->layout, 0, value.rows, value.columns);
      value.planes.data =
          take(limit(1.0 * value.planes.planeStride * invocation.countPlanes(step)));
    } else {
      value.matrix = placeComputedMatrix(index);
    }
  }

  /// Kernels write 8-byte limbs, straight into a result that has them.
  View placeComputedMatrix(int64_t index) {
    for (size_t result = 0; result < storage.landings.size(); ++result)
      if (invocation.program.results[result] == index &&
          storage.landings[result].limbBytes == kLimbBytes)
        return storage.landings[result];
    const Value &value = invocation.values[index];
    int64_t limbs = countLimbs(invocation.steps[index].width);
    View view =
        View::interleaved(take(countLimbBytes(value, limbs)), value.rows, value.columns, limbs);
    view.isSigned = invocation.steps[index].isSigned;
    return view;
  }

  int64_t countScratchBytes(const abi::Step &step) const {
    if (step.action == Action::Remainder)
      return countLimbBytes(invocation.values[step.operands[0]],
                            countDividendLimbs(invocation, step));
    bool isEnd = step.action == Action::Split || step.action == Action::Reconstruct;
    return isEnd && step.kernel == abi::kNoKernel
               ? planWideEnd(invocation, step, machine).buffers.totalBytes
               : 0;
  }

  Invocation &invocation;
  const Machine &machine;
  abi::Address start;
  int64_t takenBytes = 0;
  Storage storage{};
};

} // namespace

Storage placeValues(Invocation &invocation, Backend &backend) {
  Placer measurer(invocation, backend.getMachine(), 0);
  measurer.placeAll();
  int64_t bytes = measurer.getTakenBytes();
  if (bytes > backend.workspace.size() &&
      bytes >
          std::min(backend.getDefaultCap(), backend.getMachine().catalogue->layout.maxPlaneBytes()))
    fail(CRT_OUT_OF_MEMORY, invocation.program.name, " needs a workspace of ", bytes,
         " bytes, but ", backend.getName(), " has too little free");
  return Placer(invocation, backend.getMachine(), backend.workspace.reserve(bytes)).placeAll();
}

Plan planWideEnd(const Invocation &invocation, const abi::Step &step, const Machine &machine) {
  const abi::PlaneLayout &layout = machine.catalogue->layout;
  const abi::Step &operand = invocation.steps[step.operands[0]];
  bool splits = step.action == Action::Split;
  Cut cut{.bits = splits ? operand.width : 1, .isSigned = false, .digitLimbs = abi::kMaxDigitLimbs};
  Plan plan{.method = {.basis = Basis::Wide,
                       .moduli = (splits ? step : operand).numberCount,
                       .a = cut,
                       .b = cut,
                       .isDirect = true}};
  const Value &shape = invocation.values[step.operands[0]];
  int64_t fitting = machine.batchBytes / countBatchEntryBytes(layout, plan.method);
  plan.blocks.batch = alignUp(std::max<int64_t>(std::min(shape.rows * shape.columns, fitting), 1),
                              layout.tileBytes());
  // An empty problem has no buffers but those of the batch.
  plan.buffers = layOutWorkspace({}, machine, plan.method, plan.blocks);
  return plan;
}

int64_t countDividendLimbs(const Invocation &invocation, const abi::Step &step) {
  return std::max(countLimbs(invocation.steps[step.operands[0]].width), step.numberCount) + 1;
}

} // namespace crt::program
