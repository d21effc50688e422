#include "Read/TableReader.h"

#include "Read/Lines.h"
#include "Read/SplitNumbers.h"

#include <algorithm>
#include <ranges>

namespace crt::cli {
namespace {

/// Which of the tab-separated cells of `line` are empty. Nothing, if a cell holds several entries.
std::vector<bool> findEmptyCells(std::string_view line) {
  std::vector<bool> isEmpty;
  for (const auto &part : std::views::split(line, '\t')) {
    const std::string_view cell = trim({part.begin(), part.end()});
    if (contains(cell, ' '))
      return {};
    isEmpty.push_back(cell.empty());
  }
  return isEmpty;
}

/// Spreadsheets and databases have many spellings for a failed cell: "#Error", "#I/T".
bool mayBeErrorCode(std::string_view field) {
  return field.size() > 2 && consume(field, "#") && !field.starts_with('#') && !isNumber(field) &&
         std::ranges::none_of(field, isBlank);
}

class TableReader {
public:
  TableReader(const Source &source, std::string_view firstRow)
      : source(source), separator(chooseSeparator(firstRow)),
        firstEmptyCells(findEmptyCells(firstRow)) {}

  void readRow(std::string_view line) {
    const std::vector<std::string_view> fields = splitFields(line, separator);
    // A comma is a decimal mark only where semicolons, tabs or quotation marks set fields apart.
    const bool allowsCommas =
        contains(line, '"') ||
        (fields.size() > 1 && (separator != Separator::Blanks || contains(line, '\t')));
    for (size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].empty())
        source.fail(line, concat("entry ", i + 1, " is empty; write 0 for a zero"));
      if (separator == Separator::Comma && i > 0)
        checkCommaSeparates(fields[i - 1], fields[i]);
      entries.addValue(source, fields[i]);
      if (contains(fields[i], ','))
        addDecimalComma(fields[i], allowsCommas);
      else if (firstPoint.empty() && contains(fields[i], '.'))
        firstPoint = fields[i];
    }
    entries.endRow(source, line);
    splitNumbers.addRow(fields);
    if (separator == Separator::Blanks)
      checkNoEmptyCells(line);
  }

  TextEntries finish() {
    splitNumbers.check(source);
    if (!firstComma.empty() && !firstPoint.empty())
      source.fail(firstComma,
                  concat(quote(firstComma), " has a comma, but ", quote(firstPoint), " on line ",
                         source.findLine(firstPoint), " has a point", kCommaAdvice));
    if (!firstComma.empty() && !commaIsDecimal)
      source.fail(firstComma, concat("the comma in ", quote(firstComma),
                                     " may mark decimals or thousands", kCommaAdvice));
    return std::move(entries);
  }

private:
  void checkCommaSeparates(std::string_view previous, std::string_view field) const {
    if (std::ranges::any_of(previous, isBlank) || std::ranges::any_of(field, isBlank))
      failOnComma(source, {previous.begin(), field.end()});
  }

  void addDecimalComma(std::string_view field, bool isAllowed) {
    if (!isAllowed)
      failOnComma(source, field);
    if (firstComma.empty())
      firstComma = field;
    commaIsDecimal = commaIsDecimal || !mayGroupThousands(field);
  }

  /// A run of tabs is padding, unless the rows have equally many and so line up in cells.
  void checkNoEmptyCells(std::string_view line) const {
    if (firstEmptyCells.size() <= 1)
      return;
    const std::vector<bool> emptyCells = findEmptyCells(line);
    if (emptyCells.size() == firstEmptyCells.size() && emptyCells != firstEmptyCells)
      source.fail(line, "this row and the first leave different cells empty; write 0 for a zero");
  }

  const Source &source;
  Separator separator;
  std::vector<bool> firstEmptyCells;
  TextEntries entries;
  std::string_view firstComma;
  std::string_view firstPoint;
  bool commaIsDecimal = false;
  SplitNumbers splitNumbers;
};

} // namespace

TextEntries readTable(const Source &source, std::string_view text) {
  TableReader reader(source, getContent(text.substr(0, text.find('\n'))));
  Lines lines(text);
  while (const std::optional<std::string_view> line = lines.nextContent())
    reader.readRow(*line);
  return reader.finish();
}

void checkComments(const Source &source, int64_t columns) {
  Lines lines(source.getBytes());
  while (const std::optional<std::string_view> line = lines.next()) {
    if (!trim(*line).starts_with('#'))
      continue;
    const std::vector<std::string_view> fields = splitFields(*line, chooseSeparator(*line));
    if (std::ssize(fields) == columns && mayBeErrorCode(fields.front()) &&
        std::ranges::any_of(fields, isNumber) &&
        std::ranges::all_of(fields, [](std::string_view field) {
          return isNumber(field) || mayBeErrorCode(field);
        }))
      source.fail(*line,
                  quote(fields.front()) +
                      " is not a number; if this line is a comment, put a space after the '#'");
  }
}

void noteEmptyRows(Source &source) {
  Lines lines(source.getBytes());
  while (const std::optional<std::string_view> line = lines.next())
    if (hasNoValues(*line) && !trim(*line).empty()) {
      source.note(*line, "skipped this row of empty cells, and any others like it");
      return;
    }
}

} // namespace crt::cli
