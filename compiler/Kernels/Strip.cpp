#include "compiler/Kernels/Strip.h"

namespace mlir::crt {

TableRef::TableRef(const Record<abi::Table> &record, abi::TableLayout layout, Int offset)
    : layout(layout), head(record.pointer(&abi::Table::head) + offset),
      blocks(record.pointer(&abi::Table::blocks) + offset),
      rows(asIndex(record[&abi::Table::rows])), words(asIndex(record[&abi::Table::words])) {}

Ints TableRef::loadHead(KernelBuilder &b, Int index) const {
  static_assert(sizeof(abi::ResidueRow) == 4 * kWordBytes &&
                sizeof(abi::LimbRow) == 4 * kWordBytes);
  // As a constant, a GPU would put it off until the sums are there.
  Int four = b.load(head + index * (4 * kWordBytes), kWordBits, 4, 4 * kWordBytes);
  return llvm::map_to_vector(llvm::seq(4), [&](int64_t lane) { return four.lane(lane); });
}

Int Strip::countLimbs(const TableRef &table, const MatrixRef &result) {
  return asIndex(min(table.rows / kLimbBytes, result.limbs + 1));
}

Int Strip::joinBytes(ArrayRef<Int> sums) {
  // Words are far cheaper than limbs, so the two halves are summed apart.
  Int low = sums[0], high = sums[0];
  for (int64_t byte = 1; byte < kWordBytes; ++byte) {
    low = low + (sums[byte] << 8 * byte);
    high = shiftRightSigned(high, 8) + sums[byte];
  }
  return joinWords(low, shiftRightSigned(high, 8));
}

void Strip::extendSign(const MatrixRef &result, Ptr entry, Int computed, Int lastLimb) {
  b.loop(computed - 1, result.limbs,
         [&](Int limb) { b.store(signFill(lastLimb), entry + limb * result.limbStride); });
}

} // namespace mlir::crt
