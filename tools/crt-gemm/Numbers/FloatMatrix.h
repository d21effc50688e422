#ifndef CRTGEMM_TOOLS_CRT_GEMM_NUMBERS_FLOATMATRIX_H
#define CRTGEMM_TOOLS_CRT_GEMM_NUMBERS_FLOATMATRIX_H

#include "Numbers/DoubleDouble.h"
#include "Numbers/Shape.h"

#include <crtgemm/crtgemm.h>

#include <vector>

namespace crt::cli {

/// Owns a row-major matrix of FP64 or double-double values.
class FloatMatrix {
public:
  /// All zeros.
  FloatMatrix(Shape shape, NumberType type);

  void set(int64_t index, DoubleDouble value);
  crt_matrix view();

private:
  Shape shape;
  int64_t limbs;
  std::vector<double> values;
};

inline crt_matrix transpose(const crt_matrix &matrix) { return crt_transpose(matrix); }

/// These two require a CRT_FLOAT64 matrix in host memory.
NumberType getType(const crt_matrix &matrix);
DoubleDouble getEntry(const crt_matrix &matrix, int64_t row, int64_t column);

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_NUMBERS_FLOATMATRIX_H
