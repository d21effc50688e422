#include "plan/Cost.h"

#include "plan/Workspace.h"

namespace crt {
namespace {

int64_t countPadded(int64_t total, int64_t block, int64_t tile) {
  return total / block * alignUp(block, tile) + alignUp(total % block, tile);
}

/// One dimension, cut into blocks.
struct Dimension {
  Dimension(int64_t total, int64_t block, int64_t tile)
      : size(total), padded(static_cast<double>(countPadded(total, block, tile))),
        blocks(total == 0 ? 1 : ceilDiv(total, block)) {}

  double size, padded, blocks;
};

class Estimate {
public:
  Estimate(const Problem &problem, const Machine &machine, const Method &method,
           const Blocks &blocks)
      : problem(problem), machine(machine), method(method), layout(machine.catalogue->layout),
        m(problem.m(), blocks.m, getTile(layout.tileRows)),
        n(problem.n(), blocks.n, getTile(layout.tileRows)),
        k(problem.k(), blocks.k, getTile(layout.tileColumns())),
        groups(method.moduli, std::max<int64_t>(blocks.moduli, 1), 1), batch(blocks.batch),
        planes(method.planes()), pairs(method.pairs()) {}

  double total() {
    // A block stays split while the loops inside its own leave it alone.
    bool isKept = k.blocks == 1 && groups.blocks == 1;
    bool isOneBlock = m.blocks == 1 && n.blocks == 1;
    addOperand(problem.a, method.a, m,
               isKept && method.a.digits() == 1 ? (m.blocks == 1 ? 1 : n.blocks) : n.blocks * pairs,
               k.blocks == 1 && m.blocks == 1
                   ? 1
                   : n.blocks * (k.blocks == 1 ? 1 : pairs * groups.blocks));
    if (!problem.isGram || !isOneBlock || pairs > 1)
      addOperand(problem.b, method.b, n, isKept && method.b.digits() == 1 ? 1 : m.blocks * pairs,
                 k.blocks == 1 ? 1 : m.blocks * pairs * groups.blocks);
    addProducts();
    addResult();
    return macs / machine.macsPerSecond + bytes / machine.bytesPerSecond +
           linkBytes / machine.linkBytesPerSecond + launches * machine.launchSeconds;
  }

private:
  int64_t getTile(int64_t size) const { return method.isStrassen ? 2 * layout.tileRows : size; }
  /// What the ends write or read in planes for each entry.
  double getResidueBytes() const { return planes * (method.isStrassen ? 7.0 / 4 : 1); }

  /// A product of the wide ends, with a row of `depth` bytes for each entry.
  void addTableProduct(double entries, int64_t depth, int64_t outputs) {
    double paddedDepth = alignUp(depth, layout.tileColumns());
    macs += entries * paddedDepth * alignUp(outputs, layout.tileRows);
    bytes += entries * (2 * paddedDepth + outputs);
    launches += 2 * entries / batch;
  }

  void addOperand(const Operand &operand, const Cut &cut, const Dimension &rows, double splits,
                  double uploads) {
    int64_t digitBytes = kWordBytes * cut.wordsOf(0);
    double entries = splits * rows.padded * k.padded;
    double reads = cut.isPrepared ? operand.view.entryBytes() + 2 * kLimbBytes * cut.limbs() : 0;
    bytes += entries * (getResidueBytes() + groups.blocks * (digitBytes + reads));
    launches += splits * rows.blocks * k.blocks * groups.blocks;
    if (method.basis == Basis::Wide)
      addTableProduct(entries, digitBytes, method.planes());
    if (machine.stages(operand.view))
      linkBytes += uploads * rows.size * k.size * operand.view.entryBytes();
  }

  void addProducts() {
    double entries = m.padded * n.padded * (problem.isGram ? 0.5 : 1);
    macs += entries * k.padded * method.gemms();
    bytes +=
        pairs * planes *
        (entries * (2 * k.blocks - 1) + k.padded * (m.padded * n.blocks + n.padded * m.blocks));
    launches += pairs * m.blocks * n.blocks * k.blocks * groups.blocks * method.sets();
  }

  void addResult() {
    double entries = m.size * n.size;
    double productBytes = kLimbBytes * method.productLimbs;
    bytes += pairs * entries * (getResidueBytes() + productBytes * (pairs > 1 ? 4 : 1));
    launches += (pairs > 1 ? 2 * pairs : 1) * m.blocks * n.blocks;
    if (method.basis == Basis::Wide) {
      int64_t sums = countWeightedSums(method.moduli);
      addTableProduct(pairs * m.padded * n.padded, method.planes(), kWordBytes * sums);
      bytes += pairs * m.padded * n.padded * 3 * kWordBytes * sums;
    }
    if (!method.isDirect)
      bytes += entries * (kLimbBytes * method.sumLimbs() + problem.c.entryBytes());
    if (machine.stages(problem.c))
      linkBytes += entries * problem.c.entryBytes();
  }

  const Problem &problem;
  const Machine &machine;
  const Method &method;
  const abi::PlaneLayout &layout;
  Dimension m, n, k, groups;
  double batch, planes, pairs;
  double macs = 0, bytes = 0, linkBytes = 0, launches = 0;
};

} // namespace

double estimateSeconds(const Problem &problem, const Machine &machine, const Method &method,
                       const Blocks &blocks) {
  return Estimate(problem, machine, method, blocks).total();
}

} // namespace crt
