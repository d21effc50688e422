#include "support/HostCopy.h"

#include <algorithm>
#include <cstring>

namespace crt {
namespace {

constexpr double kNanosecondsPerByte = 0.15;

/// Calls `copy(address in the view, offset among the packed bytes, bytes)` to cover `entries`.
template <typename Copy>
void forEachPiece(ThreadPool &threads, const View &view, Range entries, Copy copy) {
  int64_t entryBytes = view.entryBytes();
  bool isContiguous =
      view.columnStride == entryBytes && (view.limbs == 1 || view.limbStride == view.limbBytes);
  threads.forRanges(
      entries.size, kNanosecondsPerByte * entryBytes, [&](int64_t first, int64_t end) {
        while (first < end) {
          int64_t row = (entries.first + first) / view.columns;
          int64_t column = (entries.first + first) % view.columns;
          int64_t count = std::min(end - first, view.columns - column);
          auto *entry = reinterpret_cast<std::byte *>(view.block({row, 1}, {column, count}).data);
          int64_t offset = first * entryBytes;
          first += count;
          if (isContiguous) {
            copy(entry, offset, count * entryBytes);
            continue;
          }
          for (; count > 0; --count, entry += view.columnStride)
            for (int64_t limb = 0; limb < view.limbs; ++limb, offset += view.limbBytes)
              if (view.limbBytes == kLimbBytes) // A size that the compiler knows makes it one move.
                copy(entry + limb * view.limbStride, offset, kLimbBytes);
              else
                copy(entry, offset, view.limbBytes);
        }
      });
}

} // namespace

void packEntries(ThreadPool &threads, const View &view, Range entries, std::byte *packed) {
  forEachPiece(threads, view, entries, [packed](std::byte *inView, int64_t offset, size_t bytes) {
    std::memcpy(packed + offset, inView, bytes);
  });
}

void unpackEntries(ThreadPool &threads, const View &view, Range entries, const std::byte *packed) {
  forEachPiece(threads, view, entries, [packed](std::byte *inView, int64_t offset, size_t bytes) {
    std::memcpy(inView, packed + offset, bytes);
  });
}

} // namespace crt
