#ifndef CRTGEMM_TOOLS_CRT_GEMM_READ_TEXTENTRIES_H
#define CRTGEMM_TOOLS_CRT_GEMM_READ_TEXTENTRIES_H

#include "Numbers/Shape.h"
#include "Read/Source.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace crt::cli {

enum class Symmetry : uint8_t { General, Symmetric, SkewSymmetric };

/// What the reader of a text format finds. The entries stay text until the type of the product is
/// known, which takes both operands.
struct TextEntries {
  Shape shape;
  /// Whether the file declares itself real or holds a value that is no integer.
  bool isReal = false;
  /// Views into the source, each of which Decimal takes.
  std::vector<std::string_view> values;
  /// The row-major index of each value. Empty where the values fill the matrix in that order.
  std::vector<int64_t> indices;
  /// How each value is mirrored across the diagonal.
  Symmetry symmetry = Symmetry::General;

  /// Refuses a `value` that is no number, or is past a limit.
  void addValue(const Source &source, std::string_view value);
  /// Makes a row of the values added since the last one. Refuses a row of another length.
  void endRow(const Source &source, std::string_view place);
};

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_READ_TEXTENTRIES_H
