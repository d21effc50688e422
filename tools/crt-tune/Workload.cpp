#include "crt-tune/Workload.h"

#include "support/Arithmetic.h"

#include <algorithm>
#include <cmath>

namespace crt::tune {
namespace {

using abi::Kind;

/// Wide enough that the planner prefers the wide basis to digits.
constexpr int64_t kWideBits = 512;
/// What a window leaves unused of a split's bytes, as data of full precision does.
constexpr int kSpareWindowBits = 10;

Size cube(int64_t n) { return {n, n, n}; }

/// The bits that two operands' magnitudes may have between them, for that many moduli.
int64_t countFittingBits(int64_t moduli, int64_t depth) {
  constexpr double kMarginLog2 = 0.01;
  return static_cast<int64_t>(abi::Chain::ofBytes().getCapacityLog2(moduli) - std::log2(depth) -
                              kMarginLog2);
}

} // namespace

Size chooseSize(const abi::Kernel &kernel, std::string_view shape, bool isGpu) {
  bool isByteMatmul = kernel.kind == Kind::Matmul && kernel.bytes == 1;
  bool isWideMatmul = kernel.kind == Kind::Matmul && !isByteMatmul;
  if (shape == "small")
    return cube(256);
  if (shape == "short_k")
    return cube(isGpu || isByteMatmul ? 1024 : 576);
  if (shape == "skinny")
    return isGpu ? Size{128, 8192, 4096} : Size{64, 2048, 1024};
  if (shape == "long_k")
    return isGpu ? Size{256, 256, 65536} : Size{128, 128, 16384};
  if (!isGpu)
    return cube(1536);
  // The order of tiles matters only once the planes of a modulus outgrow the L2 cache.
  return cube(isByteMatmul ? 8192 : isWideMatmul ? 3072 : 4096);
}

Workload chooseWorkload(const abi::Kernel &kernel, Size size) {
  Workload workload{.size = size, .element = kernel.element};
  switch (kernel.kind) {
  case Kind::Matmul:
    workload.phase = CRT_PHASE_MATMUL;
    workload.aBits = workload.bBits = kernel.bytes == 1 ? kLimbBits : kWideBits;
    break;
  case Kind::Split: {
    workload.phase = CRT_PHASE_SPLIT;
    workload.aBits = 8 * kernel.bytes;
    // The widest entries fit the chain only beside narrower ones.
    int64_t left = countFittingBits(abi::Chain::kByteLength, size.k) - workload.aBits;
    workload.bBits = std::min(workload.aBits, left / kLimbBits * kLimbBits);
    workload.windowBits = static_cast<int>(workload.aBits) - kSpareWindowBits;
    break;
  }
  case Kind::Reconstruct: {
    workload.phase = CRT_PHASE_RECONSTRUCT;
    int64_t bits = countFittingBits(kernel.moduli, size.k);
    workload.aBits = 1 + bits / 2;
    workload.bBits = 1 + (bits + 1) / 2;
    workload.windowBits = static_cast<int>(bits / 2);
    break;
  }
  default:
    workload.phase = CRT_PHASE_SCAN;
    workload.aBits = workload.bBits = 2 * kLimbBits;
    workload.declaresWidths = false;
    // A window needs the exponents alone, so no other scan shares the phase. It takes doubles only.
    if (kernel.kind == Kind::ScanExponents && kernel.element != abi::Element::Any)
      workload.windowBits = kLimbBits - kSpareWindowBits;
  }
  return workload;
}

} // namespace crt::tune
