#ifndef CRTGEMM_COMPILER_CPU_CPUPRODUCT_H
#define CRTGEMM_COMPILER_CPU_CPUPRODUCT_H

#include "compiler/Kernels/Mapping.h"

namespace mlir::crt {

/// The rows and columns that one call of a CPU kernel covers, cut off at the edges.
struct Task {
  Int index; ///< Which of several products.
  Int firstRow, endRow, firstColumn, endColumn;
};

/// The rows and columns whose sums the inner loop of a product keeps in registers.
struct RegisterTile {
  explicit RegisterTile(const Target &target);

  int64_t rows, columns;
};

void emitCpuProduct(Mapping &m, const Product &product, const Task &task);

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_CPU_CPUPRODUCT_H
