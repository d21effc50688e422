#include "support/View.h"

#include <algorithm>
#include <utility>

namespace crt {
namespace {

/// The lowest address of a view, and the one past its highest.
std::pair<abi::Address, abi::Address> findExtent(const View &view) {
  abi::Address first = view.data;
  abi::Address end = view.data + view.limbBytes;
  for (int64_t reach : {(view.rows - 1) * view.rowStride, (view.columns - 1) * view.columnStride,
                        (view.limbs - 1) * view.limbStride})
    (reach < 0 ? first : end) += reach;
  return {first, end};
}

} // namespace

View View::interleaved(abi::Address data, int64_t rows, int64_t columns, int64_t limbs) {
  return {{data, rows, columns, limbs, columns * limbs * kLimbBytes, limbs * kLimbBytes, kLimbBytes,
           kLimbBytes, 1}};
}

View View::planar(abi::Address data, int64_t rows, int64_t columns, int64_t limbs) {
  return {{data, rows, columns, limbs, columns * kLimbBytes, kLimbBytes,
           rows * columns * kLimbBytes, kLimbBytes, 1}};
}

abi::Element View::element() const {
  if (!isFloat)
    return abi::Element::Integer;
  return limbs == 1 ? abi::Element::Double : abi::Element::DoubleDouble;
}

View View::transposed() const {
  View view = *this;
  std::swap(view.rows, view.columns);
  std::swap(view.rowStride, view.columnStride);
  return view;
}

View View::block(Range rowRange, Range columnRange) const {
  View view = *this;
  view.data += rowRange.first * rowStride + columnRange.first * columnStride;
  view.rows = rowRange.size;
  view.columns = columnRange.size;
  return view;
}

View View::digit(Range limbRange) const {
  View view = *this;
  view.data += limbRange.first * limbStride;
  view.limbs = limbRange.size;
  view.isSigned = limbRange.first + limbRange.size == limbs ? isSigned : 0;
  return view;
}

View View::narrowed(int64_t bits) const {
  View view = *this;
  view.limbs = std::clamp<int64_t>(countLimbs(bits + isSigned), 1, limbs);
  return view;
}

View View::packedAt(abi::Address address, bool inColumns) const {
  View view = *this;
  view.data = address;
  view.converter = nullptr;
  view.limbStride = limbBytes;
  view.rowStride = entryBytes() * (inColumns ? 1 : columns);
  view.columnStride = entryBytes() * (inColumns ? rows : 1);
  return view;
}

bool View::mayOverlap(const View &other) const {
  if (isOnGpu != other.isOnGpu || denseBytes() == 0 || other.denseBytes() == 0)
    return false;
  // The two arrays of a double-double matrix may lie far apart, with anything between them.
  if (isFloat && limbs == 2)
    return other.mayOverlap(digit({0, 1})) || other.mayOverlap(digit({1, 1}));
  if (other.isFloat && other.limbs == 2)
    return other.mayOverlap(*this);
  auto [first, end] = findExtent(*this);
  auto [otherFirst, otherEnd] = findExtent(other);
  return first < otherEnd && otherFirst < end;
}

} // namespace crt
