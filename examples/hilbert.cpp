// Certifies the inverse of the Hilbert matrix H of order 20, whose condition number is near 10^28.
// With L = lcm(1..39), L H is exact in FP64 and the inverse in double-double, so their product must
// be exactly L I. Plain FP64 loses every digit of it to cancellation.
#include <crtgemm/crtgemm.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>

namespace {

constexpr int kOrder = 20;

struct DoubleDouble {
  double hi, lo;
};

void check(crt_status status) {
  if (status != CRT_OK) {
    std::fprintf(stderr, "crtgemm: %s\n", crt_last_error());
    std::exit(EXIT_FAILURE);
  }
}

__int128 binomial(int n, int k) {
  __int128 value = 1;
  for (int i = 1; i <= k; ++i)
    value = value * (n - k + i) / i;
  return value;
}

/// The inverse's entries are integers of up to 92 bits.
DoubleDouble inverseEntry(int i, int j) {
  __int128 value = ((i + j) % 2 ? -1 : 1) * (i + j + 1) * binomial(kOrder + i, kOrder - j - 1) *
                   binomial(kOrder + j, kOrder - i - 1) * binomial(i + j, i) * binomial(i + j, i);
  auto hi = static_cast<double>(value);
  return {hi, static_cast<double>(value - static_cast<__int128>(hi))};
}

} // namespace

int main() {
  int64_t multiple = 1;
  for (int denominator = 1; denominator < 2 * kOrder; ++denominator)
    multiple = std::lcm(multiple, denominator);
  auto scale = static_cast<double>(multiple);

  double hilbert[kOrder][kOrder];
  DoubleDouble inverse[kOrder][kOrder];
  DoubleDouble product[kOrder][kOrder];
  for (int i = 0; i < kOrder; ++i) {
    for (int j = 0; j < kOrder; ++j) {
      hilbert[i][j] = scale / (i + j + 1);
      inverse[i][j] = inverseEntry(i, j);
    }
  }

  crt_context *context = nullptr;
  check(crt_create(nullptr, &context));
  crt_matrix a = crt_dense(hilbert, CRT_FLOAT64, CRT_HOST, kOrder, kOrder, 1);
  crt_matrix b = crt_dense(inverse, CRT_FLOAT64, CRT_HOST, kOrder, kOrder, 2);
  crt_matrix c = crt_dense(product, CRT_FLOAT64, CRT_HOST, kOrder, kOrder, 2);
  check(crt_gemm(context, &a, &b, &c, nullptr, nullptr));
  crt_destroy(context);

  int exact = 0;
  int plainExact = 0;
  double plainError = 0;
  for (int i = 0; i < kOrder; ++i) {
    for (int j = 0; j < kOrder; ++j) {
      double expected = i == j ? scale : 0;
      double plain = 0;
      for (int k = 0; k < kOrder; ++k)
        plain += hilbert[i][k] * inverse[k][j].hi;
      exact += product[i][j].hi == expected && product[i][j].lo == 0;
      plainExact += plain == expected;
      plainError = std::max(plainError, std::abs(plain - expected));
    }
  }
  constexpr int kEntries = kOrder * kOrder;
  std::printf("Hilbert certificate of order %d: (L H) inv(H) = L I, with L = %.0f\n", kOrder,
              scale);
  std::printf("  crtgemm:    %3d of %d entries exact\n", exact, kEntries);
  std::printf("  plain FP64: %3d of %d entries exact, errors up to %.1e times L\n", plainExact,
              kEntries, plainError / scale);
  return exact == kEntries ? EXIT_SUCCESS : EXIT_FAILURE;
}
