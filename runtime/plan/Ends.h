#ifndef CRTGEMM_RUNTIME_PLAN_ENDS_H
#define CRTGEMM_RUNTIME_PLAN_ENDS_H

#include "plan/Plan.h"
#include "plan/Queue.h"

namespace crt {

/// The launches that take a block to planes and back, in whichever basis the plan has.
class Ends {
public:
  Ends(const Launcher &launcher, const Problem &problem, const Plan &plan, abi::Address workspace)
      : launcher(launcher), problem(problem), plan(plan), layout(launcher.catalogue.layout),
        workspace(workspace) {}

  /// The abi::Modulus of modulus `first`, and those after it.
  abi::Address getModuli(int64_t first) const;

  /// The planes at `data` for a block of rows x columns.
  abi::Planes place(abi::Address data, int64_t rows, int64_t columns) const;

  /// Splits the low `words` of each entry or, with `scales`, of its quantised value.
  void split(Role role, const View &source, int64_t words, abi::Address scales, Range moduli,
             const abi::Planes &planes) const;

  /// Fills `arguments.result` from `arguments.planes`.
  void reconstruct(abi::ReconstructArguments arguments, abi::Element element) const;

private:
  void splitWide(const View &source, int64_t words, Range moduli, const abi::Planes &planes) const;
  void reconstructWide(const abi::ReconstructArguments &arguments) const;
  void reconstructBatch(const abi::ReconstructArguments &arguments, const abi::Batch &batch) const;

  const Launcher &launcher;
  const Problem &problem;
  const Plan &plan;
  const abi::PlaneLayout &layout;
  abi::Address workspace;
};

} // namespace crt

#endif // CRTGEMM_RUNTIME_PLAN_ENDS_H
