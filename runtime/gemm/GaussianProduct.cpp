// Products of Gaussian integers. Modulo a number with a square root of -1, they fall apart into two
// products of residues. Where residues do not pay, the parts take four real products.

#include "gemm/GaussianProduct.h"

#include "gemm/Budget.h"
#include "gemm/DirectPlan.h"
#include "gemm/Products.h"
#include "gemm/Scratch.h"
#include "ops/Entrywise.h"
#include "ops/Reconstruct.h"
#include "ops/Residues.h"
#include "ops/Split.h"
#include "values/Overlap.h"

namespace crt {
namespace {

/// Each is rounded up to the alignment.
constexpr int64_t kMostBuffers = 16;
/// A reconstruct reads planes in fours.
constexpr int64_t kSparePlanes = 4;
/// Where memory is short, this many moduli are split at once. They fill a tile of the table.
constexpr int64_t kFewModuli = 16;

/// Of either part, with the norm of both.
Width measureParts(Call &call, const Operand &operand) {
  const Matrix &matrix = operand.matrix;
  if (operand.measured)
    return *operand.measured;
  std::array parts{matrix.part(0), matrix.part(matrix.format.parts() - 1)};
  auto [real, imaginary] = measure(call.look(call.getOwner(matrix)), parts);
  if (operand.declaredBits != 0 &&
      std::max(real.bits, imaginary.bits) + matrix.format.isSigned() > operand.declaredBits)
    fail(CRT_ENTRY_TOO_WIDE, "an entry is wider than a_bits or b_bits declares");
  return {std::max(real.bits, imaginary.bits),
          {std::max(real.bound.entryLog2, imaginary.bound.entryLog2),
           std::max(real.bound.normLog2, imaginary.bound.normLog2) +
               (matrix.format.isComplex ? 0.5 : 0)}};
}

class GaussianProduct {
public:
  GaussianProduct(Call &call, const Request &request, const std::array<Width, 2> &widths)
      : call(call), request(request), widths(widths), scratch(call, call.device),
        boundLog2(getProductLog2(widths[0].bound, widths[1].bound)),
        basis(Basis::recovering(abi::Chain::ofGaussians(), boundLog2)) {}

  void run() {
    if (suitsResidues())
      for (int64_t moduli : {basis.size(), std::min(kFewModuli, basis.size())})
        if (hasRoom(moduli))
          return multiplyInResidues(moduli);
    multiplyParts();
  }

private:
  Planes describePlanes(Shape shape, Range moduli) const {
    return {call.device.machine.layout(), shape, basis.part(moduli)};
  }
  Planes describeProduct() const { return describePlanes(request.c.shape(), {0, basis.size()}); }
  /// The last moduli take the most planes.
  int64_t countGroupBytes(size_t side, int64_t count) const {
    return describePlanes(request.operands[side].matrix.shape(), {basis.size() - count, count})
        .countBytes();
  }
  Format getSumFormat() const {
    return Format::ofLimbs(countLimbs(countSignedBits(boundLog2))).withComplex(true);
  }
  Format getJoinedFormat(size_t side) const {
    return Format::ofValueBits(widths[side].bits).withComplex(true);
  }

  bool suitsResidues() const {
    const Machine &machine = call.device.machine;
    if (!request.a().format.isComplex || !request.b().format.isComplex || basis.size() == 0 ||
        request.k() == 0 || !request.epilogue.modulus.empty() ||
        std::max(getJoinedFormat(0).limbs, getJoinedFormat(1).limbs) > abi::kMaxDigitLimbs / 2)
      return false;
    Problem real{{{Operand{request.a().part(0)}, Operand{request.b().part(0)}}, request.c.part(0)},
                 widths};
    std::optional<DirectPlan> direct = planDirect(real, machine);
    return !direct || 2 * direct->seconds >= estimateResidues(real, machine, 2 * direct->seconds);
  }

  bool hasRoom(int64_t groupModuli) const {
    int64_t bytes =
        describeProduct().countBytes() + kSparePlanes * describeProduct().planeStride +
        request.c.entries() * (getSumFormat().entryBytes() + request.c.format.entryBytes());
    for (size_t side = 0; side < 2; ++side) {
      const Matrix &matrix = request.operands[side].matrix;
      bytes += countGroupBytes(side, groupModuli) + matrix.denseBytes() +
               matrix.entries() * getJoinedFormat(side).entryBytes();
    }
    return Budget(call).hasRoomFor(bytes + kMostBuffers * kAlignment);
  }

