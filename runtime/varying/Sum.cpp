#include "varying/Sum.h"

namespace crt::varying {
namespace {

using Limbs = std::vector<uint64_t>;
using DoubleLimb = unsigned __int128;

/// sum += factor * term * 2^(64 offset). May leave high zero limbs.
void addMultiple(Limbs &sum, size_t offset, Magnitude term, uint64_t factor) {
  if (sum.size() < offset + term.size())
    sum.resize(offset + term.size());
  uint64_t carry = 0;
  for (uint64_t limb : term) {
    DoubleLimb total = static_cast<DoubleLimb>(limb) * factor + sum[offset] + carry;
    sum[offset++] = static_cast<uint64_t>(total);
    carry = total >> 64;
  }
  for (; carry != 0 && offset < sum.size(); ++offset)
    carry = __builtin_add_overflow(sum[offset], carry, &sum[offset]);
  if (carry != 0)
    sum.push_back(carry);
}

/// value -= factor * term, which must not be the larger.
void subtractMultiple(std::span<uint64_t> value, Magnitude term, uint64_t factor) {
  uint64_t borrow = 0;
  size_t l = 0;
  for (; l < term.size(); ++l) {
    DoubleLimb taken = static_cast<DoubleLimb>(term[l]) * factor + borrow;
    borrow = static_cast<uint64_t>(taken >> 64) +
             __builtin_sub_overflow(value[l], static_cast<uint64_t>(taken), &value[l]);
  }
  for (; borrow != 0; ++l)
    borrow = __builtin_sub_overflow(value[l], borrow, &value[l]);
}

bool isLess(Magnitude a, Magnitude b) {
  if (a.size() != b.size())
    return a.size() < b.size();
  for (size_t l = a.size(); l-- > 0;)
    if (a[l] != b[l])
      return a[l] < b[l];
  return false;
}

/// Limb `index` of limbs * 2^shift, for a shift below 64.
uint64_t shiftedLimb(std::span<const uint64_t> limbs, size_t index, int shift) {
  DoubleLimb pair =
      static_cast<DoubleLimb>(limbs[index]) << 64 | (index > 0 ? limbs[index - 1] : 0);
  return pair << shift >> 64;
}

/// Long division that keeps only the remainder.
void reduce(Limbs &value, Magnitude modulus) {
  if (isLess(trim(value), modulus))
    return;
  size_t length = modulus.size();
  int shift = std::countl_zero(modulus.back());
  // Rounded up, so that a quotient limb is never too large; being at least 2^63, it leaves the limb
  // short by at most 3.
  DoubleLimb divisor = static_cast<DoubleLimb>(shiftedLimb(modulus, length - 1, shift)) + 1;
  value.push_back(0);
  for (size_t offset = value.size() - length; offset-- > 0;) {
    std::span<uint64_t> window = std::span(value).subspan(offset, length + 1);
    DoubleLimb dividend = static_cast<DoubleLimb>(shiftedLimb(window, length, shift)) << 64 |
                          shiftedLimb(window, length - 1, shift);
    subtractMultiple(window, modulus, static_cast<uint64_t>(dividend / divisor));
    while (!isLess(trim(window), modulus))
      subtractMultiple(window, modulus, 1);
  }
}

} // namespace

void Sum::clear() {
  positive.clear();
  negative.clear();
}

void Sum::add(Integer term) {
  addMultiple(term.isNegative ? negative : positive, 0, term.magnitude, 1);
}

void Sum::addProduct(Integer a, Integer b) {
  Limbs &sum = a.isNegative != b.isNegative ? negative : positive;
  if (a.magnitude.size() < b.magnitude.size())
    std::swap(a, b);
  for (size_t l = 0; l < b.magnitude.size(); ++l)
    addMultiple(sum, l, a.magnitude, b.magnitude[l]);
}

Integer Sum::finish(Magnitude modulus) {
  bool isNegative = isLess(trim(positive), trim(negative));
  Limbs &larger = isNegative ? negative : positive;
  Limbs &smaller = isNegative ? positive : negative;
  subtractMultiple(larger, trim(smaller), 1);
  if (modulus.empty())
    return {trim(larger), isNegative};

  reduce(larger, modulus);
  if (!isNegative || trim(larger).empty())
    return {trim(larger)};
  smaller.assign(modulus.begin(), modulus.end());
  subtractMultiple(smaller, trim(larger), 1);
  return {trim(smaller)};
}

} // namespace crt::varying
