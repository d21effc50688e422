#include "plan/Workspace.h"

#include "plan/Tables.h"

#include <algorithm>

namespace crt {
namespace {

/// Sizes stop growing here, far above any memory, so that their sums cannot overflow.
constexpr int64_t kTooLarge = int64_t{1} << 58;

int64_t multiplySizes(std::initializer_list<int64_t> factors) {
  int64_t product = 1;
  for (int64_t factor : factors)
    if (__builtin_mul_overflow(product, factor, &product) || product > kTooLarge)
      product = kTooLarge;
  return product;
}

/// The bytes that stand for one entry in a product against a table.
int64_t countGatheredBytes(const abi::PlaneLayout &layout, const Method &method) {
  int64_t ofEntry = kWordBytes * std::max(method.a.wordsOf(0), method.b.wordsOf(0));
  return alignUp(std::max(ofEntry, method.planes()), layout.tileColumns());
}

} // namespace

abi::Planes placePlanes(const abi::PlaneLayout &layout, abi::Address data, int64_t rows,
                        int64_t columns) {
  int64_t tilesPerRow = ceilDiv(columns, layout.tileColumns());
  int64_t bytes = ceilDiv(rows, layout.tileRows) * tilesPerRow * layout.tileBytes();
  // The ends touch every plane at one offset, so a stride with many factors of two would put all
  // those accesses in one set of a cache.
  return {data, bytes | layout.strideUnit(), tilesPerRow};
}

abi::Quadrants getPlaneShape(const abi::PlaneLayout &layout, const Method &method, int64_t rows,
                             int64_t columns) {
  if (!method.isStrassen)
    return {rows, columns};
  // A product's columns are its right operand's rows, so both round alike.
  return {alignUp(ceilDiv(rows, 2), layout.tileRows),
          alignUp(ceilDiv(columns, 2), layout.tileRows)};
}

abi::Planes placeSums(abi::Address data, int64_t entries) {
  constexpr int64_t kOffsetBytes = 128; // As for planes.
  return {data, entries * kLimbBytes + kOffsetBytes};
}

int64_t countPreparedLimbs(const Operand &operand, const Cut &cut) {
  return operand.view.isFloat ? cut.limbs() : countLimbs(operand.bits + 1);
}

int64_t countReducedLimbs(const Problem &problem, const Method &method) {
  bool isReducedAlready = method.basis == Basis::Single && problem.isPlain() && !problem.negates();
  if (problem.modulus.empty() || isReducedAlready)
    return 0;
  return std::max({method.sumLimbs(), problem.readsC() ? problem.c.limbs : 0,
                   std::ssize(problem.modulus)}) +
         1;
}

int64_t countWeightedSums(int64_t moduli) { return 1 + 2 * countWideProductLimbs(moduli); }

int64_t countBatchEntryBytes(const abi::PlaneLayout &layout, const Method &method) {
  return countGatheredBytes(layout, method) + kLimbBytes * countWeightedSums(method.moduli);
}

Buffers layOutWorkspace(const Problem &problem, const Machine &machine, const Method &method,
                        const Blocks &blocks) {
  const abi::PlaneLayout &layout = machine.catalogue->layout;
  Buffers buffers;
  auto place = [&](Buffer &buffer, std::initializer_list<int64_t> factors,
                   bool alternates = false) {
    buffer = {buffers.totalBytes, alignUp(multiplySizes(factors), kWorkspaceAlignment),
              alternates ? 2 : 1};
    buffers.totalBytes += buffer.slots * buffer.slotBytes;
  };
  auto planeBytes = [&](int64_t rows, int64_t columns) {
    abi::Quadrants shape = getPlaneShape(layout, method, rows, columns);
    return placePlanes(layout, 0, shape.rows, shape.columns).planeStride;
  };
  int64_t m = std::min(blocks.m, problem.m());
  int64_t n = std::min(blocks.n, problem.n());
  int64_t k = std::min(blocks.k, problem.k());
  bool cutsM = m < problem.m();
  bool cutsN = n < problem.n();
  bool cutsK = k < problem.k();
  bool sharesPlanes = problem.isGram && !cutsM && method.pairs() == 1;

  if (machine.stages(problem.a.view))
    place(buffers.stagedA, {m, k, problem.a.view.entryBytes()}, cutsM || cutsK);
  if (machine.stages(problem.b.view) && (!problem.isGram || cutsM))
    place(buffers.stagedB, {n, k, problem.b.view.entryBytes()}, cutsN || cutsK);
  if (machine.stages(problem.c))
    place(buffers.stagedC, {m, n, problem.c.entryBytes()}, cutsM || cutsN);

  int64_t preparedLimbs =
      std::max(method.a.isPrepared ? m * countPreparedLimbs(problem.a, method.a) : 0,
               method.b.isPrepared ? n * countPreparedLimbs(problem.b, method.b) : 0);
  int64_t groupPlanes = blocks.moduli * method.planesPerModulus() * method.sets();
  place(buffers.prepared, {preparedLimbs, k, kLimbBytes});
  place(buffers.lhs, {groupPlanes, planeBytes(m, k)});
  place(buffers.rhs, {sharesPlanes ? 0 : groupPlanes, planeBytes(n, k)});
  place(buffers.product, {method.planes(), method.sets(), planeBytes(m, n)});
  if (method.basis == Basis::Wide) {
    place(buffers.batchBytes, {planeBytes(blocks.batch, countGatheredBytes(layout, method))});
    place(buffers.batchSums,
          {placeSums(0, blocks.batch).planeStride, countWeightedSums(method.moduli)});
  }
  if (!method.isDirect) {
    // The spare holds in turn: a pair's product, then the result to reduce or the sums of specials.
    int64_t spareLimbs =
        std::max({method.pairs() > 1 ? method.productLimbs : 0, countReducedLimbs(problem, method),
                  int64_t{problem.mayHaveSpecials}});
    place(buffers.sum, {m, n, method.sumLimbs(), kLimbBytes});
    place(buffers.spare, {m, n, spareLimbs, kLimbBytes});
  }
  return buffers;
}

} // namespace crt
