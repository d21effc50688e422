#include "plan/Schedule.h"

#include "plan/Ends.h"
#include "plan/Workspace.h"

#include <queue>
#include <tuple>

namespace crt {
namespace {

using abi::Kind;

/// A block of the result.
struct Block {
  Range rows, columns;
  /// On the diagonal of a Gram product.
  bool isSymmetric;
};

/// One operand, with what its buffers hold now, so that nothing is copied or split twice in a row.
struct Side {
  struct Piece {
    Range rows, depth, moduli;
    int64_t digit;

    bool operator==(const Piece &) const = default;
  };

  Role role;
  const Operand &operand;
  const Cut &cut;
  const Buffer &stagedBuffer, &planesBuffer;
  int64_t uploads = 0;
  View uploaded{}, staged{};
  std::optional<Piece> split;
};

class Scheduler {
public:
  Scheduler(const Problem &problem, const Machine &machine, const Plan &plan,
            abi::Address workspace, abi::Address status, Queue &queue)
      : problem(problem), machine(machine), method(plan.method), blocks(plan.blocks),
        buffers(plan.buffers), layout(machine.catalogue->layout), workspace(workspace),
        status(status), launcher(queue, *machine.catalogue, problem.shape()),
        ends(launcher, problem, plan, workspace),
        a{Role::A, problem.a, method.a, buffers.stagedA, buffers.lhs},
        b{Role::B, problem.b, method.b, buffers.stagedB, buffers.rhs} {}

  void run() {
    launcher.forEachBlock(0, problem.n(), blocks.n, [&](Range columns) {
      launcher.forEachBlock(problem.isGram ? columns.first : 0, problem.m(), blocks.m,
                            [&](Range rows) {
                              Block block{rows, columns, problem.isGram && rows == columns};
                              if (method.isDirect)
                                computeDirectly(block);
                              else
                                computeThroughLimbs(block);
                            });
    });
  }

private:
  abi::Address locate(const Buffer &buffer, int64_t use = 0) const {
    return workspace + buffer.offset + use % buffer.slots * buffer.slotBytes;
  }
  static abi::Address getScales(const Operand &operand, Range rows) {
    return operand.scales + rows.first * sizeof(abi::Scale);
  }
  View getLimbs(const Buffer &buffer, const Block &block, int64_t limbs) const {
    return View::planar(locate(buffer), block.rows.size, block.columns.size, limbs);
  }
  abi::Planes getProduct(const Block &block) const {
    return ends.place(locate(buffers.product), block.rows.size, block.columns.size);
  }

  //===-- From operands to the planes of a product ------------------------------------------===//

  /// A block of an operand, in the memory that kernels read.
  View fetch(Side &side, Range rows, Range depth) {
    View view = side.operand.view.block(rows, depth);
    if (!machine.stages(view))
      return view;
    if (problem.isGram && view == a.uploaded)
      return a.staged;
    if (view != side.uploaded) {
      side.uploaded = view;
      side.staged = view.packedAt(locate(side.stagedBuffer, side.uploads++), view.isColumnMajor());
      launcher.queue.upload(side.role, view, side.staged);
    }
    return side.staged;
  }

  /// The integers that stand for a block's entries.
  View prepare(const Side &side, const View &entries, abi::Address scales) {
    View limbs = View::interleaved(locate(buffers.prepared), entries.rows, entries.columns,
                                   countPreparedLimbs(side.operand, side.cut));
    if (entries.isFloat) {
      launcher.launch(launcher.find(Kind::Quantize, entries.element()),
                      abi::QuantizeArguments{entries, limbs, scales},
                      {limbs.rows, limbs.columns, limbs.limbs});
    } else {
      launcher.add(limbs, entries);
      launcher.reduce(limbs, problem.modulus);
    }
    return limbs.narrowed(side.cut.bits);
  }

  abi::Planes split(Side &side, const Side::Piece &piece) {
    abi::Planes planes = ends.place(locate(side.planesBuffer), piece.rows.size, piece.depth.size);
    if (side.split == piece)
      return planes;
    side.split = piece;
    abi::Address scales = getScales(side.operand, piece.rows);
    View source = fetch(side, piece.rows, piece.depth);
    if (side.cut.isPrepared)
      source = prepare(side, source, scales);
    if (!source.isFloat)
      source = source.digit(side.cut.limbsOf(piece.digit));
    ends.split(side.role, source, side.cut.wordsOf(piece.digit), scales, piece.moduli, planes);
    return planes;
  }

