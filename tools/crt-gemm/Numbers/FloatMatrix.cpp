#include "Numbers/FloatMatrix.h"

namespace crt::cli {

FloatMatrix::FloatMatrix(Shape shape, NumberType type)
    : shape(shape), limbs(type == NumberType::DoubleDouble ? 2 : 1),
      values(shape.countEntries() * limbs) {}

void FloatMatrix::set(int64_t index, DoubleDouble value) {
  values[index * limbs] = value.hi;
  if (limbs == 2)
    values[(index * limbs) + 1] = value.lo;
}

crt_matrix FloatMatrix::view() {
  return crt_dense(values.data(), CRT_FLOAT64, CRT_HOST, shape.rows, shape.columns, limbs);
}

NumberType getType(const crt_matrix &matrix) {
  return matrix.limbs == 2 ? NumberType::DoubleDouble : NumberType::Float64;
}

DoubleDouble getEntry(const crt_matrix &matrix, int64_t row, int64_t column) {
  const double *entry = static_cast<const double *>(matrix.data) + (row * matrix.row_stride) +
                        (column * matrix.column_stride);
  return {.hi = entry[0], .lo = matrix.limbs == 2 ? entry[matrix.limb_stride] : 0};
}

} // namespace crt::cli
