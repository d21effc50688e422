#include "Read/TextFile.h"

#include "Numbers/Decimal.h"
#include "Read/BracketReader.h"
#include "Read/Headings.h"
#include "Read/Lines.h"
#include "Read/MatrixMarketReader.h"
#include "Read/TableReader.h"

#include <cctype>
#include <limits>

namespace crt::cli {
namespace {

using Reader = TextEntries (*)(const Source &, std::string_view);

/// Whether `line` has a bracket that opens a matrix, as those of "mass [kg]" and "x[0]" do not.
bool opensBrackets(std::string_view line) {
  const size_t bracket = line.find('[');
  if (bracket == std::string_view::npos)
    return false;
  std::string_view inside = line.substr(bracket + 1);
  inside = inside.substr(0, inside.find_first_of("[]"));
  const bool isSubscript = bracket > 0 && parseCount(inside).has_value() &&
                           std::isalpha(static_cast<unsigned char>(line[bracket - 1])) != 0;
  return trim(line).starts_with('[') || !(isSubscript || hasWord(inside));
}

/// The reader for a matrix that starts at `line`, or null if none starts there.
Reader chooseReader(std::string_view line) {
  if (isMatrixMarketBanner(line))
    return readMatrixMarket;
  const std::string_view content = getContent(line);
  if (opensBrackets(content))
    return readBrackets;
  return content.empty() || hasWord(content) ? nullptr : readTable;
}

TextEntries readEntries(Source &source) {
  const std::string_view text = source.getBytes();
  std::vector<std::string_view> headings;
  Lines lines(text);
  while (const std::optional<std::string_view> line = lines.next()) {
    if (const Reader read = chooseReader(*line)) {
      // Coordinates and their size line would pass for a matrix of three columns.
      if (read == readTable && toLower(source.getName()).ends_with(".mtx"))
        source.fail(*line, "a .mtx file needs a '%%MatrixMarket' banner above this line");
      TextEntries entries = read(source, {line->begin(), text.end()});
      if (read == readTable)
        checkComments(source, entries.shape.columns);
      skipHeadings(source, headings, entries);
      noteEmptyRows(source);
      if (headings.empty())
        noteColumnNumbers(source, *line);
      return entries;
    }
    if (const std::string_view content = getContent(*line); !content.empty())
      headings.push_back(content);
  }
  failOnWords(source, headings);
}

DoubleDouble operator-(DoubleDouble value) { return {.hi = -value.hi, .lo = -value.lo}; }

/// Fills `matrix` with `convert(text, number)` of each value, and with its mirror image.
template <typename Matrix, typename Convert>
Matrix fill(const TextEntries &entries, Matrix matrix, Convert convert) {
  const int64_t columns = entries.shape.columns;
  for (int64_t i = 0; i < std::ssize(entries.values); ++i) {
    const std::string_view text = entries.values[i];
    const auto &value = convert(text, Decimal::parse(text).value());
    const int64_t index = entries.indices.empty() ? i : entries.indices[i];
    matrix.set(index, value);
    if (entries.symmetry == Symmetry::General)
      continue;
    const int64_t mirror = (index % columns * columns) + (index / columns);
    if (entries.symmetry == Symmetry::Symmetric)
      matrix.set(mirror, value);
    else
      matrix.set(mirror, -value);
  }
  return matrix;
}

} // namespace

TextFile::TextFile(Source text) : MatrixFile(std::move(text)) {
  source.prepareAsText();
  entries = readEntries(source);
}

NumberType TextFile::getType() const {
  return entries.isReal ? NumberType::Float64 : NumberType::Integer;
}

IntegerMatrix TextFile::toIntegers() const {
  mpz_class integer;
  return fill(entries, IntegerMatrix(entries.shape),
              [&](std::string_view text, const Decimal &number) -> const mpz_class & {
                if (!number.isInteger())
                  source.fail(text, describeFraction(quote(text)));
                number.toInteger(integer);
                return integer;
              });
}

FloatMatrix TextFile::toFloats(NumberType type, IntegerRounding rounding) const {
  constexpr size_t kAlwaysExactDigits = std::numeric_limits<double>::digits10;
  mpz_class integer;
  return fill(entries, FloatMatrix(entries.shape, type),
              [&](std::string_view text, const Decimal &number) {
                const DoubleDouble value = number.toFloat(type);
                if (rounding == IntegerRounding::Refuse && number.isPlainDigits() &&
                    text.size() > kAlwaysExactDigits) {
                  number.toInteger(integer);
                  if (!equals(value, integer))
                    source.fail(text, describeRounding(quote(text)));
                }
                return value;
              });
}

} // namespace crt::cli
