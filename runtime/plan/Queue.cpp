#include "plan/Queue.h"

#include "support/Error.h"

namespace crt {

const abi::Kernel &Launcher::find(abi::Kind kind, abi::Element element, int64_t bytes,
                                  int64_t moduli) const {
  const abi::Kernel *kernel = catalogue.findKernel(kind, shape, element, bytes, moduli);
  if (!kernel)
    fail(CRT_INTERNAL_ERROR, catalogue.target, " has no kernel of kind ", static_cast<int>(kind),
         " for ", bytes, " bytes and ", moduli, " moduli");
  return *kernel;
}

void Launcher::add(const View &result, const View &lhs, bool negatesLhs, const View &rhs,
                   bool negatesRhs, abi::Address status) const {
  launch(abi::Kind::Add, abi::AddArguments{lhs, rhs, result, negatesLhs, negatesRhs, 0, status},
         {result.rows, result.columns, result.limbs});
}

} // namespace crt
