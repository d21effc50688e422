// The line between what a kernel computes and how a target spreads that over its threads and lanes.
// Each kernel is emitted by one piece of code, against this interface, for every target.
#ifndef CRTGEMM_COMPILER_KERNELS_MAPPING_H
#define CRTGEMM_COMPILER_KERNELS_MAPPING_H

#include "compiler/Builder/Words.h"
#include "compiler/Kernels/Operands.h"
#include "compiler/Target.h"

namespace mlir::crt {

/// One word of a plane in each lane. The lanes' words are adjacent in memory.
struct Quad {
  Int firstRow, firstWord; ///< Of lane 0.
  Int row, word;           ///< One of these may differ from lane to lane.

  int64_t lanes() const { return std::max(row.lanes(), word.lanes()); }
};

/// The accumulators for the four entries of a quad.
struct QuadSums {
  Quad quad;
  FourWords sums;
};

/// The part of one row that a thread reads: a vector of columns, moved on by `step` until `end`.
struct Run {
  Int row;
  Int firstColumn, laneOffsets;
  Int step, end;
};

/// `count` INT8 products lhs rhs^T, whose operands may have two bytes, in two planes each.
///
/// The bytes combine by Horner's rule. There is one pass over K for each power of 256, highest
/// first, and `shift` makes room in the accumulators between passes.
struct Product {
  struct Term {
    int64_t lhsByte, rhsByte;
  };

  PlanesRef lhs, rhs;
  Int rows, columns, depth, count;
  Int isTriangle;
  int64_t lhsBytes, rhsBytes;
  /// The runtime can cut K into several launches.
  bool canAccumulate;
  std::function<void(Int index, MutableArrayRef<QuadSums>)> shift;
  /// Gets whole tiles of the layout that start inside the product.
  std::function<void(Int index, ArrayRef<QuadSums>)> finish;

  SmallVector<SmallVector<Term>> getPasses() const;
  /// The longest K, as a power of two, for which 32 unsigned bits hold every pass.
  int64_t getMaxDepth() const;
};

/// How a kernel's work is shaped, which decides the tilings that are legal for it.
enum class Pattern { Quads, Entries, Runs, Product };

class Mapping {
public:
  /// From a column and one word of each input, the limbs of an entry. The last one repeats.
  using ComputeEntry = function_ref<Ints(Int column, ArrayRef<Int> inputs)>;

  Mapping(KernelBuilder &b, const Target &target, TilingAttr tiling, abi::Kernel &descriptor)
      : b(b), target(target), tiling(tiling), descriptor(descriptor) {}
  virtual ~Mapping() = default;

  virtual LogicalResult verifyTiling(Pattern pattern, function_ref<InFlightDiagnostic()> error) = 0;
  /// Starts the kernel's function, and returns the address of its arguments.
  virtual Ptr begin(StringRef name, int64_t argumentBytes) = 0;

  /// Covers rows x columns with quads, a few at a time. They stay inside the planes' last tiles.
  virtual void forEachQuads(Int rows, Int columns, Int isColumnMajor,
                            function_ref<void(ArrayRef<Quad>)> body) = 0;
  /// Computes those of a row-major quad's entries that are inside `result`, and stores them.
  /// `inputs` holds words for each of the four.
  virtual void storeEntries(const MatrixRef &result, const Quad &quad,
                            const std::array<Ints, 4> &inputs, ComputeEntry compute) = 0;
  /// Visits each entry on its own, with scalars, so `body` may branch on the data.
  virtual void forEachEntry(Int rows, Int columns,
                            function_ref<void(Int row, Int column)> body) = 0;
  virtual void forEachRun(const MatrixRef &matrix, function_ref<void(const Run &)> body) = 0;
  virtual void emitProduct(const Product &product) = 0;

  PlanesRef planes(const Record<abi::Planes> &record) const { return {record, target.layout}; }
  Int columnOf(const Quad &quad, int64_t byte) const {
    return target.layout.columnOf(quad.word, b.i64(byte));
  }
  /// Carries `state` along a run. `body` gets each vector of entries, and which lanes are real.
  Ints foldRun(const MatrixRef &matrix, const Run &run, ArrayRef<Int> state,
               function_ref<Ints(Ptr entries, Int isInside, ArrayRef<Int>)> body);

  KernelBuilder &b;
  const Target &target;
  TilingAttr tiling;
  /// The mapping fills in the launch shape.
  abi::Kernel &descriptor;
};

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_KERNELS_MAPPING_H
