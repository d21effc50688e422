#include "gemm/GmpProduct.h"

#include "support/Dot.h"
#include "support/HostCost.h"
#include "values/Overlap.h"

#include <atomic>
#include <cstring>
#include <thread>

namespace crt {
namespace {

double estimateTerm(const Problem &problem) {
  double aLimbs = problem.a().limbs(), bLimbs = problem.b().limbs();
  // An entry that several terms share is converted once.
  double converted = aLimbs / problem.n() + bLimbs / problem.m();
  // A factor of one limb takes one pass over the other.
  double share = std::min(aLimbs, bLimbs) == 1 ? 0.6 : 1;
  return share * estimateTermNanoseconds(aLimbs, bLimbs) + kLimbNanoseconds * converted;
}

uint64_t loadTopLimb(const Format &format, const std::byte *address) {
  if (format.limbBytes == kLimbBytes)
    return *reinterpret_cast<const uint64_t *>(address);
  uint64_t limb = 0;
  std::memcpy(&limb, address, format.limbBytes);
  uint64_t sign = uint64_t{format.isSigned()} << (8 * format.limbBytes - 1);
  return (limb ^ sign) - sign;
}

/// The magnitude goes to `limbs`.
crt_integer loadEntry(const Matrix &matrix, int64_t row, int64_t column, uint64_t *limbs) {
  const auto *entry = reinterpret_cast<const std::byte *>(matrix.data + row * matrix.rowStride +
                                                          column * matrix.columnStride);
  int64_t size = matrix.limbs(), stride = matrix.limbStride;
  uint64_t top = loadTopLimb(matrix.format, entry + (size - 1) * stride);
  uint64_t flip = -(top >> (kLimbBits - 1) & matrix.format.isSigned());
#pragma GCC unroll 1
  for (int64_t l = 0; l + 1 < size; ++l)
    limbs[l] = *reinterpret_cast<const uint64_t *>(entry + l * stride) ^ flip;
  limbs[size - 1] = top ^ flip;
  // The carry of a negation hardly ever leaves the lowest limb.
  for (uint64_t *limb = limbs; __builtin_add_overflow(*limb, flip & 1, limb);)
    ++limb;
  while (size > 1 && limbs[size - 1] == 0)
    --size;
  size -= limbs[size - 1] == 0;
  return {limbs, static_cast<int64_t>((size ^ flip) - flip)};
}

/// An operand as signs and magnitudes. It is converted beforehand if it is read several times and
/// fits the cache, and else as it is read.
class Factors {
public:
  struct Row {
    crt_integer operator[](int64_t column) const {
      return entries ? entries[column] : loadEntry(matrix, row, column, spare);
    }

    const crt_integer *entries;
    const Matrix &matrix;
    int64_t row;
    uint64_t *spare;
  };

  Factors(const Matrix &matrix, int64_t reads, const Machine &host) : matrix(matrix) {
    if (reads == 1 || matrix.denseBytes() > host.chunkBytes)
      return;
    limbs.resize(matrix.entries() * matrix.limbs());
    entries.reserve(matrix.entries());
    for (int64_t row = 0; row < matrix.rows; ++row)
      for (int64_t column = 0; column < matrix.columns; ++column)
        entries.push_back(loadEntry(matrix, row, column, &limbs[entries.size() * matrix.limbs()]));
  }

