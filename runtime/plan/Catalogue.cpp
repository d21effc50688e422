#include "plan/Catalogue.h"

#include "support/Error.h"

#include <algorithm>
#include <cmath>
#include <utility>

#define CRT_FOR_EACH_TARGET(apply)                                                                 \
  apply(sm_90a) apply(sm_80) apply(avx512vnni) apply(avx2) apply(generic)

#define CRT_DECLARE_TARGET(target)                                                                 \
  extern "C" const crt::abi::Catalogue crt_catalogue_##target;                                     \
  extern "C" const crt::abi::Kernel crt_kernels_##target[];                                        \
  extern "C" const crt::abi::Code crt_code_##target[];
CRT_FOR_EACH_TARGET(CRT_DECLARE_TARGET)

namespace crt {

const Catalogue *Catalogue::find(std::string_view target) {
#define CRT_FIND_TARGET(name)                                                                      \
  if (target == #name) {                                                                           \
    static const Catalogue kFound(#name, crt_catalogue_##name, crt_kernels_##name,                 \
                                  crt_code_##name);                                                \
    return &kFound;                                                                                \
  }
  CRT_FOR_EACH_TARGET(CRT_FIND_TARGET)
  return nullptr;
}

size_t Catalogue::getGroup(abi::Kind kind, abi::ShapeClass shape) {
  return static_cast<size_t>(kind) * abi::kShapeClassCount + static_cast<size_t>(shape);
}

Catalogue::Catalogue(std::string_view target, const abi::Catalogue &header,
                     const abi::Kernel *first, const abi::Code *code)
    : target(target), layout(header.layout), chain(header.chain),
      kernels(first, header.kernelCount), code(code) {
  if (header.version != abi::kVersion)
    fail(CRT_INTERNAL_ERROR, "the kernels for ", target, " have ABI version ", header.version,
         ", but the runtime has ", abi::kVersion);
  for (const abi::Kernel &kernel : kernels) {
    groups.resize(std::max(groups.size(), getGroup(kernel.kind, kernel.shape) + 1));
    groups[getGroup(kernel.kind, kernel.shape)].push_back(&kernel);
  }
  for (size_t moduli = 1; moduli <= chain.size(); ++moduli)
    capacities.push_back(std::log2(findKernel(abi::Kind::Reconstruct, {}, {}, 0, moduli)->bound));
}

const abi::Kernel *Catalogue::findKernel(abi::Kind kind, abi::ShapeClass shape,
                                         abi::Element element, int64_t bytes,
                                         int64_t moduli) const {
  // The kernels of one variant are in order of the moduli that they serve.
  for (const abi::Kernel *kernel : groups[getGroup(kind, shape)]) {
    bool servesModuli = kind == abi::Kind::Reconstruct
                            ? std::cmp_equal(kernel->moduli, moduli)
                            : std::cmp_greater_equal(kernel->moduli, moduli);
    if (kernel->element == element && std::cmp_equal(kernel->bytes, bytes) && servesModuli)
      return kernel;
  }
  return nullptr;
}

} // namespace crt