  void multiplyPlanes(const Block &block, const abi::Planes &lhs, const abi::Planes &rhs,
                      Range depth, Range moduli) {
    bool isWide = method.basis == Basis::Wide;
    const abi::Kernel &kernel =
        launcher.find(Kind::Matmul, {}, method.planesPerModulus(), isWide ? 0 : moduli.size);
    abi::Quadrants shape = getPlaneShape(layout, method, block.rows.size, block.columns.size);
    int64_t planeDepth = getPlaneShape(layout, method, block.rows.size, depth.size).columns;
    auto from = [&](abi::Planes planes, int64_t plane, int64_t column) {
      planes.data += plane * planes.planeStride + column * layout.tileRows;
      return planes;
    };
    for (int64_t set = 0; set < method.sets(); ++set)
      launcher.forEachBlock(0, planeDepth, kernel.maxDepth, [&](Range part) {
        launcher.launch(kernel,
                        abi::MatmulArguments{
                            from(lhs, set * moduli.size, part.first),
                            from(rhs, abi::kStrassenPartners[set] * moduli.size, part.first),
                            from(getProduct(block),
                                 set * method.moduli + moduli.first * method.planesPerModulus(), 0),
                            shape.rows, shape.columns, part.size, ends.getModuli(moduli.first),
                            moduli.size,
                            /*accumulates=*/depth.first + part.first > 0, block.isSymmetric},
                        {shape.rows, shape.columns, part.size, moduli.size});
      });
  }

  /// K is summed in residues, so its blocks change nothing in the result.
  abi::Planes multiplyDigits(const Block &block, int64_t aDigit, int64_t bDigit) {
    launcher.forEachBlock(0, problem.k(), blocks.k, [&](Range depth) {
      launcher.forEachBlock(0, method.moduli, blocks.moduli, [&](Range moduli) {
        abi::Planes lhs = split(a, {block.rows, depth, moduli, aDigit});
        abi::Planes rhs = block.isSymmetric && aDigit == bDigit
                              ? lhs
                              : split(b, {block.columns, depth, moduli, bDigit});
        multiplyPlanes(block, lhs, rhs, depth, moduli);
      });
    });
    return getProduct(block);
  }

  //===-- From those planes to the result ---------------------------------------------------===//

  void mirror(const View &matrix) {
    launcher.launch(Kind::Mirror, abi::MirrorArguments{matrix},
                    {matrix.rows, matrix.columns * matrix.limbs});
  }

  /// Has `write` fill the block's place in C and, for a Gram product, the place across the
  /// diagonal.
  template <typename Write>
  void deliver(const Block &block, Write write) {
    auto deliverTo = [&](const View &target) {
      if (!machine.stages(target))
        return write(target);
      View staged = target.packedAt(locate(buffers.stagedC, deliveries++), /*inColumns=*/false);
      if (problem.readsC())
        launcher.queue.upload(Role::C, target, staged);
      write(staged);
      launcher.queue.download(staged, target);
    };
    deliverTo(problem.c.block(block.rows, block.columns));
    if (problem.isGram && !block.isSymmetric)
      deliverTo(problem.c.block(block.columns, block.rows).transposed());
  }

  void sumSpecials(const Block &block, const View &target, bool negates) {
    launcher.forEachBlock(0, problem.k(), blocks.k, [&](Range depth) {
      View lhs = fetch(a, block.rows, depth);
      View rhs = fetch(b, block.columns, depth);
      launcher.launch(Kind::SumSpecials,
                      abi::DirectSumArguments{.lhs = lhs,
                                              .rhs = rhs,
                                              .result = target,
                                              .negates = negates,
                                              .rowScales = getScales(problem.a, block.rows),
                                              .columnScales = getScales(problem.b, block.columns),
                                              .accumulates = depth.first > 0},
                      {target.rows, target.columns, 16});
    });
  }