  /// `spare` has room for one entry.
  Row getRow(int64_t row, uint64_t *spare) const {
    return {entries.empty() ? nullptr : &entries[row * matrix.columns], matrix, row, spare};
  }

private:
  const Matrix &matrix;
  Limbs limbs;
  std::vector<crt_integer> entries;
};

/// Fills the interleaved `sums` with a b^T, reduced by any modulus.
void sumTerms(Call &call, const Problem &problem, const Matrix &a, const Matrix &b,
              const Matrix &sums) {
  ThreadPool &threads = call.host.threads;
  double termNanoseconds = estimateTerm(problem);
  double termSeconds = 1e-9 * termNanoseconds / std::min<double>(threads.size(), sums.entries());
  std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> isCancelled = false;
  auto watch = [&](int64_t terms) {
    if (isCancelled)
      fail(CRT_CANCELLED, "the progress function cancelled the call");
    try {
      if (std::this_thread::get_id() == caller)
        call.getProgress().advance(termSeconds * terms);
    } catch (const Error &) {
      isCancelled = true;
      throw;
    }
  };

  Factors left(a, b.rows, call.host.machine), right(b, a.rows, call.host.machine);
  bool isSymmetric = a == b;
  auto locate = [&](int64_t row, int64_t column) {
    return reinterpret_cast<uint64_t *>(sums.data) + (row * b.rows + column) * sums.limbs();
  };
  threads.forRanges(sums.entries(), termNanoseconds * a.columns, [&](int64_t first, int64_t end) {
    Dot dot;
    dot.watch = std::ref(watch);
    Limbs spare(a.limbs() + b.limbs());
    for (int64_t index = first; index < end; ++index) {
      int64_t row = index / b.rows, column = index % b.rows;
      if (isSymmetric && column > row) {
        dot.count(a.columns, 0);
        continue;
      }
      crt_integer sum = dot.sum(left.getRow(row, spare.data()),
                                right.getRow(column, &spare[a.limbs()]), a.columns);
      crtgemm::detail::storeLimbs(dot.finish(sum, {sum.limbs, 0}, problem.epilogue.modulus),
                                  locate(row, column), sums.limbs());
      if (isSymmetric && column < row)
        std::copy_n(locate(row, column), sums.limbs(), locate(column, row));
    }
  });
}

} // namespace

double estimateGmpSeconds(const Problem &problem, const Machine &host) {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  for (const Matrix *matrix : {&problem.a(), &problem.b(), &problem.c})
    if (matrix->isOnGpu || matrix->converter ||
        (matrix != &problem.c && mayOverlap(*matrix, problem.c)))
      return kNever;
  if (problem.c.format.isFloat() || problem.k() == 0 ||
      std::max(problem.a().limbs(), problem.b().limbs()) <= 2)
    return kNever;
  auto entries = static_cast<double>(problem.m() * problem.n());
  double terms =
      (problem.k() == 1 ? 2 : problem.k() + 2) + (problem.epilogue.modulus.empty() ? 0 : 3);
  return host.directWeight * problem.items() *
         toSparseSeconds(entries * terms * estimateTerm(problem), entries, host.busyThreads);
}

void multiplyWithGmp(Call &call, const Problem &problem) {
  call.explain(problem.m(), " x ", problem.k(), " times ", problem.k(), " x ", problem.n(),
               ", summed term by term with GMP on the host");
  if (call.mode == Mode::Query)
    return;
  const Epilogue &epilogue = problem.epilogue;
  Format format =
      Format::ofLimbs(epilogue.modulus.empty() ? countLimbs(countSignedBits(problem.getBoundLog2()))
                                               : std::ssize(epilogue.modulus) + 1);
  int64_t entryBytes =
      format.entryBytes() + kLimbBytes * countDividendLimbs(epilogue, format, problem.c.format);
  int64_t entries =
      std::max(call.host.machine.busyThreads, call.host.machine.chunkBytes / entryBytes);
  int64_t columns = std::min(problem.n(), entries);
  int64_t rows = std::min(problem.m(), entries / columns);
  abi::Address space = call.host.copies.reserve(rows * columns * entryBytes);

  Stream stream = call.act(call.host);
  call.getProgress().expect(estimateGmpSeconds(problem, call.host.machine));
  for (int64_t item = 0; item < problem.items(); ++item)
    stream.forEachBlock({0, problem.m()}, rows, [&](Range someRows) {
      stream.forEachBlock({0, problem.n()}, columns, [&](Range someColumns) {
        Matrix sums = Matrix::interleaved(space, {someRows.size, someColumns.size}, format);
        sumTerms(call, problem, problem.a().someItems({item, 1}).block(someRows, {0, problem.k()}),
                 problem.b().someItems({item, 1}).block(someColumns, {0, problem.k()}), sums);
        applyEpilogue(stream, {sums}, epilogue,
                      problem.c.someItems({item, 1}).block(someRows, someColumns),
                      space + sums.denseBytes());
      });
    });
}

} // namespace crt
