#ifndef CRTGEMM_TOOLS_CRT_GEMM_READ_SPLITNUMBERS_H
#define CRTGEMM_TOOLS_CRT_GEMM_READ_SPLITNUMBERS_H

#include "Read/Source.h"

#include <span>

namespace crt::cli {

inline constexpr const char *kCommaAdvice = "; write decimal points, and no commas inside numbers";

/// Whether `value`, which has a comma, is like "1,234", which may be either 1.234 or 1234.
bool mayGroupThousands(std::string_view value);

[[noreturn]] void failOnComma(const Source &source, std::string_view text);

/// Tells whether a reader may have cut numbers such as "1 000" or "1,05" into several entries.
class SplitNumbers {
public:
  /// The entries are views into the source.
  void addRow(std::span<const std::string_view> entries);
  void check(const Source &source) const;

private:
  /// The other way to read the file: `mark`, where it stands alone, is inside a number.
  struct Reading {
    void addRow(std::span<const std::string_view> entries);
    bool isLikely() const { return !firstHint.empty() && !isRuledOut; }

    char mark;
    /// A number with a group like "000", or in a row that has a wider separator too.
    std::string_view firstHint;
    bool isRuledOut = false;
    int64_t columns = 0;
  };

  Reading spaces{' '}, commas{','};
  std::string_view firstZeroAfterComma;
  /// Whether a row starts like "001,002", which shows that such zeros are padding.
  bool isZeroPadded = false;
};

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_READ_SPLITNUMBERS_H
