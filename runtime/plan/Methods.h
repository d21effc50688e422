#ifndef CRTGEMM_RUNTIME_PLAN_METHODS_H
#define CRTGEMM_RUNTIME_PLAN_METHODS_H

#include "plan/Plan.h"

namespace crt {

/// The fewest moduli whose capacity is at least the bound, or 0 if the list is too short.
int64_t countModuli(std::span<const double> capacities, double boundLog2);

/// The ways worth weighing in which the catalogue's kernels give the exact product. This is where
/// the bounds that those kernels assume are met.
std::vector<Method> listMethods(const Problem &problem, const Catalogue &catalogue);

} // namespace crt

#endif // CRTGEMM_RUNTIME_PLAN_METHODS_H
