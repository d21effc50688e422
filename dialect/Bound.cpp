#include "dialect/Bound.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace mlir::crt {

// The least width keeps equal bounds equal to the hash.
Bound::Bound(const APInt &value) : value(value.zextOrTrunc(std::max(1U, value.getActiveBits()))) {}

Bound Bound::powerOfTwo(unsigned exponent) {
  return Bound(APInt::getOneBitSet(exponent + 1, exponent));
}

Bound Bound::ofType(IntegerType type) {
  return type.isUnsigned() ? Bound(APInt::getAllOnes(type.getWidth()))
                           : powerOfTwo(type.getWidth() - 1);
}

std::string Bound::describe() const {
  unsigned bits = value.getActiveBits();
  if (bits <= 64)
    return std::to_string(value.getZExtValue());
  double log2 = std::log2(value.extractBitsAsZExtValue(64, bits - 64)) + (bits - 64);
  return llvm::formatv(value.isPowerOf2() ? "2^{0:F0}" : "2^{0:F3}", log2);
}

Bound Bound::operator*(const Bound &other) const {
  unsigned width = value.getBitWidth() + other.value.getBitWidth();
  return Bound(value.zext(width) * other.value.zext(width));
}

std::strong_ordering Bound::operator<=>(const Bound &other) const {
  if (value.getBitWidth() != other.value.getBitWidth())
    return value.getBitWidth() <=> other.value.getBitWidth();
  if (value == other.value)
    return std::strong_ordering::equal;
  return value.ult(other.value) ? std::strong_ordering::less : std::strong_ordering::greater;
}

FailureOr<Bound> Bound::parse(AsmParser &parser) {
  SMLoc where = parser.getCurrentLocation();
  APInt factor;
  unsigned shift = 0;
  if (parser.parseInteger(factor))
    return failure();
  if (succeeded(parser.parseOptionalLess()) && (parser.parseLess() || parser.parseInteger(shift)))
    return failure();
  if (factor.isNegative())
    return parser.emitError(where, "a bound cannot be negative");
  if (shift > IntegerType::kMaxWidth)
    return parser.emitError(where, "a bound's shift is at most ") << IntegerType::kMaxWidth;
  return Bound(factor.zext(factor.getBitWidth() + shift) << shift);
}

void Bound::print(AsmPrinter &printer) const {
  constexpr unsigned kLeastPrintedShift = 12;
  unsigned shift = value.countr_zero() < kLeastPrintedShift ? 0 : value.countr_zero();
  printer << llvm::toString(value.lshr(shift), 10, /*Signed=*/false);
  if (shift != 0)
    printer << " << " << shift;
}

} // namespace mlir::crt
