#include "Integers.h"

#include "crtgemm/detail/limbs.hpp"

#include <algorithm>
#include <span>

namespace nb = nanobind;
namespace detail = crtgemm::detail;

namespace crt::python {
namespace {

nb::object own(PyObject *created) {
  if (!created)
    throw nb::python_error();
  return nb::steal(created);
}

// Python has public calls for the bytes of an integer only from 3.13.

/// Writes two's complement into `limbs`, which must be enough.
void readLimbs(nb::handle integer, std::span<uint64_t> limbs) {
#if PY_VERSION_HEX >= 0x030D0000
  auto status = PyLong_AsNativeBytes(integer.ptr(), limbs.data(), limbs.size_bytes(),
                                     Py_ASNATIVEBYTES_LITTLE_ENDIAN);
#else
  int status = _PyLong_AsByteArray(reinterpret_cast<PyLongObject *>(integer.ptr()),
                                   reinterpret_cast<unsigned char *>(limbs.data()),
                                   limbs.size_bytes(), /*little_endian=*/1, /*is_signed=*/1);
#endif
  if (status < 0)
    throw nb::python_error();
}

nb::object createInteger(std::span<const uint64_t> limbs) {
  if (limbs.size() == 1)
    return own(PyLong_FromLongLong(static_cast<int64_t>(limbs[0])));
#if PY_VERSION_HEX >= 0x030D0000
  return own(
      PyLong_FromNativeBytes(limbs.data(), limbs.size_bytes(), Py_ASNATIVEBYTES_LITTLE_ENDIAN));
#else
  return own(_PyLong_FromByteArray(reinterpret_cast<const unsigned char *>(limbs.data()),
                                   limbs.size_bytes(), /*little_endian=*/1, /*is_signed=*/1));
#endif
}

/// `fill(i, j, limbs)` resizes `limbs` and puts an entry's two's complement there.
template <typename Fill>
nb::list createList(int64_t rows, int64_t columns, Fill fill) {
  auto list = nb::steal<nb::list>(own(PyList_New(rows * columns)).release());
  std::vector<uint64_t> limbs;
  for (int64_t i = 0; i < rows; ++i)
    for (int64_t j = 0; j < columns; ++j) {
      fill(i, j, limbs);
      PyList_SET_ITEM(list.ptr(), i * columns + j, createInteger(limbs).release().ptr());
    }
  return list;
}

uint64_t *findEntry(const crt_matrix &matrix, int64_t i, int64_t j) {
  return static_cast<uint64_t *>(matrix.data) + i * matrix.row_stride + j * matrix.column_stride;
}

void requireHostLimbs(const crt_matrix &matrix) {
  if (matrix.type != CRT_INT64 || matrix.memory != CRT_HOST)
    throw nb::type_error("limbs must be int64, in host memory");
  if (matrix.limbs < 1)
    throw nb::value_error("an entry must have at least one limb");
}

} // namespace

Integers::Integers(const nb::list &entries, int64_t rows, int64_t columns) {
  auto &[limbs, described, bits] = *storage;
  described.reserve(entries.size());
  std::vector<uint64_t> scratch;
  // By index, since an entry's __index__ may change the list.
  for (size_t index = 0; index < entries.size(); ++index) { // NOLINT(modernize-loop-convert)
    nb::object integer = own(PyNumber_Index(nb::object(entries[index]).ptr()));
    scratch.resize(detail::countLimbs(_PyLong_NumBits(integer.ptr()) + 1));
    readLimbs(integer, scratch);
    crt_integer value = detail::loadLimbs(scratch.data(), std::ssize(scratch), scratch.data());
    bits = std::max(bits, detail::countSignedBits(value));
    for (int64_t l = 0; l < std::abs(value.size); ++l)
      limbs.push_back(scratch[l]);
    described.push_back({nullptr, value.size});
  }
  if (std::min(rows, columns) < 0 || std::ssize(described) != rows * columns)
    throw nb::value_error("the entries do not fill the matrix");

  const uint64_t *next = limbs.data();
  for (crt_integer &entry : described) {
    entry.limbs = next;
    next += std::abs(entry.size);
  }
  view = {described.data(), rows, columns, columns, 1};
}

Integers Integers::transposed() const {
  Integers transpose = *this;
  transpose.view = {view.entries, view.columns, view.rows, view.column_stride, view.row_stride};
  return transpose;
}

int64_t Integers::countLimbs() const { return detail::countLimbs(storage->bits); }

void Integers::pack(const crt_matrix &target) const {
  requireHostLimbs(target);
  if (target.rows != view.rows || target.columns != view.columns || target.limbs < countLimbs())
    throw nb::value_error("the array does not hold these integers");
  for (int64_t i = 0; i < view.rows; ++i)
    for (int64_t j = 0; j < view.columns; ++j)
      detail::storeLimbs(view.entries[i * view.row_stride + j * view.column_stride],
                         findEntry(target, i, j), target.limbs, target.limb_stride);
}

nb::list listEntries(const crt_matrix &matrix) {
  requireHostLimbs(matrix);
  return createList(matrix.rows, matrix.columns, [&](int64_t i, int64_t j, auto &limbs) {
    limbs.resize(matrix.limbs);
    for (int64_t l = 0; l < matrix.limbs; ++l)
      limbs[l] = findEntry(matrix, i, j)[l * matrix.limb_stride];
  });
}

nb::list listEntries(const crt_integer_matrix &matrix) {
  return createList(matrix.rows, matrix.columns, [&](int64_t i, int64_t j, auto &limbs) {
    crt_integer value = matrix.entries[i * matrix.row_stride + j * matrix.column_stride];
    limbs.resize(detail::countLimbs(detail::countSignedBits(value)));
    detail::storeLimbs(value, limbs.data(), std::ssize(limbs));
  });
}

} // namespace crt::python
