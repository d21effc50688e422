#include "Read/Headings.h"

#include "Numbers/Decimal.h"
#include "Read/Lines.h"
#include "Support/Text.h"

#include <algorithm>
#include <ranges>

namespace crt::cli {
namespace {

/// A heading need not have the separator of the rows below it.
std::vector<std::string_view> split(std::string_view line) {
  return splitFields(line, chooseSeparator(line));
}

bool isNumber(std::string_view field) { return Decimal::parse(field).has_value(); }

bool isWord(std::string_view field) {
  if (field.empty() || isNumber(field) || isMissingValue(field))
    return false;
  // "1O" and "(5)" are numbers gone wrong; "3x3 matrix" is told by its second word.
  const size_t start = field.find_first_not_of("+-.($'\"");
  return start == std::string_view::npos || !isDigit(field[start]);
}

void checkIsNoRow(const Source &source, std::string_view line, int64_t columns) {
  const std::vector<std::string_view> fields = split(line);
  const int64_t numbers = std::ranges::count_if(fields, isNumber);
  if (numbers > 0 && (numbers >= columns || std::ssize(fields) == columns))
    source.fail(line, quote(*std::ranges::find_if(fields, isWord)) +
                          " is not a number; if this line is a heading, start it with '#'");
}

/// pandas leaves the cell above the row labels empty, and R leaves it out.
void checkNoRowLabels(const Source &source, std::string_view line, int64_t columns) {
  const std::vector<std::string_view> fields = split(line);
  const bool cornerIsEmpty = std::ssize(fields) == columns && fields.front().empty();
  const bool cornerIsAbsent = std::ssize(fields) == columns - 1 && fields.size() > 1 &&
                              (line.starts_with('"') || line.starts_with('\t'));
  if (cornerIsEmpty || cornerIsAbsent)
    source.fail(line, "the first column has no heading, so it seems to hold row labels; save the "
                      "matrix without them, or start this line with '#'");
}

} // namespace

bool hasWord(std::string_view line) { return std::ranges::any_of(split(line), isWord); }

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

void noteColumnNumbers(Source &source, std::string_view firstRow) {
  const std::vector<std::string_view> fields = splitFields(firstRow, Separator::Comma);
  for (int64_t column = 0; column < std::ssize(fields); ++column)
    if (parseCount(fields[column]) != column)
      return;
  if (fields.size() > 2)
    source.note(firstRow, "taken as a row; if it numbers the columns, start it with '#'");
}

void failOnWords(const Source &source, std::span<const std::string_view> lines) {
  // The last line is the least likely to be a heading.
  for (const std::string_view line : lines | std::views::reverse) {
    const std::vector<std::string_view> fields = split(line);
    if (std::ranges::any_of(fields, isNumber))
      source.fail(line, quote(*std::ranges::find_if(fields, isWord)) +
                            " is not a number, and no line holds numbers alone");
  }
  source.fail("there is no matrix in it");
}

} // namespace crt::cli
