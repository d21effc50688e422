// Products of another library's integer matrices. Such a matrix has `rows`, `columns` and a
// `row(i)` that gives a cheap handle, whose `at(j)` is an entry's address. An operand's handle has
// `get(j, spare)`, whose result has no high zero limbs and may point to the limb `spare`. A
// result's has `set(j, value)`.
#ifndef CRTGEMM_DETAIL_INTEGERS_HPP
#define CRTGEMM_DETAIL_INTEGERS_HPP

#include "crtgemm/crtgemm.hpp"
#include "crtgemm/detail/limbs.hpp"

#include <array>
#include <optional>

namespace crtgemm::detail {

/// Past this, the multiplication outweighs the passes that the direct route saves.
inline constexpr int64_t kMaxDirectLimbs = 4;
inline constexpr int64_t kMaxDirectResultLimbs = 2 * kMaxDirectLimbs + 1;

/// Stands for B in a Gram product.
struct Transpose {
  int64_t rows, columns;
};

/// A width that should hold every entry, unless a sample of them is wide or uneven.
template <typename Matrix>
std::optional<int64_t> guessBits(const Matrix &matrix) {
  constexpr int64_t kSamples = 256;
  constexpr int64_t kFreeBits = 32;
  constexpr int64_t kMarginBits = 6;
  // A prime, so that the samples fall in all rows and columns.
  constexpr uint64_t kSampleStride = 2654435761;
  int64_t entries = matrix.rows * matrix.columns;
  int64_t samples = std::min(entries, kSamples);
  int64_t widest = 1;
  int64_t total = 0;
  for (int64_t sample = 0; sample < samples; ++sample) {
    int64_t index = sample * kSampleStride % entries;
    uint64_t spare = 0;
    int64_t bits =
        countSignedBits(matrix.row(index / matrix.columns).get(index % matrix.columns, spare));
    widest = std::max(widest, bits);
    total += bits;
  }
  bool isEven = (widest - kFreeBits) * samples <= 2 * total;
  if (!isEven || countLimbs(widest) > kMaxDirectLimbs)
    return std::nullopt;
  return std::min(widest + kMarginBits, countLimbs(widest) * kLimbBits);
}

template <typename C, typename Operand>
bool mayOverlap(const C &c, const Operand &operand) {
  auto findExtent = [](const auto &matrix) {
    std::pair<uintptr_t, uintptr_t> extent{UINTPTR_MAX, 0};
    for (int64_t i = 0; i < matrix.rows && matrix.columns > 0; ++i)
      for (int64_t j : {int64_t{0}, matrix.columns - 1}) {
        auto address = reinterpret_cast<uintptr_t>(matrix.row(i).at(j));
        extent = {std::min(extent.first, address), std::max(extent.second, address)};
      }
    return extent;
  };
  auto [first, last] = findExtent(c);
  auto [otherFirst, otherLast] = findExtent(operand);
  return first <= otherLast && otherFirst <= last;
}

/// A matrix and its width, as crt_gemm_converted calls back to it.
template <typename Matrix>
struct Conversion {
  crt_converted_matrix asOperand() {
    return {matrix.rows, matrix.columns, bits, get, nullptr, this};
  }
  crt_converted_matrix asResult() {
    return {matrix.rows, matrix.columns, bits, nullptr, set, this};
  }

  static crt_status get(void *user, int64_t i, int64_t first, int64_t count, uint64_t *target) {
    const auto &self = *static_cast<Conversion *>(user);
    const auto row = self.matrix.row(i);
    const int64_t limbs = countLimbs(self.bits);
    int64_t widest = 1;
    for (int64_t j = 0; j < count; ++j) {
      uint64_t spare = 0;
      crt_integer value = row.get(first + j, spare);
      widest = std::max(widest, countSignedBits(value));
      storeLimbs(value, target + j * limbs, limbs);
    }
    return widest > self.bits ? CRT_ENTRY_TOO_WIDE : CRT_OK;
  }

