// How much memory each part of a plan takes, and where.
#ifndef CRTGEMM_RUNTIME_PLAN_WORKSPACE_H
#define CRTGEMM_RUNTIME_PLAN_WORKSPACE_H

#include "plan/Plan.h"

namespace crt {

/// Planes of rows x columns entries at `data`.
abi::Planes placePlanes(const abi::PlaneLayout &layout, abi::Address data, int64_t rows,
                        int64_t columns);
/// What each plane holds of a block of rows x columns: all of it, or a quadrant.
abi::Quadrants getPlaneShape(const abi::PlaneLayout &layout, const Method &method, int64_t rows,
                             int64_t columns);
/// The weighted sums of a batch, with a "plane" for each of an entry's sums.
abi::Planes placeSums(abi::Address data, int64_t entries);

/// The limbs in which an operand is prepared: enough to reduce it in place.
int64_t countPreparedLimbs(const Operand &operand, const Cut &cut);
/// The limbs in which the result is reduced by the modulus, or 0 if it need not be.
int64_t countReducedLimbs(const Problem &problem, const Method &method);
/// The 64-bit sums that the wide reconstruct keeps for each entry.
int64_t countWeightedSums(int64_t moduli);
/// The memory that the wide ends take for each entry of a batch.
int64_t countBatchEntryBytes(const abi::PlaneLayout &layout, const Method &method);

Buffers layOutWorkspace(const Problem &problem, const Machine &machine, const Method &method,
                        const Blocks &blocks);

} // namespace crt

#endif // CRTGEMM_RUNTIME_PLAN_WORKSPACE_H