  void computeDirectly(const Block &block) {
    abi::Planes product = multiplyDigits(block, 0, 0);
    deliver(block, [&](const View &target) {
      ends.reconstruct({product, target, block.isSymmetric, getScales(problem.a, block.rows),
                        getScales(problem.b, block.columns), problem.negates(), problem.undecided,
                        problem.undecidedCapacity, block.rows.first, block.columns.first},
                       target.element());
      if (block.isSymmetric)
        mirror(target);
      if (problem.mayHaveSpecials)
        sumSpecials(block, target, problem.negates());
    });
  }

  /// Adds up the products of all pairs of digits, lowest first, so that each touches only the few
  /// limbs at the top of the sum so far.
  void sumDigitProducts(const Block &block, View sum) {
    auto listDigits = [&](const Cut &cut) {
      std::vector<int64_t> digits;
      launcher.forEachBlock(0, cut.digits(), 1,
                            [&](Range digit) { digits.push_back(digit.first); });
      return digits;
    };
    std::vector<int64_t> bDigits = listDigits(method.b);
    // For each digit of A, its next pair: the shift, that digit, and a position among B's.
    using Cursor = std::tuple<int64_t, int64_t, size_t>;
    std::priority_queue<Cursor, std::vector<Cursor>, std::greater<>> cursors;
    auto push = [&](int64_t aDigit, size_t position) {
      if (position < bDigits.size())
        cursors.emplace(aDigit * method.a.digitLimbs + bDigits[position] * method.b.digitLimbs,
                        aDigit, position);
    };
    for (int64_t aDigit : listDigits(method.a))
      push(aDigit, 0);

    View product = getLimbs(buffers.spare, block, method.productLimbs);
    sum.limbs = 0;
    while (!cursors.empty()) {
      auto [shift, aDigit, position] = cursors.top();
      cursors.pop();
      push(aDigit, position + 1);
      ends.reconstruct(
          {multiplyDigits(block, aDigit, bDigits[position]), product, block.isSymmetric},
          abi::Element::Integer);
      View before = sum.digit({shift, sum.limbs - shift});
      sum.limbs = shift + product.limbs + 1;
      launcher.add(sum.digit({shift, product.limbs + 1}), product, false, before);
    }
  }

  void finishIntegers(const Block &block, const View &sum, const View &target) {
    View addend = problem.readsC() ? target : View{};
    bool subtracts = problem.update.beta[0] < 0;
    int64_t reducedLimbs = countReducedLimbs(problem, method);
    if (reducedLimbs == 0)
      return launcher.add(target, sum, problem.negates(), addend, subtracts, status);
    View reduced = getLimbs(buffers.spare, block, reducedLimbs);
    launcher.add(reduced, sum, problem.negates(), addend, subtracts);
    launcher.reduce(reduced, problem.modulus);
    launcher.add(target, reduced);
  }

  void computeThroughLimbs(const Block &block) {
    View sum = getLimbs(buffers.sum, block, method.sumLimbs());
    if (method.pairs() == 1)
      ends.reconstruct({multiplyDigits(block, 0, 0), sum, block.isSymmetric},
                       abi::Element::Integer);
    else if (method.pairs() > 1)
      sumDigitProducts(block, sum);
    if (block.isSymmetric)
      mirror(sum);
    if (!problem.c.isFloat)
      return deliver(block, [&](const View &target) { finishIntegers(block, sum, target); });

    View specials = getLimbs(buffers.spare, block, 1);
    if (problem.mayHaveSpecials)
      sumSpecials(block, specials, /*negates=*/false);
    deliver(block, [&](const View &target) {
      launcher.launch(Kind::Round,
                      abi::RoundArguments{sum, specials, getScales(problem.a, block.rows),
                                          getScales(problem.b, block.columns), problem.update,
                                          target},
                      {target.rows, target.columns, 64 + 8 * sum.limbs});
    });
  }

  const Problem &problem;
  const Machine &machine;
  const Method &method;
  const Blocks &blocks;
  const Buffers &buffers;
  const abi::PlaneLayout &layout;
  abi::Address workspace, status;
  Launcher launcher;
  Ends ends;
  Side a, b;
  int64_t deliveries = 0;
};

} // namespace

void schedule(const Problem &problem, const Machine &machine, const Plan &plan,
              abi::Address workspace, abi::Address status, Queue &queue) {
  Scheduler(problem, machine, plan, workspace, status, queue).run();
}

} // namespace crt
