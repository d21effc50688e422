#include "Write/NpyWriter.h"

#include "Numbers/FloatMatrix.h"
#include "Numbers/IntegerMatrix.h"
#include "Support/Npy.h"

#include <algorithm>
#include <bit>

namespace crt::cli {
namespace {

static_assert(std::endian::native == std::endian::little);

template <typename Word>
void writeWord(Word word, const Sink &sink) {
  sink({reinterpret_cast<const char *>(&word), sizeof(word)});
}

void writeHeader(std::string_view type, int64_t rows, int64_t columns, const Sink &sink) {
  constexpr size_t kDataAlignment = 64;
  const std::string preamble = concat(kNpyMagic, '\1', '\0');
  std::string header = concat("{'descr': ", type, ", 'fortran_order': False, 'shape': (", rows,
                              ", ", columns, "), }");
  const size_t unpadded = preamble.size() + sizeof(uint16_t) + header.size() + 1;
  header.append(-unpadded % kDataAlignment, ' ').push_back('\n');
  sink(preamble);
  writeWord(static_cast<uint16_t>(header.size()), sink);
  sink(header);
}

/// The limbs that hold every entry in two's complement.
int64_t countLimbs(const crt_integer_matrix &matrix) {
  size_t bits = 0;
  mpz_class complement;
  for (int64_t row = 0; row < matrix.rows; ++row)
    for (int64_t column = 0; column < matrix.columns; ++column) {
      const IntegerEntry entry(matrix, row, column);
      mpz_com(complement.get_mpz_t(), entry.get());
      bits =
          std::max(bits, mpz_sizeinbase(complement < 0 ? entry.get() : complement.get_mpz_t(), 2));
    }
  return static_cast<int64_t>(bits / GMP_NUMB_BITS) + 1;
}

} // namespace

void writeNpy(const crt_integer_matrix &matrix, const Sink &sink) {
  const int64_t limbs = countLimbs(matrix);
  writeHeader(limbs == 1 ? "'<i8'" : concat(kNpyLimbsStart, limbs, kNpyLimbsEnd), matrix.rows,
              matrix.columns, sink);
  mpz_class wrapped;
  for (int64_t row = 0; row < matrix.rows; ++row)
    for (int64_t column = 0; column < matrix.columns; ++column) {
      mpz_fdiv_r_2exp(wrapped.get_mpz_t(), IntegerEntry(matrix, row, column).get(),
                      limbs * GMP_NUMB_BITS);
      for (int64_t limb = 0; limb < limbs; ++limb)
        writeWord(mpz_getlimbn(wrapped.get_mpz_t(), limb), sink);
    }
}

void writeNpy(const crt_matrix &matrix, const Sink &sink) {
  const bool hasLo = getType(matrix) == NumberType::DoubleDouble;
  writeHeader(hasLo ? kNpyDoubleDouble : "'<f8'", matrix.rows, matrix.columns, sink);
  for (int64_t row = 0; row < matrix.rows; ++row)
    for (int64_t column = 0; column < matrix.columns; ++column) {
      const DoubleDouble entry = getEntry(matrix, row, column);
      writeWord(entry.hi, sink);
      if (hasLo)
        writeWord(entry.lo, sink);
    }
}

} // namespace crt::cli
