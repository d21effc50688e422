#include "gemm/Cost.h"

#include "ops/Parts.h"
#include "ops/Split.h"
#include "ops/WideTables.h"

namespace crt {
namespace {

int64_t countPadded(int64_t total, int64_t block, int64_t tile) {
  return total / block * alignUp(block, tile) + alignUp(total % block, tile);
}

/// One dimension, cut into blocks.
struct Dimension {
  Dimension(int64_t total, int64_t block, int64_t tile = 1)
      : size(total), padded(static_cast<double>(countPadded(total, block, tile))),
        blocks(total == 0 ? 1 : ceilDiv(total, block)) {}

  double size, padded, blocks;
};

class Estimate {
public:
  Estimate(const Problem &problem, const Machine &machine, const Method &method,
           const Blocks &blocks)
      : problem(problem), machine(machine), method(method), layout(machine.layout()),
        terms(abi::getTerms(method.scheme)), items(problem.items(), blocks.items),
        m(problem.m(), blocks.m, getTile(layout.tileRows)),
        n(problem.n(), blocks.n, getTile(layout.tileRows)),
        k(problem.k(), blocks.k, getTile(layout.tileColumns())),
        groups(method.basis.size(), std::max<int64_t>(blocks.moduli, 1)),
        planes(method.basis.planes()), pairs(method.pairs()), points(method.points()) {}

  double total() {
    addOperand(0, m);
    if (!problem.isGram || m.blocks > 1 || pairs > 1)
      addOperand(1, n);
    addProducts();
    return withResult();
  }

  double withResult() {
    addResult();
    return macs / machine.macsPerSecond + tableMacs / machine.tableMacsPerSecond +
           ops / machine.integerOpsPerSecond + bytes / machine.bytesPerSecond +
           linkBytes / machine.linkBytesPerSecond + launches * machine.launchSeconds;
  }

private:
  int64_t getTile(int64_t size) const {
    return terms.side == 1 ? size : terms.side * layout.tileRows;
  }
  /// What the ends write or read in planes for each entry.
  double getResidueBytes() const { return planes * terms.products() / (terms.side * terms.side); }

  /// How often each block of an operand is made, where making one takes `inner` turns of the loops
  /// inside a block of the result. One turn leaves it in place for the next block that wants it.
  double countRepeats(size_t side, double inner) const {
    bool staysInPlace = inner == 1 && (side == 1 || m.blocks == 1);
    double eachPass = staysInPlace ? 1 : (side == 0 ? n.blocks : m.blocks);
    bool isOnePiece = inner == 1 && (side == 0 ? m.blocks : n.blocks) == 1;
    bool isShared = problem.operands[side].matrix.items == 1;
    return eachPass * (isShared && !isOnePiece ? items.blocks : 1);
  }

  /// The ends pad rows to a CPU's tile, and not to a GPU's.
  double getWrittenRows(const Dimension &rows) const {
    return machine.isGpu() && terms.side == 1 ? rows.size : rows.padded;
  }

  /// With `depth` bytes for each entry.
  void addTableProduct(double entries, int64_t depth, int64_t rows) {
    // Each sum is then reduced or carried.
    constexpr double kOpsPerSum = 3;
    // Only tensor cores and tiles pad the depth.
    int64_t step =
        kWordBytes *
        (machine.catalogue->target.isa >= abi::Isa::Amx ? machine.tableLayout().stepWords() : 1);
    tableMacs += entries * rows * alignUp(depth, step);
    ops += entries * rows * kOpsPerSum;
  }

  /// From some sets of planes to one for each point.
  void addCombine(double entries, int64_t sources) {
    if (points == 1)
      return;
    addTableProduct(entries * method.basis.size(), 2 * sources,
                    countResidueRows(0, method.points()));
    bytes += entries * (sources * method.basis.residueBytes() + points * planes);
  }

