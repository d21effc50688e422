#include "Read/Lines.h"

#include "Numbers/Decimal.h"
#include "Support/Text.h"

#include <algorithm>
#include <array>

namespace crt::cli {
namespace {

constexpr std::string_view kFieldEnds = " \t\f\v,;";

/// "#N/A" is a cell: to take it for a comment would drop a row.
bool startsComment(std::string_view text) {
  return text.starts_with("//") ||
         (text.starts_with('#') && !isMissingValue(text.substr(0, text.find_first_of(kFieldEnds))));
}

/// Whether the only comment marks in `line` are cells like "####", in what is otherwise a row.
bool isRowWithHiddenCells(std::string_view line) {
  if (line.find("###") == std::string_view::npos ||
      line.find_first_not_of("# ") == std::string_view::npos)
    return false;
  while (!line.empty()) {
    const std::string_view field = line.substr(0, line.find_first_of(kFieldEnds));
    if (!field.empty() && !isHiddenCell(field) && !isNumber(field))
      return false;
    line.remove_prefix(std::min(field.size() + 1, line.size()));
  }
  return true;
}

bool isSeparator(char c, Separator separator) {
  if (separator == Separator::Blanks)
    return isBlank(c);
  return c == (separator == Separator::Comma ? ',' : ';');
}

/// The index of the first separator outside quotation marks, or the size of `text`.
size_t findSeparator(std::string_view text, Separator separator) {
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"')
      quoted = !quoted;
    else if (!quoted && isSeparator(text[i], separator))
      return i;
  }
  return text.size();
}

std::string_view unquote(std::string_view field) {
  if (field.size() >= 2 && field.starts_with('"') && field.ends_with('"'))
    return trim(field.substr(1, field.size() - 2));
  return field;
}

} // namespace

std::optional<std::string_view> Lines::next() {
  if (rest.empty())
    return std::nullopt;
  const std::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  return line;
}

std::optional<std::string_view> Lines::nextContent() {
  while (const std::optional<std::string_view> line = next())
    if (const std::string_view content = getContent(*line); !content.empty())
      return content;
  return std::nullopt;
}

std::string_view getContent(std::string_view line) {
  // Later in a line, '%' may be a percentage.
  if (trim(line).starts_with('%'))
    return {};
  if (isRowWithHiddenCells(line))
    return line;
  for (size_t i = 0; i < line.size(); ++i)
    if ((i == 0 || isBlank(line[i - 1])) && startsComment(line.substr(i)))
      line = line.substr(0, i);
  return hasNoValues(line) ? std::string_view() : line;
}

bool hasNoValues(std::string_view line) {
  return std::ranges::all_of(line, [](char c) { return c == '"' || contains(kFieldEnds, c); });
}

Separator chooseSeparator(std::string_view line) {
  line = trim(line);
  if (findSeparator(line, Separator::Semicolon) < line.size())
    return Separator::Semicolon;
  const size_t comma = findSeparator(line, Separator::Comma);
  if (comma == line.size())
    return Separator::Blanks;
  // In a line of tab-separated cells, a comma between digits belongs to its number.
  const bool isInsideNumber = contains(line, '\t') && comma > 0 && comma + 1 < line.size() &&
                              isDigit(line[comma - 1]) && isDigit(line[comma + 1]);
  return isInsideNumber ? Separator::Blanks : Separator::Comma;
}

std::vector<std::string_view> splitFields(std::string_view line, Separator separator) {
  std::vector<std::string_view> fields;
  for (line = trim(line); !line.empty();) {
    const size_t end = findSeparator(line, separator);
    fields.push_back(unquote(trim(line.substr(0, end))));
    line = trim(line.substr(std::min(end + 1, line.size())));
  }
  while (!fields.empty() && fields.back().empty())
    fields.pop_back();
  return fields;
}

bool isNumber(std::string_view field) { return Decimal::parse(field).has_value(); }

bool isHiddenCell(std::string_view field) {
  return field.size() >= 3 && field.find_first_not_of('#') == std::string_view::npos;
}

bool isMissingValue(std::string_view field) {
  // Spreadsheets translate their errors, but keep the form of "#VALUE!" and "#NAME?".
  if (field.size() > 2 && field.starts_with('#') && contains("!?", field.back()))
    return std::ranges::none_of(field, [](char c) { return c >= 'a' && c <= 'z'; });
  static constexpr std::array<std::string_view, 10> kSpellings = {
      "-", "?", "na", "n/a", "null", "none", "#n/a", "#n/b", "#n/d", "#nv"};
  return std::ranges::find(kSpellings, toLower(field)) != kSpellings.end();
}

} // namespace crt::cli
