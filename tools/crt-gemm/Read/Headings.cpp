#include "Read/Headings.h"

#include "Read/Lines.h"
#include "Support/Text.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace crt::cli {
namespace {

/// A heading need not have the separator of the rows below it.
std::vector<std::string_view> split(std::string_view line) {
  return splitFields(line, chooseSeparator(line));
}

bool isWord(std::string_view field) {
  if (field.empty() || isNumber(field) || isMissingValue(field) || isHiddenCell(field))
    return false;
  // "1O" and "(5)" are numbers gone wrong; "3x3 matrix" is told by its second word.
  static constexpr std::array<std::string_view, 11> kMarks = {"+", "-", ".", "(", "'",     "\"",
                                                              "$", "€", "£", "—", "\u00A0"};
  while (std::ranges::any_of(kMarks, [&](std::string_view mark) { return consume(field, mark); })) {
  }
  return field.empty() || !isDigit(field.front());
}

/// MATLAB and Octave print "1.0e+03 *" above a matrix that they have divided by it.
void checkIsNoFactor(const Source &source, std::string_view line) {
  const std::vector<std::string_view> fields = split(line);
  if (fields.size() == 2 && isNumber(fields[0]) && fields[1] == "*")
    source.fail(line,
                quote(trim(line)) +
                    " seems to scale the entries below it; save the matrix with its full values");
}

void checkIsNoRow(const Source &source, std::string_view line, int64_t columns) {
  const std::vector<std::string_view> fields = split(line);
  const int64_t numbers = std::ranges::count_if(fields, isNumber);
  if (numbers > 0 && (numbers >= columns || std::ssize(fields) == columns))
    source.fail(line, quote(*std::ranges::find_if(fields, isWord)) +
                          " is not a number; if this line is a heading, start it with '#'");
}

/// Whether the first column counts several rows from 0 or from 1.
bool startsWithRowNumbers(const TextEntries &entries) {
  const auto [rows, columns] = entries.shape;
  if (rows < 2 || columns < 2 || std::ssize(entries.values) != rows * columns)
    return false;
  const int64_t first = entries.values.front() == "0" ? 0 : 1;
  for (int64_t row = 0; row < rows; ++row)
    if (parseCount(entries.values[row * columns]) != first + row)
      return false;
  return true;
}

/// pandas leaves the cell above the row labels empty or blank, and R leaves it out.
void checkNoRowLabels(const Source &source, std::string_view line, const TextEntries &entries) {
  const int64_t columns = entries.shape.columns;
  const std::vector<std::string_view> fields = split(line);
  const bool cornerIsEmpty = std::ssize(fields) == columns && fields.front().empty();
  const bool isSetOff = fields.size() > 1 && (line.starts_with('"') || line.starts_with('\t'));
  const bool cornerIsAbsent =
      std::ssize(fields) == columns - 1 && (isSetOff || startsWithRowNumbers(entries));
  if (cornerIsEmpty || cornerIsAbsent)
    source.fail(line, "the first column has no heading, so it seems to hold row labels; save the "
                      "matrix without them, or start this line with '#'");
}

} // namespace

bool hasWord(std::string_view line) { return std::ranges::any_of(split(line), isWord); }

void skipHeadings(Source &source, std::span<const std::string_view> headings,
                  const TextEntries &entries) {
  if (headings.empty())
    return;
  for (const std::string_view line : headings) {
    checkIsNoFactor(source, line);
    checkIsNoRow(source, line, entries.shape.columns);
  }
  checkNoRowLabels(source, headings.back(), entries);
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
