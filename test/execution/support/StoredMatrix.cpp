#include "support/StoredMatrix.h"

#include <cstdlib>
#include <cstring>

namespace crt::test {
namespace {

crt_matrix describe(int64_t rows, int64_t columns, int64_t limbs, const Storage &storage,
                    crt_memory memory) {
  auto withStrides = [&](int64_t row, int64_t column, int64_t limb) {
    return crt_matrix{nullptr, storage.type, memory, rows, columns, limbs, row, column, limb};
  };
  switch (storage.layout) {
  case Layout::RowMajor:
    return withStrides(columns * limbs, limbs, 1);
  case Layout::ColumnMajor:
    return withStrides(limbs, rows * limbs, 1);
  case Layout::Planar:
    return withStrides(columns, 1, rows * columns);
  case Layout::PlanarColumnMajor:
    return withStrides(1, rows, rows * columns);
  case Layout::PaddedRows:
    return withStrides((columns * limbs + 2) | 1, limbs, 1);
  case Layout::Scattered:
    return withStrides(2 * limbs + 1, rows * (2 * limbs + 1) + 3, 2);
  case Layout::Reversed:
    return withStrides(-columns * limbs, -limbs, -1);
  }
  std::abort();
}

/// Elements from the first of the matrix to the last, both included.
int64_t spanElements(const crt_matrix &matrix) {
  if (matrix.rows == 0 || matrix.columns == 0)
    return 0;
  return 1 + std::abs((matrix.rows - 1) * matrix.row_stride +
                      (matrix.columns - 1) * matrix.column_stride +
                      (matrix.limbs - 1) * matrix.limb_stride);
}

int64_t leadingElements(Layout layout) { return layout == Layout::PaddedRows ? 1 : 0; }

} // namespace

int64_t elementBytes(crt_type type) {
  constexpr std::array kBytes = {8, 4, 2, 1, 8, 4, 2, 1, 8};
  return kBytes.at(type);
}

std::ostream &operator<<(std::ostream &out, const crt_matrix &matrix) {
  constexpr std::array kNames = {"int64",  "int32",  "int16", "int8",   "uint64",
                                 "uint32", "uint16", "uint8", "float64"};
  return out << matrix.rows << " x " << matrix.columns << " of " << matrix.limbs << " "
             << kNames.at(matrix.type) << ", strides " << matrix.row_stride << " "
             << matrix.column_stride << " " << matrix.limb_stride
             << (matrix.memory == CRT_CUDA ? ", device" : ", host");
}

StoredMatrix::StoredMatrix(int64_t rows, int64_t columns, int64_t limbs, const Storage &storage,
                           crt_memory defaultMemory)
    : descriptor(describe(rows, columns, limbs, storage, storage.memory.value_or(defaultMemory))),
      originElements(storage.layout == Layout::Reversed ? spanElements(descriptor) - 1
                                                        : leadingElements(storage.layout)),
      image(junk((leadingElements(storage.layout) + spanElements(descriptor)) *
                 elementBytes(storage.type))),
      buffer(descriptor.memory, image.size()) {
  descriptor.data = buffer.data() + originElements * elementBytes(storage.type);
  buffer.write(image);
}

template <typename Visit>
void StoredMatrix::forEachElement(Visit visit) const {
  int64_t bytes = elementBytes(descriptor.type);
  for (int64_t i = 0; i < descriptor.rows; ++i)
    for (int64_t j = 0; j < descriptor.columns; ++j)
      for (int64_t l = 0; l < descriptor.limbs; ++l)
        visit(bytes * (originElements + i * descriptor.row_stride + j * descriptor.column_stride +
                       l * descriptor.limb_stride));
}

void StoredMatrix::store(const std::vector<uint64_t> &elements) {
  const uint64_t *next = elements.data();
  int64_t bytes = elementBytes(descriptor.type);
  forEachElement([&](int64_t offset) { std::memcpy(&image[offset], next++, bytes); });
  buffer.write(image);
}

std::vector<uint64_t> StoredMatrix::load() const {
  Bytes current = buffer.read();
  std::vector<uint64_t> elements(descriptor.rows * descriptor.columns * descriptor.limbs);
  uint64_t *next = elements.data();
  int64_t bytes = elementBytes(descriptor.type);
  forEachElement([&](int64_t offset) { std::memcpy(next++, &current[offset], bytes); });
  return elements;
}

bool StoredMatrix::isUntouched() const {
  return buffer.read() == image && buffer.guardsAreIntact();
}

bool StoredMatrix::surroundingsAreUntouched() const {
  Bytes current = buffer.read();
  int64_t bytes = elementBytes(descriptor.type);
  forEachElement([&](int64_t offset) { std::memcpy(&current[offset], &image[offset], bytes); });
  return current == image && buffer.guardsAreIntact();
}

} // namespace crt::test
