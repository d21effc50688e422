// The line between what a kernel computes and how a target spreads that over its threads and lanes.
// Each kernel is emitted by one piece of code, against this interface, for every target.
#ifndef CRTGEMM_COMPILER_KERNELS_MAPPING_H
#define CRTGEMM_COMPILER_KERNELS_MAPPING_H

#include "compiler/Builder/Lanes.h"
#include "compiler/Builder/Words.h"
#include "compiler/Kernels/Strip.h"
#include "compiler/Target.h"

namespace mlir::crt {

using EmitError = function_ref<InFlightDiagnostic()>;

/// The accumulators for the four entries of a quad.
struct QuadSums {
  Quad quad;
  FourWords sums;
};

/// The part of one row that a thread reads: a vector of columns, moved on by `step` until `end`. Or
/// else `row` is the vector.
struct Run {
  Int row;
  Int firstColumn, laneOffsets;
  Int step, end;
  /// Of the threads whose parts `combineRuns` joins, this one reports for a real row.
  Int reports;
};

/// `count` sums of INT8 products lhs rhs^T. Each has a pass over K for each of some planes of both
/// operands, and they combine by Horner's rule.
struct Product {
  /// The longest K for which 32 bits hold a pass, and the residue that it starts from.
  static constexpr int64_t kMaxDepth = 1 << 16;

  PlanesRef lhs, rhs, result;
  Int rows, columns, depth, count;
  Int isTriangle;
  int64_t passes;
  bool isSigned;

  /// Multiplies the sums after a pass by what that counts for in the next.
  std::function<void(Int index, int64_t pass, MutableArrayRef<Int> sums)> shift;
  /// Gets whole tiles of the layout that start inside the product.
  std::function<void(Int index, ArrayRef<QuadSums>)> finish;

  /// Where a quad of the result is in its first plane.
  Ptr locateResult(Int index, Int row, Int word) const {
    return result.quad(row, word) + index * passes * result.planeStride;
  }
};

/// How a kernel's work is shaped, which decides the tilings that are legal for it.
enum class Pattern { Quads, Entries, Teams, Runs, Product, Strips };

class Mapping {
public:
  /// From a column and one word of each input, the limbs of an entry. The last one repeats.
  using ComputeEntry = function_ref<Ints(Int column, ArrayRef<Int> inputs)>;

  using Combine = function_ref<Int(Int, Int)>;

  Mapping(KernelBuilder &b, const Target &target, TilingAttr tiling, abi::Kernel &descriptor)
      : b(b), target(target), tiling(tiling), descriptor(descriptor) {}
  virtual ~Mapping() = default;

  virtual LogicalResult verifyTiling(Pattern pattern, EmitError error) = 0;
  /// Starts the kernel's function, and returns the address of its arguments.
  virtual Ptr begin(StringRef name) = 0;

  /// Covers rows x columns with quads, a few at a time. They stay inside the planes' last tiles.
  virtual void forEachQuads(Int rows, Int columns, Int isColumnMajor,
                            function_ref<void(ArrayRef<Quad>)> body) = 0;
  /// The same, one at a time.
  virtual void forEachQuad(Int rows, Int columns, Int isColumnMajor,
                           function_ref<void(const Quad &)> body) {
    forEachQuads(rows, columns, isColumnMajor,
                 [&](ArrayRef<Quad> quads) { llvm::for_each(quads, body); });
  }
  /// The same with one quad for each thread, in tasks of that many fewer rows.
  virtual void forEachLoneQuad(Int rows, Int columns, Int isColumnMajor,
                               function_ref<void(const Quad &)> body) {
    forEachQuad(rows, columns, isColumnMajor, body);
  }
  /// Computes those of a row-major quad's entries that are inside `result`, and stores them.
  /// `inputs` holds words for each of the four.
  virtual void storeEntries(const MatrixRef &result, const Quad &quad,
                            const std::array<Ints, 4> &inputs, ComputeEntry compute) = 0;
  /// Applies `body` to the vectors of `storeEntries`, in whichever way takes the fewest registers.
  virtual Ints computeSparingly(ArrayRef<Int> inputs, int64_t limbs,
                                function_ref<Ints(ArrayRef<Int>)> body) {
    return body(inputs);
  }
  /// Visits each entry on its own, with scalars, so `body` may branch on the data.
  virtual void forEachEntry(Int rows, Int columns,
                            function_ref<void(Int row, Int column)> body) = 0;
  /// The same in vectors of a row's entries. `body` gets the first column, and how many there are.
  void forEachVector(Int rows, Int columns,
                     function_ref<void(Int row, Int column, const Lanes &)> body);
  /// The 64-bit lanes of such a vector. A GPU has one, and so has `generic`, which lacks masked
  /// loads and fused multiply-adds.
  int64_t countLanes() const { return target.lanes > 4 ? target.lanes / 2 : 1; }
  /// Every thread gets a run, which may be empty.
  virtual void forEachRun(const MatrixRef &matrix, function_ref<void(const Run &)> body) = 0;
  /// Joins each of a run's vectors over the lanes and the threads that read the same row, and gives
  /// `body` the outcome for each row. All of a team reach it, and `reports` is as in Run.
  void finishRun(const MatrixRef &matrix, const Run &run, ArrayRef<Int> values, Combine combine,
                 function_ref<void(Int row, Int reports, ArrayRef<Int>)> body);
  virtual void emitProduct(const Product &product) = 0;

  /// Covers rows x columns, of as many matrices as the launch has tasks for.
  virtual void forEachStrip(Int rows, Int columns, Int isColumnMajor,
                            function_ref<void(Strip &)> body) = 0;
  abi::TableLayout getTableLayout() const { return {target.isGpu()}; }

  // A core's own prefetching follows only a few streams. These help it to the quads that come next.

  static constexpr int64_t kQuadsAhead = 3;
  virtual void prefetch(Ptr address) {}
  void prefetchPlane(Ptr quad) { prefetch(quad + kQuadsAhead * kCpuLayout.tileBytes()); }
  virtual void prefetchEntries(const MatrixRef &matrix, const Quad &quad, int64_t limbs) {}

  // A team is the threads that run in step: a warp, or one CPU thread. Its members must call the
  // functions below together, as they do on quads, on runs, and on a row of entries in whole teams.
  virtual int64_t getTeamSize() const { return 1; }
  virtual Int combineTeam(Int value, Combine combine) { return value; }
  /// Shows each member what the others have stored.
  virtual void synchronizeTeam() {}
  /// What one member has.
  virtual Int shareInTeam(Int value, Int member) { return value; }
  /// `sum` plus the product of two limbs that each hold a signed word.
  virtual Int multiplyAddWords(Int lhs, Int rhs, Int sum) { return sum + lhs * rhs; }
  /// Keeps the loads so far, but for constant ones, from being put off until they are needed.
  virtual void issueLoads() {}
  /// Whether `mask` holds in any lane of any member.
  virtual Int anyInTeam(Int mask) { return b.any(mask); }
  /// Raises the maximum at an address that the team shares.
  virtual void raiseMaximum(Ptr address, Int value);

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

protected:
  virtual Int combineRuns(const MatrixRef &matrix, Int value, Combine combine) { return value; }
  virtual Int isTeamLeader() { return b.boolean(true); }
};

} // namespace mlir::crt

#endif // CRTGEMM_COMPILER_KERNELS_MAPPING_H
