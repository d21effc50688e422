#include "Numbers/Decimal.h"

#include "Support/Limits.h"
#include "Support/Text.h"

#include <cmath>
#include <cstdlib>
#include <limits>

namespace crt::cli {
namespace {

/// Removes a sign, and says whether it was a minus. Typeset text has U+2212 for one.
bool consumeSign(std::string_view &text) {
  return !consume(text, "+") && (consume(text, "-") || consume(text, "\u2212"));
}

std::optional<int64_t> parseExponent(std::string_view text) {
  if (!contains("eEdD", text.front()))
    return std::nullopt;
  text.remove_prefix(1);
  const bool negative = consumeSign(text);
  const std::optional<int64_t> magnitude = parseCount(text);
  if (!magnitude)
    return std::nullopt;
  return negative ? -*magnitude : *magnitude;
}

mpz_class getPowerOfTen(int64_t exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

int64_t countTrailingZeros(std::string_view digits) {
  const size_t last = digits.find_last_not_of('0');
  return last == std::string_view::npos ? digits.size() : digits.size() - last - 1;
}

} // namespace

std::optional<Decimal> Decimal::parse(std::string_view text) {
  Decimal number;
  number.negative = consumeSign(text);
  number.whole = takeDigits(text);
  const bool hasMark = consume(text, ".") || consume(text, ",");
  number.fraction = takeDigits(text);

  if (number.whole.empty() && number.fraction.empty()) {
    const std::string name = toLower(text);
    if (hasMark || (name != "inf" && name != "infinity" && name != "nan"))
      return std::nullopt;
    number.kind = name == "nan" ? Kind::NotANumber : Kind::Infinity;
  } else if (text.empty()) {
    number.plainDigits = !hasMark;
  } else if (const std::optional<int64_t> exponent = parseExponent(text)) {
    number.exponent = *exponent;
  } else {
    return std::nullopt;
  }
  return number;
}

bool Decimal::isWithinLimits() const {
  return std::ssize(whole) + std::ssize(fraction) <= kMaxDigits &&
         std::abs(exponent) <= kMaxExponent;
}

bool Decimal::isInteger() const {
  if (kind != Kind::Finite)
    return false;
  int64_t zeros = countTrailingZeros(fraction);
  if (zeros == std::ssize(fraction))
    zeros += countTrailingZeros(whole);
  const bool isZero = zeros == std::ssize(whole) + std::ssize(fraction);
  return isZero || zeros + getScale() >= 0;
}

std::string Decimal::getSignificand() const {
  return std::string(negative ? "-" : "").append(whole).append(fraction);
}

void Decimal::toInteger(mpz_class &integer) const {
  integer.set_str(getSignificand(), 10);
  if (getScale() > 0)
    integer *= getPowerOfTen(getScale());
  else if (getScale() < 0)
    integer /= getPowerOfTen(-getScale());
}

DoubleDouble Decimal::toFloat(NumberType type) const {
  if (kind == Kind::NotANumber)
    return {.hi = std::numeric_limits<double>::quiet_NaN()};
  if (kind == Kind::Infinity)
    return {.hi = negative ? -HUGE_VAL : HUGE_VAL};

  const std::string significand = getSignificand();
  const double hi = std::strtod((significand + 'e' + std::to_string(getScale())).c_str(), nullptr);
  if (type == NumberType::Float64 || hi == 0 || std::isinf(hi))
    return {.hi = hi};

  mpq_class exact(significand, 10);
  if (getScale() >= 0)
    exact *= getPowerOfTen(getScale());
  else
    exact /= getPowerOfTen(-getScale());
  return roundTo(type, exact);
}

} // namespace crt::cli
