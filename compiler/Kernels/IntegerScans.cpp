#include "compiler/Kernels/Kernels.h"

namespace mlir::crt {
namespace {

struct Measure {
  Int bits;       ///< Sign bit not counted.
  Real magnitude; ///< Infinite past the range of doubles.
};

Measure measure(KernelBuilder &b, const MatrixRef &source, Ptr entries) {
  Int last = source.limbs - 1;
  Int top = source.loadLimb(entries, last);
  Int fill = source.fillAbove(top);
  auto bitsUpTo = [&](Int index, Int limb) {
    Int any = reduceLanes(vector::CombiningKind::OR, limb);
    return select(any != 0, index * kLimbBits + bitLength(any), 0);
  };
  Ints state{bitsUpTo(last, top ^ fill), (top ^ fill).toReal().bits()};
  state = b.fold(b.i64(1), source.limbs, state, [&](Int fromTop, ArrayRef<Int> above) {
    Int limb = b.loadConstant(entries + (last - fromTop) * source.limbStride, kLimbBits) ^ fill;
    return Ints{max(above[0], bitsUpTo(last - fromTop, limb)),
                (above[1].asReal() * 0x1p64 + limb.toReal()).bits()};
  });
  Real complement = state[1].asReal();
  return {state[0], select(fill != 0, complement + 1, complement)};
}

} // namespace

void emitScan(Mapping &m, const Record<abi::ScanArguments> &arguments) {
  using Arguments = abi::ScanArguments;
  KernelBuilder &b = m.b;
  MatrixRef source(arguments[&Arguments::source]);
  Record<abi::IntegerSummary> summary(b, arguments.pointer(&Arguments::summary));

  m.forEachRun(source, [&](const Run &run) {
    Ints seen = m.foldRun(
        source, run, {b.i64(0), b.i64(0)}, [&](Ptr entries, Int isInside, ArrayRef<Int> before) {
          auto [bits, magnitude] = measure(b, source, entries);
          Real square = select(isInside, magnitude * magnitude, magnitude.like(0));
          return Ints{max(before[0], bits), (before[1].asReal() + square).bits()};
        });
    b.atomicMax(summary.addressOf(&abi::IntegerSummary::bits), seen[0].lane(0));
    // Whichever run adds to a row last sees its total. Positive doubles are ordered as their bits.
    Real squares = sumLanes(seen[1].asReal());
    Ptr line = arguments.pointer(&Arguments::lines) + run.row * sizeof(double);
    Real before(b, b.atomic(LLVM::AtomicBinOp::fadd, line, squares));
    b.atomicMax(summary.addressOf(&abi::IntegerSummary::squares), (before + squares).bits());
  });
}

void emitCheckWidth(Mapping &m, const Record<abi::CheckWidthArguments> &arguments) {
  using Arguments = abi::CheckWidthArguments;
  KernelBuilder &b = m.b;
  MatrixRef source(arguments[&Arguments::source]);
  Record<abi::Status> status(b, arguments.pointer(&Arguments::status));

  m.forEachRun(source, [&](const Run &run) {
    Ints seen = m.foldRun(source, run, b.i64(0), [&](Ptr entries, Int, ArrayRef<Int> before) {
      return Ints{max(before[0], measure(b, source, entries).bits)};
    });
    b.when(seen[0].lane(0) > arguments[&Arguments::bits],
           [&] { status.store(&abi::Status::entryTooWide, b.i32(1)); });
  });
}

} // namespace mlir::crt
