#include "crtgemm/flint.hpp"
#include "crt-bench/Peer.h"

#include <memory>

namespace crt::bench {
namespace {

using FlintMatrix = std::shared_ptr<fmpz_mat_struct>;

FlintMatrix allocate(const crt_matrix &shape) {
  auto *matrix = new fmpz_mat_struct;
  fmpz_mat_init(matrix, shape.rows, shape.columns);
  return {matrix, [](fmpz_mat_struct *owned) {
            fmpz_mat_clear(owned);
            delete owned;
          }};
}

FlintMatrix load(const crt_matrix &source) {
  FlintMatrix matrix = allocate(source);
  forEntries(source, [&](int64_t i, int64_t j, std::span<uint64_t> limbs) {
    fmpz_set_signed_ui_array(fmpz_mat_entry(matrix.get(), i, j), limbs.data(), limbs.size());
  });
  return matrix;
}

template <typename Multiply>
PeerProduct prepare(const DenseMatrices &matrices, const Multiply &multiply) {
  FlintMatrix a = load(matrices.a);
  FlintMatrix b = load(matrices.b);
  FlintMatrix c = allocate(matrices.c);
  return {[=] { multiply(c.get(), a.get(), b.get()); },
          [=] {
            forEntries(matrices.c, [&](int64_t i, int64_t j, std::span<uint64_t> limbs) {
              fmpz_get_signed_ui_array(limbs.data(), limbs.size(), fmpz_mat_entry(c.get(), i, j));
            });
          }};
}

PeerProduct prepareFlint(const DenseMatrices &matrices, int threads, void * /*stream*/) {
  flint_set_num_threads(threads);
  return prepare(matrices, &fmpz_mat_mul);
}

PeerProduct prepareOwn(const DenseMatrices &matrices, const crt_context_options &options) {
  return prepare(matrices, [context = std::make_shared<crtgemm::Context>(options)](
                               fmpz_mat_t c, const fmpz_mat_t a, const fmpz_mat_t b) {
    crtgemm::fmpz_mat_mul(c, a, b, *context);
  });
}

} // namespace
} // namespace crt::bench

void crt_bench_describe(crt::bench::Module &module) {
  using namespace crt::bench;
  module.peers.push_back({"FLINT " FLINT_VERSION, isOverIntegers, prepareFlint});
  module.prepareFmpz = prepareOwn;
}
