#ifndef CRTGEMM_RUNTIME_PLAN_CATALOGUE_H
#define CRTGEMM_RUNTIME_PLAN_CATALOGUE_H

#include "abi/Abi.h"

#include <span>
#include <string_view>
#include <vector>

namespace crt {

/// The kernels that the build generated for one target.
class Catalogue {
public:
  /// Null if the build made none of that name.
  static const Catalogue *find(std::string_view target);

  Catalogue(std::string_view target, const abi::Catalogue &header, const abi::Kernel *first,
            const abi::Code *code);

  /// `bytes` and `moduli` are as in abi::Kernel, and 0 where the kind has none. Null if the
  /// catalogue has no such kernel.
  const abi::Kernel *findKernel(abi::Kind kind, abi::ShapeClass shape, abi::Element element = {},
                                int64_t bytes = 0, int64_t moduli = 0) const;
  size_t indexOf(const abi::Kernel &kernel) const { return &kernel - kernels.data(); }
  const abi::Code &codeOf(const abi::Kernel &kernel) const { return code[indexOf(kernel)]; }

  std::string_view target;
  abi::PlaneLayout layout;
  std::span<const uint32_t> chain;
  /// For 1, 2, ... moduli of the chain: log2 of the bound that their reconstruct kernel assumes.
  std::vector<double> capacities;
  std::span<const abi::Kernel> kernels;

private:
  static size_t getGroup(abi::Kind kind, abi::ShapeClass shape);

  const abi::Code *code;
  std::vector<std::vector<const abi::Kernel *>> groups;
};

} // namespace crt

#endif // CRTGEMM_RUNTIME_PLAN_CATALOGUE_H
