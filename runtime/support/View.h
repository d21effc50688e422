#ifndef CRTGEMM_RUNTIME_SUPPORT_VIEW_H
#define CRTGEMM_RUNTIME_SUPPORT_VIEW_H

#include "abi/Abi.h"
#include "support/Arithmetic.h"

#include <cstdlib>

namespace crt {

/// Indices [first, first + size).
struct Range {
  int64_t first, size;

  bool operator==(const Range &) const = default;
};

class Converter;

/// A matrix as kernels take it, with what only the runtime needs to know of it.
struct View : abi::Matrix {
  bool isFloat = false;
  bool isOnGpu = false;
  /// Set where `data` only numbers the entries, which nothing but a host copy can then reach.
  const Converter *converter = nullptr;

  /// Row-major signed limbs, with an entry's side by side.
  static View interleaved(abi::Address data, int64_t rows, int64_t columns, int64_t limbs);
  /// A row-major matrix for each signed limb, which suits kernels with a thread for each entry.
  static View planar(abi::Address data, int64_t rows, int64_t columns, int64_t limbs);

  int64_t entryBytes() const { return limbs * limbBytes; }
  int64_t denseBytes() const { return rows * columns * entryBytes(); }
  /// The bits that the storage has for a value, sign bit not counted.
  int64_t valueBits() const { return 8 * entryBytes() - isSigned; }
  bool isColumnMajor() const { return rows > 1 && std::abs(rowStride) < std::abs(columnStride); }
  abi::Element element() const;

  View transposed() const;
  View block(Range rowRange, Range columnRange) const;
  /// Some limbs of each entry. They keep the sign only if they end with the top one.
  View digit(Range limbRange) const;
  /// The fewest low limbs that hold values of `bits`, sign bit not counted.
  View narrowed(int64_t bits) const;
  /// The same shape and entries, packed at `address` in rows or in columns.
  View packedAt(abi::Address address, bool inColumns) const;
  /// This view, transposed if need be, so that its row-major order is that of a packed copy.
  View inOrderOf(const View &packed) const { return packed.isColumnMajor() ? transposed() : *this; }

  bool operator==(const View &) const = default;
  /// Whether the two can share a byte. It may err towards yes.
  bool mayOverlap(const View &other) const;
};

inline abi::Address toAddress(const void *pointer) {
  return reinterpret_cast<abi::Address>(pointer);
}

} // namespace crt

#endif // CRTGEMM_RUNTIME_SUPPORT_VIEW_H
