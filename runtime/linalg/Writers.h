// Each stores single numbers in a matrix in host memory, from any thread. They are there once
// `finish` has run.
#ifndef CRTGEMM_RUNTIME_LINALG_WRITERS_H
#define CRTGEMM_RUNTIME_LINALG_WRITERS_H

#include "gemm/Scratch.h"
#include "ops/AnyFormat.h"

namespace crt::linalg {

inline uint64_t *locateLimbs(const Matrix &matrix, int64_t row, int64_t column) {
  return reinterpret_cast<uint64_t *>(matrix.data + row * matrix.rowStride +
                                      column * matrix.columnStride);
}

class IntegerWriter {
public:
  IntegerWriter(Call &, const Matrix &matrix) : matrix(matrix) {}

  void set(int64_t row, int64_t column, uint64_t value) const {
    *locateLimbs(matrix, row, column) = value;
  }
  void set(int64_t row, int64_t column, const mpz_class &value) const {
    writeInteger(matrix, row, column, value);
  }
  void finish() const {}

private:
  Matrix matrix;
};

class RoundingWriter {
public:
  RoundingWriter(Call &call, const Matrix &matrix);

  void setPart(int64_t row, int64_t column, int64_t part, Exact value) const;
  void finish() const;

protected:
  Matrix matrix;

private:
  Call &call;
  Scratch scratch;
  std::array<Framed, 2> parts;
};

/// Rounds `compute(row, column, part)` into each entry.
void writeRounded(Call &call, const Matrix &matrix, double entryNanoseconds,
                  const std::function<Exact(int64_t row, int64_t column, int64_t part)> &compute);

} // namespace crt::linalg

#endif // CRTGEMM_RUNTIME_LINALG_WRITERS_H
