#ifndef CRTGEMM_TOOLS_CRT_GEMM_READ_LINES_H
#define CRTGEMM_TOOLS_CRT_GEMM_READ_LINES_H

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace crt::cli {

/// Walks over text a line at a time.
class Lines {
public:
  explicit Lines(std::string_view text) : rest(text) {}

  /// The next line as it stands.
  std::optional<std::string_view> next();
  /// The next line that has content, without its comment.
  std::optional<std::string_view> nextContent();

private:
  std::string_view rest;
};

/// `line` without its comment; empty if that leaves only blanks and separators.
std::string_view getContent(std::string_view line);

/// Whether `line` is all blanks, separators and quotation marks.
bool hasNoValues(std::string_view line);

enum class Separator : uint8_t { Blanks, Comma, Semicolon };

Separator chooseSeparator(std::string_view line);

/// The fields of `line`, without padding or quotation marks, and without empty ones at its end.
std::vector<std::string_view> splitFields(std::string_view line, Separator separator);

bool isNumber(std::string_view field);

/// Whether `field` is like "####", which spreadsheets show for a number too long for its column.
bool isHiddenCell(std::string_view field);

/// Whether spreadsheets and statistics packages write `field` where they have no value.
bool isMissingValue(std::string_view field);

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_READ_LINES_H
