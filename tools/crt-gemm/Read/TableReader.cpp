#include "Read/TableReader.h"

#include "Read/Lines.h"

#include <algorithm>

namespace crt::cli {
namespace {

constexpr const char *kCommaAdvice = "; write decimal points, and no commas inside numbers";

/// Which of the tab-separated cells of `line` are empty.
std::vector<bool> findEmptyCells(std::string_view line) {
  std::vector<bool> isEmpty = {true};
  for (const char c : line) {
    if (c == '\t')
      isEmpty.push_back(true);
    else
      isEmpty.back() = false;
  }
  return isEmpty;
}

/// Whether `value` has the form of "1,234", which may be either 1.234 or 1234.
bool mayGroupThousands(std::string_view value) {
  value.remove_prefix(value.find_first_of(",0123456789"));
  const std::string_view leading = takeDigits(value);
  return !leading.empty() && leading.size() <= 3 && leading.front() != '0' && consume(value, ",") &&
         takeDigits(value).size() == 3 && value.empty();
}

bool hasLeadingZero(std::string_view field) {
  return field.size() > 1 && field[0] == '0' && isDigit(field[1]);
}

/// Whether `field` reads like the end of "1,05" or "1,000".
bool mayContinue(std::string_view previous, std::string_view field) {
  return hasLeadingZero(field) && previous.end() + 1 == field.begin();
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
        separator != Separator::Blanks || contains(line, '\t') || contains(line, '"');
    for (size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].empty())
        source.fail(line, concat("entry ", i + 1, " is empty; write 0 for a zero"));
      if (separator == Separator::Comma && i > 0)
        checkCommaSeparates(fields[i - 1], fields[i]);
      isZeroPadded = isZeroPadded || (i == 0 && hasLeadingZero(fields[i]));
      entries.addValue(source, fields[i]);
      if (contains(fields[i], ','))
        addDecimalComma(fields[i], allowsCommas);
      else if (firstPoint.empty() && contains(fields[i], '.'))
        firstPoint = fields[i];
    }
    entries.endRow(source, line);
    if (separator == Separator::Blanks)
      checkNoEmptyCells(line);
  }

  TextEntries finish() {
    if (!firstContinued.empty() && !isZeroPadded)
      failOnComma(firstContinued);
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
  [[noreturn]] void failOnComma(std::string_view text) const {
    source.fail(text, concat("the comma in ", quote(text),
                             " may be a separator or part of a number", kCommaAdvice));
  }

  void checkCommaSeparates(std::string_view previous, std::string_view field) {
    const std::string_view both(previous.begin(), field.end());
    if (std::ranges::any_of(previous, isBlank) || std::ranges::any_of(field, isBlank))
      failOnComma(both);
    if (firstContinued.empty() && mayContinue(previous, field))
      firstContinued = both;
  }

  void addDecimalComma(std::string_view field, bool isAllowed) {
    if (!isAllowed)
      failOnComma(field);
    if (firstComma.empty())
      firstComma = field;
    commaIsDecimal = commaIsDecimal || !mayGroupThousands(field);
  }

  /// A run of tabs is padding, unless the rows have equally many and so line up in cells.
  void checkNoEmptyCells(std::string_view line) const {
    if (firstEmptyCells.size() == 1 || contains(line, ' '))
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
  std::string_view firstContinued;
  /// Whether a row starts like "001,002", which shows that such zeros are padding.
  bool isZeroPadded = false;
};

} // namespace

TextEntries readTable(const Source &source, std::string_view text) {
  TableReader reader(source, getContent(text.substr(0, text.find('\n'))));
  Lines lines(text);
  while (const std::optional<std::string_view> line = lines.nextContent())
    reader.readRow(*line);
  return reader.finish();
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
