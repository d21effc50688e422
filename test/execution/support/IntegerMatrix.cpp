#include "support/IntegerMatrix.h"

#include <algorithm>

namespace crt::test {

int64_t signedBits(const mpz_class &value) {
  if (value < 0)
    return signedBits(~value);
  return value == 0 ? 1 : mpz_sizeinbase(value.get_mpz_t(), 2) + 1;
}

int64_t signedBits(const IntegerMatrix &matrix) {
  if (matrix.begin() == matrix.end())
    return 1;
  auto [least, most] = std::ranges::minmax_element(matrix);
  return std::max(signedBits(*least), signedBits(*most));
}

IntegerMatrix identity(int64_t size) {
  return IntegerMatrix::generate(size, size, [](int64_t i, int64_t j) { return i == j ? 1 : 0; });
}

IntegerMatrix randomIntegers(Random &random, int64_t rows, int64_t columns, int64_t bits) {
  return IntegerMatrix::generate(rows, columns,
                                 [&](int64_t, int64_t) { return random.integer(bits); });
}

IntegerMatrix randomNaturals(Random &random, int64_t rows, int64_t columns, int64_t bits) {
  return IntegerMatrix::generate(rows, columns,
                                 [&](int64_t, int64_t) { return random.natural(bits); });
}

StoredMatrix storeIntegers(const IntegerMatrix &values, const Storage &storage,
                           crt_memory defaultMemory) {
  int64_t limbs = storage.limbs;
  if (limbs == 0)
    limbs = std::max<int64_t>(1, limbsFor(signedBits(values) - (isSigned(storage.type) ? 0 : 1)));
  StoredMatrix stored(values.rows(), values.columns(), limbs, storage, defaultMemory);
  overwrite(stored, values);
  return stored;
}

void overwrite(StoredMatrix &stored, const IntegerMatrix &values) {
  int64_t limbs = stored.view().limbs;
  std::vector<uint64_t> elements;
  elements.reserve(values.rows() * values.columns() * limbs);
  mpz_class wrapped;
  for (const mpz_class &value : values) {
    mpz_fdiv_r_2exp(wrapped.get_mpz_t(), value.get_mpz_t(), 64 * limbs);
    for (int64_t l = 0; l < limbs; ++l)
      elements.push_back(mpz_getlimbn(wrapped.get_mpz_t(), l));
  }
  stored.store(elements);
}

mpz_class decodeInteger(const uint64_t *elements, int64_t limbs, crt_type type) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), limbs, -1, sizeof(uint64_t), 0, 0, elements);
  int64_t bits = 8 * elementBytes(type) * limbs;
  if (isSigned(type) && mpz_tstbit(value.get_mpz_t(), bits - 1))
    value -= powerOfTwo(bits);
  return value;
}

IntegerMatrix loadIntegers(const StoredMatrix &stored) {
  const crt_matrix &view = stored.view();
  std::vector<uint64_t> elements = stored.load();
  return IntegerMatrix::generate(view.rows, view.columns, [&](int64_t i, int64_t j) {
    return decodeInteger(&elements[(i * view.columns + j) * view.limbs], view.limbs, view.type);
  });
}

crt_integer borrow(const mpz_class &value) {
  return {mpz_limbs_read(value.get_mpz_t()),
          sgn(value) * static_cast<int64_t>(mpz_size(value.get_mpz_t()))};
}

std::string abbreviate(const mpz_class &value) {
  constexpr size_t kEndDigits = 60;
  std::string digits = value.get_str();
  if (digits.size() <= 2 * kEndDigits)
    return digits;
  return digits.substr(0, kEndDigits) + "..." + digits.substr(digits.size() - kEndDigits) + " (" +
         std::to_string(signedBits(value)) + " bits)";
}

testing::AssertionResult areEqual(const IntegerMatrix &actual, const IntegerMatrix &expected) {
  if (actual.rows() != expected.rows() || actual.columns() != expected.columns())
    return testing::AssertionFailure()
           << "the shape is " << actual.rows() << " x " << actual.columns() << ", not "
           << expected.rows() << " x " << expected.columns();
  for (int64_t i = 0; i < actual.rows(); ++i)
    for (int64_t j = 0; j < actual.columns(); ++j)
      if (actual(i, j) != expected(i, j))
        return testing::AssertionFailure()
               << "entry (" << i << ", " << j << ") is " << abbreviate(actual(i, j)) << ", not "
               << abbreviate(expected(i, j));
  return testing::AssertionSuccess();
}

} // namespace crt::test
