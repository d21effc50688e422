// Products of another library's integer matrices. Such a matrix has `rows`, `columns` and a
// `row(i)` that gives a cheap handle. An operand's handle has `get(j, spare)`, whose result has no
// high zero limbs and may point to the limb `spare`. A result's handle has `set(j, value)`, and its
// matrix has `kLeaveThread`, for Staging::forRows.
#ifndef CRTGEMM_DETAIL_INTEGERS_HPP
#define CRTGEMM_DETAIL_INTEGERS_HPP

#include "crtgemm/crtgemm.hpp"
#include "crtgemm/detail/limbs.hpp"

#include <optional>

namespace crtgemm::detail {

/// Past this, the multiplication outweighs the passes that the direct route saves.
inline constexpr int64_t kMaxDirectLimbs = 4;

/// Stands for B in a Gram product.
struct Transpose {
  int64_t rows, columns;
};

/// The limbs that hold a sample of the entries, unless those are wide or uneven.
template <typename Matrix>
std::optional<int64_t> guessLimbs(const Matrix &matrix) {
  constexpr int64_t kSamples = 256;
  constexpr int64_t kFreeBits = 32;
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
  return countLimbs(widest);
}

struct PackedMatrix {
  crt_matrix view;
  int64_t bits;

  bool fillsItsLimbs() const { return bits == view.limbs * kLimbBits; }
};

/// Converts to two's complement in one pass, unless an entry is wider than the sample promised.
template <typename Matrix>
std::optional<PackedMatrix> pack(const Staging &staging, const Matrix &matrix, int64_t limbs,
                                 Buffer &buffer) {
  auto *packed = buffer.reserve<uint64_t>(matrix.rows, matrix.columns, limbs);
  std::atomic<int64_t> widest = 1;
  staging.forRows(matrix.rows, matrix.columns, [&](int64_t i) {
    int64_t known = widest;
    if (countLimbs(known) > limbs)
      return;
    // Copies that the stores below cannot alias.
    const auto row = matrix.row(i);
    const int64_t columns = matrix.columns, count = limbs;
    uint64_t *target = packed + i * columns * count;
    int64_t bits = 1;
    for (int64_t j = 0; j < columns; ++j) {
      uint64_t spare = 0;
      crt_integer value = row.get(j, spare);
      bits = std::max(bits, countSignedBits(value));
      storeLimbs(value, target + j * count, count);
    }
    while (bits > known && !widest.compare_exchange_weak(known, bits)) {
    }
  });
  if (countLimbs(widest) > limbs)
    return std::nullopt;
  return PackedMatrix{crt_dense(packed, CRT_INT64, CRT_HOST, matrix.rows, matrix.columns, limbs),
                      widest};
}

template <typename Result>
void unpack(const Staging &staging, const crt_matrix &packed, const Result &result) {
  auto unpackRow = [&](int64_t i) {
    const auto row = result.row(i);
    const int64_t columns = packed.columns, count = packed.limbs;
    const auto *source = static_cast<const uint64_t *>(packed.data) + i * packed.row_stride;
    std::vector<uint64_t> magnitude(count);
    for (int64_t j = 0; j < columns; ++j)
      row.set(j, loadLimbs(source + j * count, count, magnitude.data()));
  };
  staging.forRows(result.rows, result.columns, unpackRow, Result::kLeaveThread);
}

/// For entries of about one length: a single pass over each matrix, around crt_gemm.
template <typename C, typename A, typename B>
bool tryDirectProduct(Context &context, const C &c, const A &a, const B &b, crt_options options) {
  constexpr bool kIsGram = std::is_same_v<B, Transpose>;
  Staging &staging = context.staging();
  std::optional<int64_t> aLimbs = guessLimbs(a), bLimbs = aLimbs;
  if constexpr (!kIsGram)
    bLimbs = guessLimbs(b);
  if (!aLimbs || !bLimbs)
    return false;
  std::optional<PackedMatrix> left = pack(staging, a, *aLimbs, staging.a), right;
  if (!left)
    return false;
  if constexpr (kIsGram)
    right = PackedMatrix{crt_transpose(left->view), left->bits};
  else
    right = pack(staging, b, *bLimbs, staging.b);
  if (!right)
    return false;

  // A declared width spares the library its scan only if there is nothing left to check.
  if (left->fillsItsLimbs() && right->fillsItsLimbs()) {
    options.a_bits = left->bits;
    options.b_bits = right->bits;
  }
  crt_integer modulus = options.modulus;
  int64_t limbs = countLimbs(modulus.size != 0 ? countSignedBits(modulus)
                                               : left->bits + right->bits + bitWidth(a.columns));
  crt_matrix product = crt_dense(staging.c.reserve<uint64_t>(c.rows, c.columns, limbs), CRT_INT64,
                                 CRT_HOST, c.rows, c.columns, limbs);
  check(crt_gemm(context.get(), &left->view, &right->view, &product, &options, nullptr));
  unpack(staging, product, c);
  return true;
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
  staging.forRows(c.rows, c.columns, storeRow, C::kLeaveThread);
}

/// C = A B. The operands are read to the end before C is written, so it may alias them.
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
