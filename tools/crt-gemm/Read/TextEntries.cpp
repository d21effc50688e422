#include "Read/TextEntries.h"

#include "Numbers/Decimal.h"

namespace crt::cli {

void TextEntries::addValue(const Source &source, std::string_view value) {
  const std::optional<Decimal> number = Decimal::parse(value);
  if (!number)
    source.fail(value, quote(value) + " is not a number");
  if (!number->isWithinLimits())
    source.fail(value, concat(quote(value), " is past the limits of ", kMaxDigits,
                              " digits and an exponent of ", kMaxExponent));
  isReal = isReal || !number->isInteger();
  values.push_back(value);
}

void TextEntries::endRow(const Source &source, std::string_view place) {
  const int64_t length = std::ssize(values) - shape.countEntries();
  if (shape.rows > 0 && length != shape.columns)
    source.fail(place, concat("this row has ", countEntries(length), ", but the first row has ",
                              shape.columns));
  shape = {.rows = shape.rows + 1, .columns = length};
  if (!shape.isWithinLimits())
    source.fail(place, shape.describeExcess());
}

} // namespace crt::cli
