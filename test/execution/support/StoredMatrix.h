#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_STOREDMATRIX_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_STOREDMATRIX_H

#include "crtgemm/crtgemm.h"
#include "support/GuardedBuffer.h"

#include <array>
#include <optional>
#include <ostream>

namespace crt::test {

enum class Layout {
  RowMajor,
  ColumnMajor,
  Planar, ///< One row-major matrix for each limb.
  PlanarColumnMajor,
  PaddedRows, ///< Row-major with an odd row stride, starting one element past alignment.
  Scattered,  ///< Gaps between limbs, entries and columns.
  Reversed    ///< Every stride negative.
};

inline constexpr std::array kLayouts = {
    Layout::RowMajor,   Layout::ColumnMajor, Layout::Planar,  Layout::PlanarColumnMajor,
    Layout::PaddedRows, Layout::Scattered,   Layout::Reversed};

/// How a matrix is laid before the library.
struct Storage {
  crt_type type = CRT_INT64;
  int64_t limbs = 0; ///< 0 takes just enough.
  Layout layout = Layout::RowMajor;
  std::optional<crt_memory> memory; ///< By default the back end's.
};

int64_t elementBytes(crt_type type);

/// Prints type, shape, strides and memory.
std::ostream &operator<<(std::ostream &out, const crt_matrix &matrix);

/// A matrix in guarded memory. Its entries start as junk.
class StoredMatrix {
public:
  StoredMatrix(int64_t rows, int64_t columns, int64_t limbs, const Storage &storage,
               crt_memory defaultMemory);

  const crt_matrix &view() const { return descriptor; }

  /// Entries row by row with their limbs side by side, each element in the low bytes of a uint64_t.
  void store(const std::vector<uint64_t> &elements);
  std::vector<uint64_t> load() const;

  /// Whether every byte is as it was last stored.
  bool isUntouched() const;
  /// Whether the guards and the gaps between entries are.
  bool surroundingsAreUntouched() const;

private:
  /// Calls `visit(byteOffset)` for each element, in the order of `store`.
  template <typename Visit>
  void forEachElement(Visit visit) const;

  crt_matrix descriptor;
  int64_t originElements;
  Bytes image;
  GuardedBuffer buffer;
};

} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_STOREDMATRIX_H
