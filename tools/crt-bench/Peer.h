#ifndef CRTGEMM_TOOLS_CRT_BENCH_PEER_H
#define CRTGEMM_TOOLS_CRT_BENCH_PEER_H

#include "crt-bench/Case.h"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace crt::bench {

/// Matrices of 64-bit limbs that lie side by side. C is row-major.
struct DenseMatrices {
  crt_matrix a, b, c;
};

inline std::span<uint64_t> entryOf(const crt_matrix &matrix, int64_t row, int64_t column) {
  return {static_cast<uint64_t *>(matrix.data) + row * matrix.row_stride +
              column * matrix.column_stride,
          static_cast<size_t>(matrix.limbs)};
}

/// Calls `visit(row, column, limbs)` on each entry.
template <typename Visit>
void forEntries(const crt_matrix &matrix, const Visit &visit) {
  for (int64_t row = 0; row < matrix.rows; ++row)
    for (int64_t column = 0; column < matrix.columns; ++column)
      visit(row, column, entryOf(matrix, row, column));
}

inline bool isOverIntegers(const Case &product) {
  return product.isInteger() && product.modulus.empty();
}

/// Another library's product, with the operands already in that library's own form.
struct PeerProduct {
  std::function<void()> multiply; ///< On the GPU, this only enqueues.
  std::function<void()> storeResult = [] {};
};

struct Peer {
  std::string name;
  std::function<bool(const Case &)> accepts;
  std::function<PeerProduct(const DenseMatrices &, int threads, void *stream)> prepare;
};

/// Several INT8 products in device memory, one after another: A and B K-major, C of int32.
struct Int8Planes {
  Shape shape;
  int64_t count;
  const void *a, *b;
  void *c;
};

/// What a loadable module offers. Each peer library is linked into a module of its own, so that
/// crt-bench starts where the library is missing.
struct Module {
  std::vector<Peer> peers;
  /// Ways to enqueue all the planes' products on the stream.
  std::function<std::vector<std::function<void()>>(const Int8Planes &, void *stream)> int8Gemms;
  /// crtgemm's own product, from and to FLINT's matrices.
  std::function<PeerProduct(const DenseMatrices &, const crt_context_options &)> prepareFmpz;
};

} // namespace crt::bench

/// Each module defines this.
extern "C" CRT_API void crt_bench_describe(crt::bench::Module &module);

#endif // CRTGEMM_TOOLS_CRT_BENCH_PEER_H
