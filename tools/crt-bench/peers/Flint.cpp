#include "crt-bench/Peer.h"

#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>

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

PeerProduct prepare(const DenseMatrices &matrices, int threads, void * /*stream*/) {
  flint_set_num_threads(threads);
  FlintMatrix a = load(matrices.a);
  FlintMatrix b = load(matrices.b);
  FlintMatrix c = allocate(matrices.c);
  return {[=] { fmpz_mat_mul(c.get(), a.get(), b.get()); },
          [=] {
            forEntries(matrices.c, [&](int64_t i, int64_t j, std::span<uint64_t> limbs) {
              fmpz_get_signed_ui_array(limbs.data(), limbs.size(), fmpz_mat_entry(c.get(), i, j));
            });
          }};
}

} // namespace
} // namespace crt::bench

void crt_bench_describe(crt::bench::Module &module) {
  module.peers.push_back({"FLINT " FLINT_VERSION, crt::bench::isOverIntegers, crt::bench::prepare});
}
