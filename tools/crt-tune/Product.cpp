#include "crt-tune/Product.h"

#include "support/Arithmetic.h"

#include <algorithm>
#include <bit>
#include <random>

namespace crt::tune {
namespace {

/// An operand repeats after this many entries. It is prime, so that no two rows are alike.
constexpr int64_t kPatternEntries = 131071;

int64_t countEntryLimbs(abi::Element element, int64_t bits) {
  constexpr int64_t kQuadDoubleLimbs = 4;
  if (element == abi::Element::Any)
    return kQuadDoubleLimbs;
  return element == abi::Element::Integer ? countLimbs(bits) : abi::countParts(element);
}

int64_t countResultLimbs(const Workload &workload) {
  int64_t depthBits = std::bit_width(static_cast<uint64_t>(workload.size.k)) - 1;
  return countEntryLimbs(workload.element, workload.aBits + workload.bBits + depthBits);
}

void drawInteger(std::mt19937_64 &random, std::span<uint64_t> limbs, int64_t bits) {
  std::ranges::generate(limbs, std::ref(random));
  limbs.back() = static_cast<int64_t>(limbs.back()) >> (kLimbBits * limbs.size() - bits);
}

void drawFloat(std::mt19937_64 &random, std::span<uint64_t> limbs) {
  double scale = 1;
  for (uint64_t &limb : limbs) {
    double value = static_cast<double>(static_cast<int64_t>(random())) * 0x1p-63 * scale;
    limb = std::bit_cast<uint64_t>(value);
    scale = value * 0x1p-54;
  }
}

Buffer drawOperand(abi::Element element, int64_t entries, int64_t bits, int seed, bool isOnGpu) {
  std::mt19937_64 random(seed);
  size_t limbs = countEntryLimbs(element, bits);
  std::vector<uint64_t> pattern(std::min(entries, kPatternEntries) * limbs);
  for (size_t first = 0; first < pattern.size(); first += limbs) {
    std::span<uint64_t> entry(&pattern[first], limbs);
    if (element == abi::Element::Integer)
      drawInteger(random, entry, bits);
    else
      drawFloat(random, entry);
  }
  Buffer operand(entries * limbs, isOnGpu);
  operand.repeat(pattern);
  return operand;
}

} // namespace

Product::Product(const Workload &workload, bool isOnGpu)
    : workload(workload), a(drawOperand(workload.element, workload.size.m * workload.size.k,
                                        workload.aBits, /*seed=*/1, isOnGpu)),
      b(drawOperand(workload.element, workload.size.k * workload.size.n, workload.bBits,
                    /*seed=*/2, isOnGpu)),
      c(workload.size.m * workload.size.n * countResultLimbs(workload), isOnGpu),
      memory(isOnGpu ? CRT_CUDA : CRT_HOST) {}

Report Product::run(DenseEngine &engine, const Buffer *workspace) const {
  bool isInteger = workload.element == abi::Element::Integer;
  crt_options options = crt_default_options();
  options.time_phases = 1;
  if (isInteger && workload.declaresWidths) {
    options.a_bits = workload.aBits;
    options.b_bits = workload.bBits;
  }
  if (!isInteger && workload.windowBits > 0) {
    options.accuracy = CRT_WINDOW;
    options.window_bits = workload.windowBits;
  }
  if (workspace) {
    options.workspace = workspace->data();
    options.workspace_bytes = workspace->countBytes();
  }

  auto view = [&](const Buffer &buffer, int64_t rows, int64_t columns) {
    return crt_dense(buffer.data(), isInteger ? CRT_INT64 : CRT_FLOAT64, memory, rows, columns,
                     buffer.countBytes() / (rows * columns * kLimbBytes));
  };
  auto [m, n, k] = workload.size;
  Report report;
  engine.multiply(view(a, m, k), workload.isGram ? crt_transpose(view(a, m, k)) : view(b, k, n),
                  view(c, m, n), options, &report);
  return report;
}

} // namespace crt::tune
