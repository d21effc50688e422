#ifndef CRTGEMM_TOOLS_CRT_GEMM_NUMBERS_SHAPE_H
#define CRTGEMM_TOOLS_CRT_GEMM_NUMBERS_SHAPE_H

#include "Support/Limits.h"
#include "Support/Text.h"

#include <cstdint>
#include <string>

namespace crt::cli {

struct Shape {
  int64_t rows = 0;
  int64_t columns = 0;

  bool isWithinLimits() const {
    return rows <= kMaxEntries && columns <= kMaxEntries && countEntries() <= kMaxEntries;
  }
  int64_t countEntries() const { return rows * columns; }
  Shape transposed() const { return {.rows = columns, .columns = rows}; }
  std::string toText() const { return concat(rows, " x ", columns); }
  /// The cause to give where the shape is not within limits.
  std::string describeExcess() const {
    return concat("a ", toText(), " matrix is past the limit of ", kMaxEntries, " entries");
  }

  bool operator==(const Shape &) const = default;
};

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_NUMBERS_SHAPE_H
