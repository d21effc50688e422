#include "plan/Ends.h"

#include "plan/Workspace.h"

#include <algorithm>

namespace crt {

using abi::Kind;

abi::Address Ends::getModuli(int64_t first) const {
  bool isWide = plan.method.basis == Basis::Wide;
  abi::Address table = launcher.queue.getTable(
      {isWide ? TableKey::Kind::WideModuli : TableKey::Kind::ByteModuli, {}});
  return plan.method.basis == Basis::Single ? locateByteModulus(table, problem.modulus[0])
                                            : table + first * sizeof(abi::Modulus);
}

abi::Planes Ends::place(abi::Address data, int64_t rows, int64_t columns) const {
  abi::Quadrants shape = getPlaneShape(layout, plan.method, rows, columns);
  return placePlanes(layout, data, shape.rows, shape.columns);
}

void Ends::split(Role role, const View &source, int64_t words, abi::Address scales, Range moduli,
                 const abi::Planes &planes) const {
  if (plan.method.basis == Basis::Wide)
    return splitWide(source, words, moduli, planes);
  int64_t bytes = source.limbBytes < kWordBytes ? source.limbBytes : words * kWordBytes;
  abi::Quadrants shape = getPlaneShape(layout, plan.method, source.rows, source.columns);
  const abi::Kernel &kernel = launcher.find(Kind::Split, source.element(), bytes, moduli.size);
  launcher.launch(kernel,
                  abi::SplitArguments{source, planes, getModuli(moduli.first), moduli.size, scales,
                                      plan.method.isStrassen ? shape : abi::Quadrants{},
                                      role == Role::B},
                  {shape.rows * (plan.method.isStrassen ? kernel.quadsAtOnce : 1), shape.columns,
                   moduli.size * plan.method.sets()});
}

void Ends::splitWide(const View &source, int64_t words, Range moduli,
                     const abi::Planes &planes) const {
  abi::Address table = launcher.queue.getTable(
      {TableKey::Kind::Powers,
       {static_cast<uint64_t>(plan.method.moduli), static_cast<uint64_t>(words)}});
  abi::Planes powers = locatePowers(layout, table, plan.method.moduli, words);
  powers.data += layout.offsetOf(moduli.first, int64_t{0}, powers.tilesPerRow);
  int64_t depth = words * kWordBytes;
  int64_t entries = ceilDiv(source.rows, layout.tileRows) * planes.tilesPerRow * layout.tileBytes();

  launcher.forEachBlock(0, entries, plan.blocks.batch, [&](Range part) {
    abi::Batch batch{part.first, part.size, planes.tilesPerRow};
    abi::Planes bytes =
        placePlanes(layout, workspace + plan.buffers.batchBytes.offset, batch.count, depth);
    launcher.launch(Kind::GatherBytes, abi::GatherBytesArguments{source, batch, words, bytes},
                    {batch.count, depth});
    launcher.launch(Kind::ReduceBytes,
                    abi::MatmulArguments{.lhs = powers,
                                         .rhs = bytes,
                                         .product = {planes.data + batch.first, planes.planeStride},
                                         .rows = moduli.size,
                                         .columns = batch.count,
                                         .depth = depth,
                                         .moduli = table + moduli.first * kWordBytes,
                                         .isSigned = source.isSigned},
                    {moduli.size, batch.count, depth});
  });
}

void Ends::reconstruct(abi::ReconstructArguments arguments, abi::Element element) const {
  const Method &method = plan.method;
  if (method.basis == Basis::Wide)
    return reconstructWide(arguments);
  abi::Quadrants shape =
      getPlaneShape(layout, method, arguments.result.rows, arguments.result.columns);
  arguments.quadrants = method.isStrassen ? shape : abi::Quadrants{};
  launcher.launch(
      method.basis == Basis::Single ? launcher.find(Kind::ReadResidues)
                                    : launcher.find(Kind::Reconstruct, element, 0, method.moduli),
      arguments, {shape.rows * (method.isStrassen ? 4 : 1), shape.columns, method.moduli});
}

void Ends::reconstructWide(const abi::ReconstructArguments &arguments) const {
  int64_t tilesPerRow = arguments.planes.tilesPerRow;
  auto reconstructTiles = [&](int64_t firstTile, int64_t tiles) {
    launcher.forEachBlock(
        firstTile * layout.tileBytes(), (firstTile + tiles) * layout.tileBytes(), plan.blocks.batch,
        [&](Range part) { reconstructBatch(arguments, {part.first, part.size, tilesPerRow}); });
  };
  int64_t tileRows = ceilDiv(arguments.result.rows, layout.tileRows);
  if (arguments.isTriangle == 0)
    return reconstructTiles(0, tileRows * tilesPerRow);
  for (int64_t row = 0; row < tileRows; ++row)
    reconstructTiles(row * tilesPerRow,
                     std::min(tilesPerRow, (row + 1) * layout.tileRows / layout.tileColumns()));
}

void Ends::reconstructBatch(const abi::ReconstructArguments &arguments,
                            const abi::Batch &batch) const {
  int64_t moduli = plan.method.moduli;
  int64_t depth = plan.method.planes();
  abi::Address table =
      launcher.queue.getTable({TableKey::Kind::Weights, {static_cast<uint64_t>(moduli)}});
  abi::Planes residues{arguments.planes.data + batch.first, arguments.planes.planeStride};
  abi::Planes bytes =
      placePlanes(layout, workspace + plan.buffers.batchBytes.offset, batch.count, depth);
  abi::Planes sums = placeSums(workspace + plan.buffers.batchSums.offset, batch.count);
  int64_t weightRows = countWeightRows(layout, moduli);

  launcher.launch(Kind::GatherResidues,
                  abi::GatherResiduesArguments{residues, depth, batch.count, bytes},
                  {batch.count / 4, depth});
  launcher.launch(Kind::WeighResidues,
                  abi::MatmulArguments{.lhs = bytes,
                                       .rhs = locateWeights(layout, table, moduli),
                                       .product = sums,
                                       .rows = batch.count,
                                       .columns = weightRows,
                                       .depth = depth,
                                       .sumCount = countWeightedSums(moduli)},
                  {batch.count, weightRows, depth});
  launcher.launch(
      Kind::Carry,
      abi::CarryArguments{sums, batch, table, countWideProductLimbs(moduli), arguments.result},
      {1, batch.count, moduli});
}

} // namespace crt
