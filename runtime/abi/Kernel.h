// How a kernel describes itself, and how it is called.
#ifndef CRTGEMM_RUNTIME_ABI_KERNEL_H
#define CRTGEMM_RUNTIME_ABI_KERNEL_H

#include "Moduli.h"
#include "Operands.h"
#include "Schemes.h"

namespace crt::abi {

constexpr uint32_t kVersion = 6;

/// One for each op of the dialect that becomes a kernel; the op's description is the kernel's.
enum class Kind : uint32_t {
  Split,
  Matmul,
  Reconstruct,
  ReadResidues,
  SplitWide,
  Combine,
  ReconstructWide,
  Scan,
  CheckWidth,
  Add,
  Remainder,
  Mirror,
  ScanExponents,
  ScanMagnitudes,
  Summarize,
  ChooseScales,
  Quantize,
  Round,
  SumEntries,
  SumSpecials,
  AddResidues,
  ClearPadding,
  Wrap,
  Direct,
  MergeSums,
  RoundSums,
  ReduceWord,
  MarkSpecials,
  Rescale,
  QuantizeAny,
  Accumulate,
  RoundAny,
  SwapRows,
  Eliminate,
};

/// Such a kernel runs on A and on B independently. On a GPU it takes its arguments twice, so that
/// one launch can do both.
constexpr bool comesInPairs(Kind kind) {
  return kind == Kind::Split || kind == Kind::Scan || kind == Kind::CheckWidth ||
         kind == Kind::ScanExponents || kind == Kind::ScanMagnitudes || kind == Kind::Summarize ||
         kind == Kind::ChooseScales;
}

/// Such a kernel's work is INT8 multiply-adds.
constexpr bool isProduct(Kind kind) {
  return kind == Kind::Matmul || kind == Kind::SplitWide || kind == Kind::Combine ||
         kind == Kind::ReconstructWide;
}

/// A kernel for `Any` takes an Encoding among its arguments.
enum class Element : uint32_t { Integer, Double, DoubleDouble, Any };
/// The limbs of a floating-point entry.
constexpr int64_t countParts(Element element) { return element == Element::Double ? 1 : 2; }

enum class ShapeClass : uint32_t { Small, Large, ShortK, Skinny, LongK };
constexpr uint32_t kShapeClassCount = 5;

constexpr ShapeClass classifyShape(int64_t m, int64_t n, int64_t k) {
  if (m <= 512 && n <= 512)
    return k > 8192 ? ShapeClass::LongK : ShapeClass::Small;
  if (m <= 128 || n <= 128)
    return ShapeClass::Skinny;
  return k <= 1024 ? ShapeClass::ShortK : ShapeClass::Large;
}

/// A kernel, and the keys for which the tuning table chose its tiling.
struct Kernel {
  std::array<char, 64> name;
  Kind kind;
  Element element;
  ShapeClass shape;
  /// Split: the low bytes that it reads of each integer. Kernels from planes to planes: the
  /// bytes of each modulus. Reconstruct: those of the modulus that it reduces by, if any. Direct:
  /// the digits of an integer, or the doubles of a sum.
  uint32_t bytes;
  /// The kernel serves up to this many moduli; Reconstruct, exactly this many of the chain.
  uint32_t moduli;
  /// Split and Reconstruct: the scheme that they serve, beside Scheme::Whole.
  Scheme scheme;
  /// Reconstruct: it assumes that no magnitude exceeds this.
  double bound;
  /// Matmul: the longest K whose sums fit the accumulators. A kernel that takes a table: the most
  /// bytes of an entry, or 0 for any number. Of those, the runtime tries the shapes Small, Skinny,
  /// ShortK and Large in turn, and takes the first that is long enough.
  int64_t maxDepth;

  uint32_t argumentBytes;
  uint32_t taskRows, taskColumns;
  /// The rows that a thread takes together. A split over quadrants takes one, and so that many
  /// times fewer in a task.
  uint32_t rowsAtOnce;
  /// The entries of a vector, in the kernels that go over those.
  uint32_t lanes;
  // The launch shape on a GPU. A persistent kernel takes at most one block for each SM.
  uint32_t threads, sharedBytes, cluster, isPersistent;
  /// In place of padding, whose bytes would differ from build to build.
  uint32_t unused = 0;

  /// Of a kernel from planes to planes.
  constexpr bool hasWideModuli() const { return bytes == 2; }
  constexpr int64_t planesPerModulus() const { return bytes == 1 ? 1 : kWidePlanes; }
  /// Of a reconstruct.
  constexpr bool reducesByWord() const { return bytes != 0; }
  /// Of a direct product of integers, and of one in floating point.
  constexpr int64_t directDigits() const { return bytes; }
  constexpr int64_t sumLevels() const { return bytes; }
};

/// A CPU kernel does one task of one item for each call.
using CpuEntry = void (*)(const void *arguments, int64_t task, int64_t item);

/// A GPU kernel takes its arguments and then this, by value. The grid's x counts tasks, which a
/// persistent kernel shares among its clusters; y counts items; and z picks one of a pair.
struct LaunchRange {
  uint32_t firstTask, endTask, firstItem;
};

/// Either may be null on a GPU.
struct Code {
  const void *native; ///< A CpuEntry or a cubin.
  const char *ptx;
};

/// The kernels of one target. The compiler emits this as crt_catalogue_<target>, and two parallel
/// arrays: the Kernels as crt_kernels_<target>, and their Code as crt_code_<target>.
struct Catalogue {
  uint32_t version;
  uint32_t kernelCount;
  PlaneLayout layout;
};

} // namespace crt::abi

#endif // CRTGEMM_RUNTIME_ABI_KERNEL_H
