#include "Read/SplitNumbers.h"

#include "Numbers/Decimal.h"
#include "Support/Text.h"

#include <algorithm>
#include <array>

namespace crt::cli {
namespace {

using Parts = std::span<const std::string_view>;

constexpr size_t kGroupDigits = 3;

std::string_view getGapBefore(Parts entries, size_t index) {
  return {entries[index - 1].end(), entries[index].begin()};
}

std::string_view join(Parts parts) { return {parts.front().begin(), parts.back().end()}; }

bool hasLeadingZero(std::string_view field) {
  return field.size() > 1 && field[0] == '0' && isDigit(field[1]);
}

bool mayBeThousands(Parts parts) {
  std::string_view lead = parts.front();
  if (lead.starts_with('-') || lead.starts_with('+'))
    lead.remove_prefix(1);
  std::string_view last = parts.back();
  return lead.size() <= kGroupDigits && !lead.starts_with('0') && parseCount(lead) &&
         takeDigits(last).size() == kGroupDigits &&
         std::ranges::all_of(parts.subspan(1, parts.size() - 2), [](std::string_view group) {
           return group.size() == kGroupDigits && parseCount(group);
         });
}

bool mayBeFraction(Parts parts) {
  return parts.size() == 2 && Decimal::parse(std::string(parts[0]) + '.' + std::string(parts[1]));
}

} // namespace

bool mayGroupThousands(std::string_view value) {
  const size_t comma = value.find(',');
  const std::array parts = {value.substr(0, comma), value.substr(comma + 1)};
  return mayBeThousands(parts) && parseCount(parts.back());
}

void failOnComma(const Source &source, std::string_view text) {
  source.fail(text, concat("the comma in ", quote(text), " may be a separator or part of a number",
                           kCommaAdvice));
}

void SplitNumbers::Reading::addRow(Parts entries) {
  std::string_view firstNumber;
  bool hasHint = false;
  int64_t numbers = 0;
  for (size_t first = 0, end = 1; first < entries.size() && !isRuledOut; first = end++) {
    while (end < entries.size() && getGapBefore(entries, end) == std::string_view(&mark, 1))
      ++end;
    ++numbers;
    if (const std::string_view gap = first > 0 ? getGapBefore(entries, first) : "";
        gap == ", " || contains(gap, '\t'))
      hasHint = true;
    const Parts parts = entries.subspan(first, end - first);
    if (parts.size() == 1)
      continue;
    const bool mayBeOneNumber = mayBeThousands(parts) || (mark == ',' && mayBeFraction(parts));
    isRuledOut = !mayBeOneNumber;
    hasHint = hasHint || (mark == ' ' && std::ranges::any_of(parts, hasLeadingZero));
    if (firstNumber.empty())
      firstNumber = join(parts);
  }
  isRuledOut = isRuledOut || (columns != 0 && columns != numbers);
  columns = numbers;
  if (hasHint && firstHint.empty())
    firstHint = firstNumber;
}

void SplitNumbers::addRow(Parts entries) {
  spaces.addRow(entries);
  commas.addRow(entries);
  isZeroPadded = isZeroPadded || (!entries.empty() && hasLeadingZero(entries.front()));
  for (size_t i = 1; i < entries.size() && firstZeroAfterComma.empty(); ++i)
    if (hasLeadingZero(entries[i]) && getGapBefore(entries, i) == ",")
      firstZeroAfterComma = join(entries.subspan(i - 1, 2));
}

void SplitNumbers::check(const Source &source) const {
  if (!firstZeroAfterComma.empty() && !isZeroPadded)
    failOnComma(source, firstZeroAfterComma);
  if (commas.isLikely())
    failOnComma(source, commas.firstHint);
  if (spaces.isLikely())
    source.fail(spaces.firstHint,
                concat("the space in ", quote(spaces.firstHint),
                       " may be a separator or part of a number; write no spaces inside numbers, "
                       "or commas between them"));
}

} // namespace crt::cli
