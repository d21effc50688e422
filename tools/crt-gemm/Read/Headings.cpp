#include "Read/Headings.h"

#include "Numbers/Decimal.h"
#include "Read/Lines.h"
#include "Support/Text.h"

#include <algorithm>

namespace crt::cli {
namespace {

bool isNumber(std::string_view field) { return Decimal::parse(field).has_value(); }

bool isWord(std::string_view field) {
  if (field.empty() || isNumber(field) || isMissingValue(field))
    return false;
  // "1O" and "(5)" are numbers gone wrong; "3x3 matrix" is told by its second word.
  const size_t start = field.find_first_not_of("+-.($'\"");
  return start == std::string_view::npos || !isDigit(field[start]);
}

void checkIsNoRow(const Source &source, std::string_view line, int64_t columns) {
  const std::vector<std::string_view> fields = splitFields(line, chooseSeparator(line));
  const int64_t numbers = std::ranges::count_if(fields, isNumber);
  if (numbers > 0 && (numbers >= columns || std::ssize(fields) == columns))
    source.fail(line, quote(*std::ranges::find_if(fields, isWord)) +
                          " is not a number; if this line is a heading, start it with '#'");
}

/// pandas leaves the cell above the row labels empty, and R leaves it out.
void checkNoRowLabels(const Source &source, std::string_view line, int64_t columns) {
  const std::vector<std::string_view> fields = splitFields(line, chooseSeparator(line));
  const bool cornerIsEmpty = std::ssize(fields) == columns && fields.front().empty();
  const bool cornerIsAbsent = std::ssize(fields) == columns - 1 && fields.size() > 1 &&
                              (line.starts_with('"') || line.starts_with('\t'));
  if (cornerIsEmpty || cornerIsAbsent)
    source.fail(line, "the first column has no heading, so it seems to hold row labels; save the "
                      "matrix without them, or start this line with '#'");
}

} // namespace

bool hasWord(std::string_view line) {
  return std::ranges::any_of(splitFields(line, chooseSeparator(line)), isWord);
}

void skipHeadings(Source &source, std::span<const std::string_view> headings, int64_t columns) {
  if (headings.empty())
    return;
  for (const std::string_view line : headings)
    checkIsNoRow(source, line, columns);
  checkNoRowLabels(source, headings.back(), columns);
  source.note(headings.front(), headings.size() == 1
                                    ? "skipped the heading " + quote(trim(headings.front()))
                                    : concat("skipped ", headings.size(), " lines of headings"));
}

} // namespace crt::cli
