#include "crtgemm/crtgemm.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

namespace crtgemm {
namespace {

using testing::ElementsAre;

static_assert(typeOf<int8_t>() == CRT_INT8 && typeOf<uint16_t>() == CRT_UINT16 &&
              typeOf<int>() == CRT_INT32 && typeOf<long long>() == CRT_INT64 &&
              typeOf<uint64_t>() == CRT_UINT64 && typeOf<double>() == CRT_FLOAT64);

TEST(Context, MultipliesAfterAMove) {
  Context first;
  Context context = std::move(first);
  const std::array<int8_t, 6> entries{1, 2, 3, 4, 5, 6};
  crt_matrix a = dense(entries.data(), 2, 3), b = dense(entries.data(), 3, 2);
  std::array<int64_t, 4> c{};
  EXPECT_EQ(context.query(a, b).result_limbs, 1);
  context.gemm(a, b, dense(c.data(), 2, 2));
  context.wait();
  EXPECT_THAT(c, ElementsAre(22, 28, 49, 64));
  context.gram(a, dense(c.data(), 2, 2));
  EXPECT_THAT(c, ElementsAre(14, 32, 32, 77));
}

TEST(Context, OwnsAResultOfVaryingLength) {
  uint64_t limb = uint64_t{1} << 40;
  crt_integer entry{&limb, -1};
  crt_integer_matrix x{&entry, 1, 1, 1, 1};
  Integers square = Context().gemmIntegers(x, x);
  ASSERT_EQ(square->entries->size, 2);
  EXPECT_EQ(square->entries->limbs[1], 1U << 16);
}

TEST(Context, ThrowsTheStatusAndItsMessage) {
  int64_t large = INT64_MAX, product = 0;
  try {
    Context().gemm(dense(&large, 1, 1), dense(&large, 1, 1), dense(&product, 1, 1));
    FAIL() << "the product does not fit";
  } catch (const Error &error) {
    EXPECT_EQ(error.status(), CRT_OUTPUT_TOO_NARROW);
    EXPECT_STREQ(error.what(), crt_last_error());
  }
  EXPECT_THROW(Context({CRT_DEVICE_CPU, 0, /*threads=*/-1}), Error);
}

} // namespace
} // namespace crtgemm
