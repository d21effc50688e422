// The constants that table-driven kernels read.
#ifndef CRTGEMM_RUNTIME_PLAN_TABLES_H
#define CRTGEMM_RUNTIME_PLAN_TABLES_H

#include "plan/Catalogue.h"

#include <cstddef>

namespace crt {

/// Names a table's contents, so that a back end can keep it between calls.
struct TableKey {
  enum class Kind {
    /// An abi::Modulus for each of the chain's, then one for each of 0 to 256 (the first two
    /// unused).
    ByteModuli,
    /// An abi::Modulus for each prime of the wide chain.
    WideModuli,
    /// An abi::Modulus for each parameter, a byte modulus.
    Basis,
    /// Parameters: moduli, words. The abi::PrimeField arrays, then two planes that hold 256^j
    /// modulo each prime in its row, for each byte j of that many words.
    Powers,
    /// Parameter: moduli. The limbs of Q, then a plane whose row for each byte of a CRT weight has
    /// that byte for each plane of the wide basis.
    Weights,
    /// The parameters themselves.
    Limbs,
  };

  Kind kind;
  std::vector<uint64_t> parameters;

  auto operator<=>(const TableKey &) const = default;
};

std::vector<std::byte> buildTable(const TableKey &key, const Catalogue &catalogue);

/// Where the parts of a table at `address` are.
abi::Address locateByteModulus(abi::Address table, uint64_t modulus);
abi::Planes locatePowers(const abi::PlaneLayout &layout, abi::Address table, int64_t moduli,
                         int64_t words);
abi::Planes locateWeights(const abi::PlaneLayout &layout, abi::Address table, int64_t moduli);
/// The rows of the plane of weights.
int64_t countWeightRows(const abi::PlaneLayout &layout, int64_t moduli);

/// For 1, 2, ... primes from 65521 down: log2 of the largest magnitude that they recover.
std::span<const double> getWideCapacities();
int64_t countWideProductLimbs(int64_t moduli);

} // namespace crt

#endif // CRTGEMM_RUNTIME_PLAN_TABLES_H