  void addOperand(size_t side, const Dimension &rows) {
    if (method.keepsPlanes[side])
      return;
    const Matrix &matrix = problem.operands[side].matrix;
    const Cut &cut = method.cuts[side];
    double pieces = k.blocks * groups.blocks * cut.digits();
    double splits = countRepeats(side, pieces) * (pieces == 1 ? 1 : pairs);
    double entries = splits * matrix.items * getWrittenRows(rows) * k.padded;
    int64_t digitBytes = kWordBytes * cut.words();
    double reads = cut.isWrittenOut ? matrix.format.entryBytes() + 2 * kLimbBytes * cut.limbs() : 0;
    bytes += entries * cut.pieces() * (getResidueBytes() + groups.blocks * digitBytes) +
             entries * groups.blocks * reads;
    launches += splits * cut.pieces() * (matrix.items == 1 ? 1 : items.blocks) * rows.blocks *
                k.blocks * groups.blocks;
    if (isWideSplit(method.basis, cut.words()))
      addTableProduct(entries * cut.pieces(), digitBytes,
                      countResidueRows(method.basis.byteCount(), method.basis.wideCount()));
    addCombine(entries, cut.pieces());
    if (machine.stages(matrix))
      linkBytes += countRepeats(side, k.blocks) * (k.blocks == 1 ? 1 : pairs) * matrix.denseBytes();
  }

  void addProducts() {
    double entries = m.padded * n.padded * (problem.isGram ? 0.5 : 1);
    macs += items.size * entries * k.padded * method.gemms();
    bytes += items.size * pairs * points * planes *
             (entries * (2 * k.blocks - 1) +
              k.padded * (getWrittenRows(m) * n.blocks + getWrittenRows(n) * m.blocks));
    double matmuls =
        countResultBlocks() * pairs * points * k.blocks * groups.blocks * terms.products();
    launches += matmuls;
    if (method.inPlanes == abi::Scheme::Whole)
      return;
    PartsWork work = countPartsWork(method.inPlanes);
    bytes += items.size * pairs * points * getResidueBytes() *
             (work.resultBytes * entries * k.blocks +
              work.operandBytes * k.padded * (m.padded * n.blocks + n.padded * m.blocks));
    launches += matmuls * work.launches;
  }

  void addResult() {
    double entries = items.size * m.size * n.size;
    double recoveries = pairs * points;
    double readBytes = method.basis.isWide() ? method.basis.residueBytes() : getResidueBytes();
    bytes += recoveries * entries *
             (readBytes + kLimbBytes * method.recoveredLimbs * (recoveries > 1 ? 4 : 1));
    launches += countResultBlocks() * (recoveries > 1 ? 2 * recoveries : 1);
    if (method.basis.isWide()) {
      double padded = pairs * items.size * getWrittenRows(m) * n.padded;
      addTableProduct(padded * points, method.basis.residueBytes(),
                      countLimbRows(method.recoveredLimbs));
      addCombine(padded, method.points());
    } else {
      tableMacs += recoveries * entries * planes * planes;
    }
    if (!method.isFused)
      bytes += entries * (kLimbBytes * method.sumLimbs() + problem.c.format.entryBytes());
    if (machine.stages(problem.c))
      linkBytes += entries * problem.c.format.entryBytes();
  }

  double countResultBlocks() const { return items.blocks * m.blocks * n.blocks; }

  const Problem &problem;
  const Machine &machine;
  const Method &method;
  const abi::PlaneLayout &layout;
  const abi::SchemeTerms &terms;
  Dimension items, m, n, k, groups;
  double planes, pairs, points;
  double macs = 0, tableMacs = 0, ops = 0, bytes = 0, linkBytes = 0, launches = 0;
};

} // namespace

double estimateSeconds(const Problem &problem, const Machine &machine, const Method &method,
                       const Blocks &blocks) {
  return Estimate(problem, machine, method, blocks).total();
}

double estimateResultSeconds(const Problem &problem, const Machine &machine, const Method &method,
                             const Blocks &blocks) {
  return Estimate(problem, machine, method, blocks).withResult();
}

} // namespace crt
