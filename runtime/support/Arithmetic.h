#ifndef CRTGEMM_RUNTIME_SUPPORT_ARITHMETIC_H
#define CRTGEMM_RUNTIME_SUPPORT_ARITHMETIC_H

#include <cstdint>

namespace crt {

constexpr int64_t kLimbBits = 64;
constexpr int64_t kLimbBytes = 8;
constexpr int64_t kWordBits = 32;
constexpr int64_t kWordBytes = 4;

constexpr int64_t ceilDiv(int64_t value, int64_t divisor) {
  return (value + divisor - 1) / divisor;
}
constexpr int64_t alignUp(int64_t value, int64_t step) { return ceilDiv(value, step) * step; }
constexpr int64_t countLimbs(int64_t bits) { return ceilDiv(bits, kLimbBits); }

} // namespace crt

#endif // CRTGEMM_RUNTIME_SUPPORT_ARITHMETIC_H