  static crt_status set(void *user, int64_t i, int64_t first, int64_t count,
                        const uint64_t *source) {
    const auto &self = *static_cast<Conversion *>(user);
    const auto row = self.matrix.row(i);
    const int64_t limbs = countLimbs(self.bits);
    std::array<uint64_t, kMaxDirectResultLimbs> magnitude{};
    for (int64_t j = 0; j < count; ++j)
      row.set(first + j, loadLimbs(source + j * limbs, limbs, magnitude.data()));
    return CRT_OK;
  }

  const Matrix &matrix;
  int64_t bits;
};

/// For entries of about one length, by crt_gemm_converted. False, with the operands as they were,
/// if they turn out not to be.
template <typename C, typename A, typename B>
bool tryDirectProduct(Context &context, const C &c, const A &a, const B &b,
                      const crt_options &options) {
  auto multiply = [&](int64_t aBits, const crt_converted_matrix *right, bool isAliased) {
    int64_t cBits = options.modulus.size != 0
                        ? countSignedBits(options.modulus)
                        : aBits + (right ? right->bits : aBits) + bitWidth(a.columns);
    if (countLimbs(cBits) > kMaxDirectResultLimbs)
      return false;
    Conversion<A> fromA{a, aBits};
    Conversion<C> toC{c, cBits};
    crt_converted_matrix left = fromA.asOperand(), result = toC.asResult();
    crt_status status = crt_gemm_converted(context.get(), &left, right, &result,
                                           isAliased || mayOverlap(c, a), &options, nullptr);
    if (status != CRT_ENTRY_TOO_WIDE)
      check(status);
    return status == CRT_OK;
  };

  std::optional<int64_t> aBits = guessBits(a);
  if constexpr (std::is_same_v<B, Transpose>) {
    return aBits && multiply(*aBits, nullptr, false);
  } else {
    std::optional<int64_t> bBits = guessBits(b);
    if (!aBits || !bBits)
      return false;
    Conversion<B> fromB{b, *bBits};
    crt_converted_matrix right = fromB.asOperand();
    return multiply(*aBits, &right, mayOverlap(c, b));
  }
}

/// Points to the entries where they lie.
template <typename Matrix>
crt_integer_matrix describe(const Staging &staging, const Matrix &matrix, Buffer &buffer) {
  constexpr int64_t kWords = sizeof(crt_integer) / sizeof(uint64_t) + 1;
  auto *entries = reinterpret_cast<crt_integer *>(
      buffer.reserve<uint64_t>(matrix.rows, matrix.columns, kWords));
  auto *spares = reinterpret_cast<uint64_t *>(entries + matrix.rows * matrix.columns);
  staging.forRows(matrix.rows, matrix.columns, [&](int64_t i) {
    const auto row = matrix.row(i);
    for (int64_t j = 0, index = i * matrix.columns; j < matrix.columns; ++j, ++index)
      entries[index] = row.get(j, spares[index]);
  });
  return {entries, matrix.rows, matrix.columns, matrix.columns, 1};
}

/// For any entries, by crt_gemm_integers.
template <typename C, typename A, typename B>
void multiplyVarying(Context &context, const C &c, const A &a, const B &b,
                     const crt_options &options) {
  Staging &staging = context.staging();
  crt_integer_matrix left = describe(staging, a, staging.a);
  crt_integer_matrix right{left.entries, left.columns, left.rows, 1, left.row_stride};
  if constexpr (!std::is_same_v<B, Transpose>)
    right = describe(staging, b, staging.b);
  Integers product = context.gemmIntegers(left, right, options);
  auto storeRow = [&](int64_t i) {
    const auto row = c.row(i);
    for (int64_t j = 0; j < c.columns; ++j)
      row.set(j, product->entries[i * c.columns + j]);
  };
  staging.forRows(c.rows, c.columns, storeRow);
}

/// C = A B, where C may alias the operands.
template <typename C, typename A, typename B>
void multiplyIntegers(Context &context, const C &c, const A &a, const B &b,
                      crt_integer modulus = {}) {
  requireShapes(c, a, b);
  crt_options options = crt_default_options();
  options.modulus = modulus;
  if (!tryDirectProduct(context, c, a, b, options))
    multiplyVarying(context, c, a, b, options);
}

} // namespace crtgemm::detail

#endif // CRTGEMM_DETAIL_INTEGERS_HPP
