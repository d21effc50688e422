#ifndef CRTGEMM_RUNTIME_PROGRAM_STORAGE_H
#define CRTGEMM_RUNTIME_PROGRAM_STORAGE_H

#include "backend/Backend.h"
#include "program/Arguments.h"

namespace crt::program {

struct Storage {
  /// Where kernels write each result: its own memory or, if they cannot reach that or an input may
  /// lie in it, a packed copy.
  std::vector<View> landings;
  /// Room for what any one step needs only while it runs.
  abi::Address scratch;
};

/// Gives each value a place, most of them in the back end's workspace. All stay until the run ends.
Storage placeValues(Invocation &invocation, Backend &backend);

/// A plan that says just what `Ends` needs for a split or a reconstruct in a wide basis, with its
/// buffers in the scratch.
Plan planWideEnd(const Invocation &invocation, const abi::Step &step, const Machine &machine);

/// The limbs in which a Remainder step divides.
int64_t countDividendLimbs(const Invocation &invocation, const abi::Step &step);

} // namespace crt::program

#endif // CRTGEMM_RUNTIME_PROGRAM_STORAGE_H