  /// On the device, with signed limbs that run on from one part to the other.
  Matrix join(size_t side) {
    Matrix matrix = scratch.bring(request.operands[side].matrix, Scratch::InQuery::Counted);
    if (matrix.format == getJoinedFormat(side) &&
        matrix.partStride == matrix.limbs() * matrix.limbStride)
      return matrix;
    Matrix joined = scratch.takeLimbs(matrix.shape(), getJoinedFormat(side));
    for (int64_t part = 0; part < 2; ++part)
      copy(call.act(call.device), joined.part(part), matrix.part(part));
    joined.isConjugate = matrix.isConjugate;
    return joined;
  }

  void multiplyInResidues(int64_t groupModuli) {
    const Matrix &c = request.c;
    bool isHermitian = request.a() == request.b().conjugated();
    bool isTriangle = isHermitian || request.a() == request.b();
    Matrix a = join(0);
    std::array operands{a, !isTriangle ? join(1) : isHermitian ? a.conjugated() : a};
    Planes product = describeProduct();
    product.data = scratch.take(product.countBytes() + kSparePlanes * product.planeStride);
    std::array places{scratch.take(countGroupBytes(0, groupModuli)),
                      scratch.take(countGroupBytes(1, groupModuli))};

    double gemms = (isTriangle ? 0.5 : 1) * basis.planes();
    if (call.report) {
      call.report->moduli = basis.size() / 2;
      call.report->int8Gemms += gemms;
      call.explain("Gaussian integers, in two products for each of ", basis.size() / 2, " moduli");
    }
    call.getProgress().expect(1.5 * gemms * c.entries() * request.k() /
                              call.device.machine.macsPerSecond);

    Stream stream = call.act(call.device).tunedFor(request.shapeClass());
    for (int64_t first = 0; first < basis.size(); first += groupModuli) {
      auto splitSide = [&](size_t side) {
        Planes planes = describePlanes(operands[side].shape(),
                                       {first, std::min(groupModuli, basis.size() - first)})
                            .at(places[side]);
        split(stream, std::array{Splitting{{operands[side], widths[side].bits, widths[side].bound},
                                           &planes}});
        return planes;
      };
      Planes lhs = splitSide(0);
      matmul(stream, lhs, splitSide(1), product, {.isTriangle = isTriangle});
    }

    Matrix target = scratch.bring(c, Scratch::InQuery::Counted);
    bool isFused = canFuse(*stream.machine().catalogue, basis, request.epilogue, c.format);
    Matrix sums = isFused ? target : scratch.takeLimbs(c.shape(), getSumFormat());
    reconstruct(stream, product, {}, sums, {.isTriangle = isTriangle});
    for (int64_t part = 0; part < 2; ++part) {
      if (isTriangle)
        mirror(stream, sums.part(part), /*negates=*/isHermitian && part == 1);
      if (!isFused)
        applyEpilogue(stream, {sums.part(part)}, request.epilogue, target.part(part), 0);
    }
    if (target != c && call.mode != Mode::Query)
      transfer(call, c, target);
  }

  /// Two products make each part of C, and the first alone may not fit it.
  bool needsWiderSums() const {
    const Epilogue &epilogue = request.epilogue;
    return request.a().format.isComplex && request.b().format.isComplex &&
           epilogue.modulus.empty() && !epilogue.wraps &&
           (epilogue.readsC() || !request.c.format.isSigned());
  }

  void multiplyParts() {
    Scratch onHost(call, call.host);
    auto getScratch = [&](const Matrix &beside) -> Scratch & {
      return &call.getOwner(beside) == &call.device ? scratch : onHost;
    };
    std::array operands{request.a(), request.b()};
    for (Matrix &matrix : operands)
      if (mayOverlap(matrix, request.c))
        matrix = getScratch(matrix).copy(matrix, Scratch::InQuery::Counted);

    if (needsWiderSums())
      return sumBesideC(operands, getScratch(request.c));
    Budget(call).require([&] { return findLeastBytes(operands, request.c, request.epilogue); });
    addRealProducts(operands, request.c, request.epilogue);
  }

