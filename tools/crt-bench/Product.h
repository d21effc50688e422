#ifndef CRTGEMM_TOOLS_CRT_BENCH_PRODUCT_H
#define CRTGEMM_TOOLS_CRT_BENCH_PRODUCT_H

#include "crt-bench/Matrix.h"
#include "crt-bench/Peer.h"
#include "crt-bench/Timing.h"

#include <memory>
#include <optional>

namespace crt::bench {

/// A case's matrices and context, ready to be multiplied again and again through the C API.
class Product {
public:
  static std::unique_ptr<Product> create(Machine &machine, const Case &product, uint64_t seed);

  virtual ~Product() = default;

  virtual Work work() = 0;
  /// Multiplies once more, timing each phase. The report's strings live as long as this does.
  virtual crt_report profile() = 0;

  virtual void poisonResult() = 0;
  virtual const Result &result() const = 0;

  /// The three matrices, unless their entries vary in length.
  virtual std::optional<DenseMatrices> dense() const = 0;
};

} // namespace crt::bench

#endif // CRTGEMM_TOOLS_CRT_BENCH_PRODUCT_H
