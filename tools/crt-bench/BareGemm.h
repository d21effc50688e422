#ifndef CRTGEMM_TOOLS_CRT_BENCH_BAREGEMM_H
#define CRTGEMM_TOOLS_CRT_BENCH_BAREGEMM_H

#include "crt-bench/Machine.h"
#include "crt-bench/Peer.h"

#include <optional>

namespace crt::bench {

/// The unit of cost: the seconds for one INT8 product of this shape on random residues, by the
/// fastest of the module's algorithms. Empty if it has none for the shape.
std::optional<double> timeBareGemm(Machine &machine, const Module &module, Shape shape,
                                   double leastSeconds);

} // namespace crt::bench

#endif // CRTGEMM_TOOLS_CRT_BENCH_BAREGEMM_H
