// Exact products of matrices of GMP's mpz_t and mpz_class. See docs/linking.md.
#ifndef CRTGEMM_GMP_HPP
#define CRTGEMM_GMP_HPP

#include "crtgemm/detail/integers.hpp"

#include <gmp.h>

namespace crtgemm {
namespace detail {

static_assert(std::is_same_v<mp_limb_t, uint64_t> && GMP_NAIL_BITS == 0);

/// GMP's accessor for the limbs is a call, which would cost as much as the conversion.
inline crt_integer readMpz(mpz_srcptr value) { return {value->_mp_d, value->_mp_size}; }

/// Keeps the target's allocation if it is large enough.
inline void writeMpz(mpz_ptr target, crt_integer value) {
  int64_t size = std::abs(value.size);
  if (size > target->_mp_alloc)
    mpz_limbs_write(target, size);
  for (int64_t l = 0; l < size; ++l)
    target->_mp_d[l] = value.limbs[l];
  target->_mp_size = static_cast<int>(value.size);
}

template <typename Entry>
auto toMpz(Entry &entry) {
  if constexpr (std::is_array_v<Entry>)
    return &entry[0];
  else
    return entry.get_mpz_t();
}

} // namespace detail

/// A view of an array of mpz_t or mpz_class, which may be const.
template <typename Entry>
struct MpzMatrix {
  /// Row-major and without gaps.
  MpzMatrix(Entry *entries, int64_t rows, int64_t columns)
      : MpzMatrix(entries, rows, columns, columns, 1) {}

  /// Entry (i, j) is entries[i * rowStride + j * columnStride].
  MpzMatrix(Entry *entries, int64_t rows, int64_t columns, int64_t rowStride, int64_t columnStride)
      : entries(entries), rows(rows), columns(columns), rowStride(rowStride),
        columnStride(columnStride) {}

  MpzMatrix transposed() const { return {entries, columns, rows, columnStride, rowStride}; }

  Entry *entries;
  int64_t rows, columns, rowStride, columnStride;
};

namespace detail {

template <typename Entry>
struct MpzRows : MpzMatrix<Entry> {
  struct Row {
    auto at(int64_t j) const { return toMpz(first[j * stride]); }
    crt_integer get(int64_t j, uint64_t & /*spare*/) const { return readMpz(at(j)); }
    void set(int64_t j, crt_integer value) const { writeMpz(at(j), value); }

    Entry *first;
    int64_t stride;
  };

  Row row(int64_t i) const { return {this->entries + i * this->rowStride, this->columnStride}; }
};

} // namespace detail

/// C = A B. C's entries must be initialised and distinct, and may be any of A's or B's.
template <typename C, typename A, typename B>
void multiply(MpzMatrix<C> c, MpzMatrix<A> a, MpzMatrix<B> b, Context &context = defaultContext()) {
  using detail::MpzRows;
  detail::multiplyIntegers(context, MpzRows<C>{c}, MpzRows<A>{a}, MpzRows<B>{b});
}

/// C = A B, reduced into [0, modulus).
template <typename C, typename A, typename B>
void multiply(MpzMatrix<C> c, MpzMatrix<A> a, MpzMatrix<B> b, mpz_srcptr modulus,
              Context &context = defaultContext()) {
  using detail::MpzRows;
  if (mpz_cmp_ui(modulus, 2) < 0)
    throw Error(CRT_INVALID_ARGUMENT, "the modulus must be at least 2");
  detail::multiplyIntegers(context, MpzRows<C>{c}, MpzRows<A>{a}, MpzRows<B>{b},
                           detail::readMpz(modulus));
}

/// C = X X^T.
template <typename C, typename X>
void gram(MpzMatrix<C> c, MpzMatrix<X> x, Context &context = defaultContext()) {
  using detail::MpzRows;
  detail::multiplyIntegers(context, MpzRows<C>{c}, MpzRows<X>{x},
                           detail::Transpose{x.columns, x.rows});
}

} // namespace crtgemm

#endif // CRTGEMM_GMP_HPP