  int64_t findLeastBytes(const std::array<Matrix, 2> &operands, const Matrix &c,
                         const Epilogue &epilogue) const {
    return findLeastForParts(
        {{{Operand{operands[0].part(0)}, Operand{operands[1].part(0)}}, c.part(0), epilogue},
         widths},
        call.device.machine);
  }

  /// In blocks whose sums take at most half of any memory cap.
  void sumBesideC(const std::array<Matrix, 2> &operands, Scratch &besideC) {
    auto getFactors = [&](const ResultBlock &block) {
      return std::array{block.ofOperand(operands[0], 0), block.ofOperand(operands[1], 1)};
    };
    auto describeSums = [&](Shape shape, abi::Address address = 0) {
      Matrix sums = Matrix::interleaved(address, shape, getSumFormat());
      sums.isOnGpu = request.c.isOnGpu;
      return sums;
    };
    auto countBytes = [&](Shape shape) {
      return alignUp(describeSums(shape).denseBytes(), kAlignment);
    };
    auto findNeed = [&](Shape shape) {
      ResultBlock first{{0, shape.items}, {0, shape.rows}, {0, shape.columns}};
      return countBytes(shape) + findLeastBytes(getFactors(first), describeSums(shape), {});
    };
    constexpr Shape kLeast{1, 1};
    Budget budget(call);
    budget.require([&] { return findNeed(kLeast); });
    Shape whole = request.c.shape(), size = whole;
    while (Budget::isCapped(call) && size != kLeast &&
           std::max(2 * countBytes(size), findNeed(size)) > budget.getCapBytes())
      size = halve(size);

    Backend &owner = besideC.getOwner();
    abi::Address space = besideC.take(countBytes(size));
    Stream stream = call.act(owner);
    int64_t left = countBlocks(whole, size);
    stream.forEachResultBlock(whole, size, [&](const ResultBlock &block) {
      Progress::Part share(call.getProgress(), 1.0 / left--);
      Matrix sums = describeSums(block.shape(), space);
      addRealProducts(getFactors(block), sums, {});
      for (int64_t part = 0; part < 2; ++part)
        applyEpilogue(stream, {sums.part(part)}, request.epilogue,
                      block.ofResult(request.c).part(part), 0);
    });
  }

  void addRealProducts(const std::array<Matrix, 2> &operands, const Matrix &c,
                       const Epilogue &epilogue) {
    std::array<bool, 2> isStarted{};
    auto addProduct = [&](int64_t part, const Matrix &a, const Matrix &b, bool negates) {
      Request real{{Operand{.matrix = a, .measured = widths.data()},
                    Operand{.matrix = b, .measured = &widths[1]}},
                   c.part(part),
                   epilogue,
                   /*isGram=*/a == b};
      real.epilogue.update.alpha[0] *= negates ? -1 : 1;
      if (std::exchange(isStarted[part], true))
        real.epilogue.update.beta = {1, 0};
      multiply(call, real);
      // The next product stages its blocks in the same memory.
      if (call.device.machine.stages(a) || call.device.machine.stages(b) ||
          call.device.machine.stages(real.c))
        call.device.wait();
    };
    auto [a, b] = operands;
    int64_t left = a.format.parts() * b.format.parts();
    for (int64_t i = 0; i < a.format.parts(); ++i)
      for (int64_t j = 0; j < b.format.parts(); ++j) {
        Progress::Part share(call.getProgress(), 1.0 / left--);
        addProduct(i ^ j, a.part(i), b.part(j),
                   (i + j == 2) ^ (i == 1 && a.isConjugate) ^ (j == 1 && b.isConjugate));
      }
    if (!isStarted[1])
      addProduct(1, a.block({0, a.rows}, {0, 0}), b.block({0, b.rows}, {0, 0}), false);
  }

  Call &call;
  const Request &request;
  std::array<Width, 2> widths;
  Scratch scratch;
  double boundLog2;
  Basis basis;
};

} // namespace

void multiplyGaussians(Call &call, const Request &request, const PlaceResult &place) {
  std::array<Width, 2> widths{};
  if (request.c.entries() > 0 && request.k() > 0)
    widths = {measureParts(call, request.operands[0]), measureParts(call, request.operands[1])};
  int64_t resultBits = countResultBits(request.epilogue, widths);
  Request placed = placeIntegers(call, request, resultBits, place);
  if (placed.c.entries() > 0)
    GaussianProduct(call, placed, widths).run();
  if (call.report)
    call.report->resultBits = resultBits;
}

} // namespace crt
