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

void Launcher::reduce(const View &value, std::span<const uint64_t> modulus) const {
  abi::Address table = queue.getTable({TableKey::Kind::Limbs, {modulus.begin(), modulus.end()}});
  int64_t words = 2 * std::ssize(modulus) - (modulus.back() >> kWordBits == 0 ? 1 : 0);
  launch(abi::Kind::Remainder, abi::RemainderArguments{value, table, words},
         {value.rows, value.columns, 16 * value.limbs * std::ssize(modulus)});
}

} // namespace crt
