#ifndef CRTGEMM_RUNTIME_PROGRAM_ASSUMPTIONS_H
#define CRTGEMM_RUNTIME_PROGRAM_ASSUMPTIONS_H

#include "backend/Backend.h"
#include "program/Arguments.h"

namespace crt::program {

/// Bounds the integers that planes stand for, from scans of the matrices that were split. A product
/// takes Cauchy and Schwarz's inequality, and a sum the triangle inequality.
class Assumptions {
public:
  Assumptions(const Invocation &invocation, Backend &backend);

  /// Call it for each step, once that step's operands are computed. Throws at an Assume that it
  /// cannot prove. It scans only what an Assume depends on.
  void visit(size_t index);

private:
  /// As log2, never too small, and exact where every quantity is a power of two.
  struct Bounds {
    double entry, rowNorm;
  };

  Bounds infer(size_t index);
  Bounds measure(const View &matrix);

  const Invocation &invocation;
  Backend &backend;
  std::vector<bool> isNeeded;
  std::vector<Bounds> bounds;
};

} // namespace crt::program

#endif // CRTGEMM_RUNTIME_PROGRAM_ASSUMPTIONS_H
