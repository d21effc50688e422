#include "product/Arguments.h"

#include "plan/Plan.h"
#include "support/Error.h"

#include <algorithm>

namespace crt {
namespace {

constexpr int64_t kMaxDimension = INT32_MAX;
constexpr int64_t kMaxLimbs = 1 << 19;
/// No matrix is larger or reaches further, so sums of offsets cannot overflow.
constexpr double kMaxBytes = 0x1p56;
constexpr int kMaxWindowBits = 160;

bool isUnit(const double (&scalar)[2]) { return std::abs(scalar[0]) == 1 && scalar[1] == 0; }
bool isZero(const double (&scalar)[2]) { return scalar[0] == 0 && scalar[1] == 0; }

void readIntegerOptions(const crt_options &options, Problem &problem) {
  checkIntegerScalars(options);
  requireArgument((options.a_bits > 0 && options.b_bits > 0) ||
                      (options.a_bits == 0 && options.b_bits == 0),
                  "a_bits is ", options.a_bits, " and b_bits is ", options.b_bits,
                  ", but both must be positive or both 0");
  const crt_integer &modulus = options.modulus;
  if (modulus.size == 0)
    return;
  requireArgument(modulus.size > 0 && modulus.size <= kMaxLimbs && modulus.limbs,
                  "the modulus must be positive, and have from 1 to ", kMaxLimbs, " limbs");
  std::vector<uint64_t> &limbs = problem.modulus;
  limbs.assign(modulus.limbs, modulus.limbs + modulus.size);
  while (!limbs.empty() && limbs.back() == 0)
    limbs.pop_back();
  requireArgument(!limbs.empty() && problem.modulusBits() >= 2, "the modulus must be at least 2");
}

void checkFloatOptions(const crt_options &options, const Problem &problem) {
  requireArgument(options.modulus.size == 0, "a floating-point product takes no modulus");
  requireArgument(isUpTo(options.accuracy, CRT_WINDOW),
                  "the accuracy is none of bounded, rounded and window");
  requireArgument(options.accuracy != CRT_WINDOW ||
                      (options.window_bits >= 1 && options.window_bits <= kMaxWindowBits),
                  "the window has ", options.window_bits, " bits, but must have from 1 to ",
                  kMaxWindowBits);
  requireArgument(problem.c.limbs != 1 || std::max(problem.a.view.limbs, problem.b.view.limbs) == 1,
                  "a double-double operand needs a double-double result");
}

} // namespace

void checkIntegerScalars(const crt_options &options) {
  requireArgument(isUnit(options.alpha), "an integer product takes an alpha of 1 or -1");
  requireArgument(isUnit(options.beta) || isZero(options.beta),
                  "an integer product takes a beta of 0, 1 or -1");
}

View readMatrix(const char *name, const crt_matrix &matrix) {
  constexpr std::array<int64_t, CRT_FLOAT64 + 1> kBytes{8, 4, 2, 1, 8, 4, 2, 1, 8};
  requireArgument(isUpTo(matrix.type, CRT_FLOAT64), name, " has an unknown type");
  requireArgument(isUpTo(matrix.memory, CRT_CUDA), name, " has an unknown kind of memory");
  requireArgument(std::min(matrix.rows, matrix.columns) >= 0 &&
                      std::max(matrix.rows, matrix.columns) <= kMaxDimension,
                  name, " is ", matrix.rows, " x ", matrix.columns,
                  ", but each dimension must be from 0 to ", kMaxDimension);
  int64_t bytes = kBytes[matrix.type];
  bool isFloat = matrix.type == CRT_FLOAT64;
  int64_t maxLimbs = isFloat ? 2 : bytes == kLimbBytes ? kMaxLimbs : 1;
  requireArgument(matrix.limbs >= 1 && matrix.limbs <= maxLimbs, name, " has ", matrix.limbs,
                  " limbs, but its type takes from 1 to ", maxLimbs);

  bool isEmpty = matrix.rows == 0 || matrix.columns == 0;
  requireArgument(1.0 * matrix.rows * matrix.columns * matrix.limbs * bytes <= kMaxBytes, name,
                  " is larger than 2^56 bytes");
  auto toBytes = [&](int64_t stride, int64_t count) -> int64_t {
    if (count <= 1 || isEmpty)
      return 0;
    requireArgument(std::abs(1.0 * stride) * (count - 1) * bytes <= kMaxBytes, name,
                    "'s stride of ", stride, " reaches past any memory");
    return stride * bytes;
  };
  View view{{toAddress(matrix.data), matrix.rows, matrix.columns, matrix.limbs,
             toBytes(matrix.row_stride, matrix.rows), toBytes(matrix.column_stride, matrix.columns),
             toBytes(matrix.limb_stride, matrix.limbs), bytes,
             /*isSigned=*/matrix.type < CRT_UINT64 || isFloat},
            isFloat,
            matrix.memory == CRT_CUDA};
  requireArgument(isEmpty || view.data % bytes == 0, name, "'s data is not aligned to its ", bytes,
                  "-byte type");
  // A stride that is never taken is free: choose it so that the other one counts as the fast one.
  if (view.rows == 1)
    view.rowStride = std::abs(view.columnStride) * view.columns;
  if (view.columns == 1)
    view.columnStride = std::abs(view.rowStride) * view.rows;
  return view;
}

// Each stride must step over all that the shorter ones cover.
bool hasDistinctEntries(const View &view) {
  std::array<std::pair<int64_t, int64_t>, 3> axes{{{std::abs(view.rowStride), view.rows},
                                                   {std::abs(view.columnStride), view.columns},
                                                   {std::abs(view.limbStride), view.limbs}}};
  std::ranges::sort(axes);
  int64_t covered = view.limbBytes;
  for (auto [stride, count] : axes) {
    if (count > 1 && stride < covered)
      return false;
    covered += stride * (count - 1);
  }
  return true;
}

Problem readArguments(const crt_matrix &a, const crt_matrix &b, const crt_matrix *c,
                      const crt_options &options) {
  Problem problem{.a = {readMatrix("A", a)}, .b = {readMatrix("B", b).transposed()}};
  const View &left = problem.a.view;
  const View &right = problem.b.view;
  requireArgument(a.columns == b.rows, "A has ", a.columns, " columns, but B has ", b.rows,
                  " rows");
  if (c) {
    problem.c = readMatrix("C", *c);
    requireArgument(c->rows == a.rows && c->columns == b.columns, "C is ", c->rows, " x ",
                    c->columns, ", but the product is ", a.rows, " x ", b.columns);
    requireArgument(c->data || problem.c.denseBytes() == 0, "C's data is null");
    requireArgument(problem.c.denseBytes() == 0 || hasDistinctEntries(problem.c),
                    "C's strides make its entries overlap");
  } else {
    problem.c = {View::interleaved(0, a.rows, b.columns, 0), left.isFloat, left.isOnGpu};
  }
  requireArgument(left.isFloat == right.isFloat && left.isFloat == problem.c.isFloat,
                  "A, B and C must all hold integers, or all hold floating point");
  requireArgument(toAddress(options.workspace) % kWorkspaceAlignment == 0,
                  "the workspace is not aligned to ", kWorkspaceAlignment, " bytes");
  if (left.isFloat)
    checkFloatOptions(options, problem);
  else
    readIntegerOptions(options, problem);
  int64_t mostResultLimbs = std::max(left.limbs + right.limbs + 1, std::ssize(problem.modulus) + 1);
  requireArgument(c || 1.0 * a.rows * b.columns * mostResultLimbs * kLimbBytes <= kMaxBytes,
                  "the result could be larger than 2^56 bytes");
  requireArgument(a.data || left.denseBytes() == 0 || isZero(options.alpha), "A's data is null");
  requireArgument(b.data || right.denseBytes() == 0 || isZero(options.alpha), "B's data is null");

  problem.isGram = left == right && (left.isFloat || options.a_bits == options.b_bits);
  problem.update = {std::to_array(options.alpha), std::to_array(options.beta),
                    isUnit(options.alpha) && (isUnit(options.beta) || isZero(options.beta))};
  return problem;
}

void makeResultRowMajor(Problem &problem, crt_options &options) {
  if (!problem.c.isColumnMajor())
    return;
  problem.c = problem.c.transposed();
  std::swap(problem.a, problem.b);
  std::swap(options.a_bits, options.b_bits);
}

} // namespace crt
