#include "Read/MatrixMarketReader.h"

#include "Read/Lines.h"

#include <algorithm>

namespace crt::cli {
namespace {

constexpr std::string_view kBannerTag = "matrixmarket";

std::string_view dropPercentSigns(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of("% \t"), line.size()));
}

class MatrixMarketReader {
public:
  MatrixMarketReader(const Source &source, std::string_view text) : source(source), lines(text) {}

  TextEntries read() {
    readBanner(lines.next().value_or(""));
    const std::optional<std::string_view> sizeLine = lines.nextContent();
    if (!sizeLine)
      source.fail("the file ends before the line that gives its size; it may be truncated");
    const int64_t count = readSize(*sizeLine);

    std::string_view lastLine = *sizeLine;
    while (const std::optional<std::string_view> line = lines.nextContent()) {
      if (std::ssize(entries.values) == count)
        source.fail(*line, concat("there are more than the ", countEntries(count), " that line ",
                                  source.findLine(*sizeLine), " declares"));
      if (isCoordinate)
        readCoordinateEntry(*line);
      else
        readArrayEntry(*line);
      lastLine = *line;
    }
    if (std::ssize(entries.values) < count)
      source.fail(lastLine, concat("the file ends after ", entries.values.size(), " of ",
                                   countEntries(count), "; it may be truncated"));
    return std::move(entries);
  }

private:
  std::vector<std::string_view> split(std::string_view line, size_t count,
                                      const char *expected) const {
    std::vector<std::string_view> fields = splitFields(line, Separator::Blanks);
    if (fields.size() != count)
      source.fail(line, concat("expected ", expected, ", but found ", quote(trim(line))));
    return fields;
  }

  std::string readKeyword(std::string_view field,
                          std::initializer_list<std::string_view> choices) const {
    std::string keyword = toLower(field);
    if (std::ranges::find(choices, keyword) != choices.end())
      return keyword;
    std::string list;
    for (const std::string_view choice : choices)
      list.append(list.empty() ? "" : ", ").append(choice);
    source.fail(field, concat(quote(field), " is not supported here; the choices are: ", list));
  }

  void readBanner(std::string_view line) {
    const std::vector<std::string_view> words =
        split(dropPercentSigns(line), 5, "'%%MatrixMarket matrix FORMAT FIELD SYMMETRY'");
    readKeyword(words[1], {"matrix"});
    isCoordinate = readKeyword(words[2], {"array", "coordinate"}) == "coordinate";
    const std::string field =
        readKeyword(words[3], {"integer", "unsigned-integer", "real", "double", "pattern"});
    entries.isReal = field == "real" || field == "double";
    isPattern = field == "pattern";
    if (isPattern && !isCoordinate)
      source.fail(line, "a pattern needs the coordinate format");
    const std::string symmetry =
        readKeyword(words[4], {"general", "symmetric", "skew-symmetric", "hermitian"});
    if (symmetry != "general")
      entries.symmetry =
          symmetry == "skew-symmetric" ? Symmetry::SkewSymmetric : Symmetry::Symmetric;
  }

  int64_t readCount(std::string_view field) const {
    std::string_view digits = field;
    consume(digits, "+");
    const std::optional<int64_t> count = parseCount(digits);
    if (!count)
      source.fail(field, quote(field) + " is not a whole number in plain digits");
    return *count;
  }

  /// Returns the number of entries that follow.
  int64_t readSize(std::string_view line) {
    const std::vector<std::string_view> fields =
        isCoordinate ? split(line, 3, "'ROWS COLUMNS ENTRIES'") : split(line, 2, "'ROWS COLUMNS'");
    const Shape shape{.rows = readCount(fields[0]), .columns = readCount(fields[1])};
    if (!shape.isWithinLimits())
      source.fail(line, shape.describeExcess());
    if (entries.symmetry != Symmetry::General && shape.rows != shape.columns)
      source.fail(line, "a symmetric matrix must be square, but this is " + shape.toText());
    entries.shape = shape;

    if (!isCoordinate) {
      nextRow = getFirstStoredRow(0);
      const int64_t height = shape.rows - nextRow;
      return entries.symmetry == Symmetry::General ? shape.countEntries()
                                                   : height * (height + 1) / 2;
    }
    const int64_t count = readCount(fields[2]);
    if (count > shape.countEntries())
      source.fail(line,
                  concat(quote(fields[2]), " entries do not fit a ", shape.toText(), " matrix"));
    isGiven.resize(shape.countEntries());
    return count;
  }

  int64_t getFirstStoredRow(int64_t column) const {
    if (entries.symmetry == Symmetry::General)
      return 0;
    return entries.symmetry == Symmetry::Symmetric ? column : column + 1;
  }

  void addValue(std::string_view value) {
    if (contains(value, ','))
      source.fail(value, quote(value) + " has a comma; Matrix Market needs a decimal point");
    entries.addValue(source, value);
  }

  void readArrayEntry(std::string_view line) {
    addValue(split(line, 1, "one value a line").front());
    entries.indices.push_back((nextRow * entries.shape.columns) + nextColumn);
    if (++nextRow == entries.shape.rows)
      nextRow = getFirstStoredRow(++nextColumn);
  }

  int64_t readIndex(std::string_view field, const char *axis, int64_t extent) const {
    const int64_t index = readCount(field);
    if (index < 1 || index > extent)
      source.fail(field, concat(axis, ' ', quote(field), " is out of the range 1 to ", extent));
    return index - 1;
  }

  void readCoordinateEntry(std::string_view line) {
    const std::vector<std::string_view> fields =
        isPattern ? split(line, 2, "'ROW COLUMN'") : split(line, 3, "'ROW COLUMN VALUE'");
    const int64_t columns = entries.shape.columns;
    const int64_t row = readIndex(fields[0], "row", entries.shape.rows);
    const int64_t column = readIndex(fields[1], "column", columns);
    const int64_t index = (row * columns) + column;

    // Some programs add repeated entries up, and others keep the last.
    if (isGiven[index])
      source.fail(line,
                  concat("entry (", row + 1, ", ", column + 1, ") is given twice",
                         entries.symmetry == Symmetry::General ? "" : ", itself or by symmetry"));
    if (entries.symmetry == Symmetry::SkewSymmetric && row == column)
      source.fail(line, "a skew-symmetric matrix has no entries on its diagonal");
    isGiven[index] = true;
    if (entries.symmetry != Symmetry::General)
      isGiven[(column * columns) + row] = true;

    addValue(isPattern ? "1" : fields[2]);
    entries.indices.push_back(index);
  }

  const Source &source;
  Lines lines;
  TextEntries entries;
  bool isCoordinate = false;
  bool isPattern = false;
  std::vector<bool> isGiven;
  /// Where an array's next value goes: it lists the stored part column by column.
  int64_t nextRow = 0;
  int64_t nextColumn = 0;
};

} // namespace

bool isMatrixMarketBanner(std::string_view line) {
  return trim(line).starts_with('%') &&
         toLower(dropPercentSigns(line).substr(0, kBannerTag.size())) == kBannerTag;
}

TextEntries readMatrixMarket(const Source &source, std::string_view text) {
  return MatrixMarketReader(source, text).read();
}

} // namespace crt::cli
