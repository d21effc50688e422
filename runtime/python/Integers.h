#ifndef CRTGEMM_RUNTIME_PYTHON_INTEGERS_H
#define CRTGEMM_RUNTIME_PYTHON_INTEGERS_H

#include "crtgemm/crtgemm.h"

#include <nanobind/nanobind.h>

#include <memory>
#include <vector>

namespace crt::python {

/// A matrix of Python integers, copied into limbs so that it can be read without the GIL.
class Integers {
public:
  /// `entries` is row-major. Whatever has __index__ counts as an integer.
  Integers(const nanobind::list &entries, int64_t rows, int64_t columns);

  Integers transposed() const;

  /// The limbs of two's complement that hold every entry.
  int64_t countLimbs() const;

  /// Fills `target`, which is in host memory and has this shape and enough limbs.
  void pack(const crt_matrix &target) const;

  crt_integer_matrix view{};

private:
  struct Storage {
    std::vector<uint64_t> limbs;
    std::vector<crt_integer> entries;
    int64_t bits = 1;
  };

  std::shared_ptr<Storage> storage = std::make_shared<Storage>();
};

/// The entries as Python integers, row-major. A dense matrix has signed limbs in host memory.
nanobind::list listEntries(const crt_matrix &matrix);
nanobind::list listEntries(const crt_integer_matrix &matrix);

} // namespace crt::python

#endif // CRTGEMM_RUNTIME_PYTHON_INTEGERS_H
