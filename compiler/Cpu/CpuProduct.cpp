// The product in vector registers. Lanes run down the rows of the left operand, which streams from
// L2 as the layout has it. A few rows of the right operand are packed into L1 and broadcast.
//
// `dot4` takes one operand signed, so packing subtracts 128 from each byte, and every sum starts
// from 128 times the sum of its left row.

#include "compiler/Cpu/CpuProduct.h"

namespace mlir::crt {
namespace {

constexpr int64_t kRowVectors = 2;
/// Keeps the packed rows in L1 and a task's left rows in L2.
constexpr int64_t kCachedDepth = 2048;
constexpr int64_t kCacheLineBytes = 64;

class CpuProduct {
public:
  CpuProduct(Mapping &m, const Product &product, const Task &task)
      : b(m.b), product(product), task(task), lanes(m.target.lanes), tile(m.target),
        taskRows(m.tiling.getRows()), passes(product.getPasses()), words(ceilDiv(product.depth, 4)),
        packedBytes(m.descriptor.maxDepth * tile.columns),
        packed(b.allocate(product.rhsBytes * packedBytes, kCacheLineBytes)),
        rowSums(b.allocate(product.lhsBytes * taskRows * kWordBytes, kCacheLineBytes)) {}

  void emit() {
    Int endColumn = select(product.isTriangle, min(task.endColumn, task.endRow), task.endColumn);
    b.when(task.firstColumn < endColumn, [&] {
      b.loop(task.firstRow, task.endRow, b.i64(tile.rows), [&](Int row) { sumRows(row); });
      b.loop(task.firstColumn, endColumn, b.i64(tile.columns), [&](Int column) {
        pack(column);
        Int onDiagonal = max(task.firstRow, column / tile.rows * tile.rows);
        b.loop(select(product.isTriangle, onDiagonal, task.firstRow), task.endRow, b.i64(tile.rows),
               [&](Int row) { multiply(row, column); });
      });
    });
  }

private:
  /// The first quads of `count` rows from `row` on or, past the edge, of the last such rows.
  static Ptr getRows(const PlanesRef &planes, Int plane, Int row, Int end, int64_t count) {
    return planes.quad(min(row, (end - 1) / count * count), row.like(0)) +
           plane * planes.planeStride;
  }

  Ints loadLhs(int64_t byte, Int row, Int word) {
    return llvm::map_to_vector(llvm::seq(kRowVectors), [&](int64_t v) {
      Ptr first = getRows(product.lhs, task.index * product.lhsBytes + byte, row + v * lanes,
                          product.rows, lanes);
      return b.loadConstant(first + word * kCpuLayout.tileBytes(), kWordBits, lanes,
                            lanes * kWordBytes);
    });
  }

  Ptr getRowSums(int64_t byte, Int row) const {
    return rowSums + (byte * taskRows + (row - task.firstRow)) * kWordBytes;
  }

  Ptr getPacked(int64_t byte, Int word, int64_t column) const {
    return packed + word * (tile.columns * kWordBytes) + (byte * packedBytes + column * kWordBytes);
  }

  void sumRows(Int row) {
    for (int64_t byte = 0; byte < product.lhsBytes; ++byte) {
      Ints zeros(kRowVectors, b.i32(0).spread(lanes));
      Ints sums = b.fold(b.i64(0), words, zeros, [&](Int word, ArrayRef<Int> partial) {
        Ints next = loadLhs(byte, row, word);
        for (auto [quads, sum] : llvm::zip_equal(next, partial))
          quads = dot4(quads, b.i32(kEachByte), sum);
        return next;
      });
      for (auto [v, sum] : llvm::enumerate(sums))
        b.store(sum * 128, getRowSums(byte, row + v * lanes));
    }
  }

  void pack(Int column) {
    for (int64_t byte = 0; byte < product.rhsBytes; ++byte)
      b.loop(words, [&](Int word) {
        for (int64_t first = 0; first < tile.columns; first += 4) {
          Ptr rows = getRows(product.rhs, task.index * product.rhsBytes + byte, column + first,
                             product.columns, 4);
          Int quads = b.loadConstant(rows + word * kCpuLayout.tileBytes(), kWordBits, 4);
          b.store(quads ^ 128 * kEachByte, getPacked(byte, word, first));
        }
      });
  }

  /// The sum for row vector v and column c is at v * columns + c.
  Ints addTerm(Product::Term term, Int row, MutableArrayRef<Int> sums) {
    for (int64_t v = 0; v < kRowVectors; ++v) {
      Int start = b.load(getRowSums(term.lhsByte, row + v * lanes), kWordBits, lanes);
      for (Int &sum : sums.slice(v * tile.columns, tile.columns))
        sum = sum + start;
    }
    return b.fold(b.i64(0), words, sums, [&](Int word, ArrayRef<Int> partial) {
      Ints next(partial);
      Ints lhs = loadLhs(term.lhsByte, row, word);
      for (int64_t c = 0; c < tile.columns; ++c) {
        Int rhs = b.load(getPacked(term.rhsByte, word, c), kWordBits);
        for (int64_t v = 0; v < kRowVectors; ++v)
          next[v * tile.columns + c] = dot4(lhs[v], rhs, partial[v * tile.columns + c]);
      }
      return next;
    });
  }

  SmallVector<QuadSums> toQuads(Int row, Int column, ArrayRef<Int> sums) {
    SmallVector<QuadSums> quads;
    for (int64_t i = 0; i < kRowVectors * tile.columns; i += 4) {
      Int firstRow = row + i / tile.columns * lanes;
      Int word = (column + i % tile.columns) / 4;
      quads.push_back({{firstRow, word, firstRow + b.iota(lanes), word},
                       {sums[i], sums[i + 1], sums[i + 2], sums[i + 3]}});
    }
    return quads;
  }

  void multiply(Int row, Int column) {
    Ints sums(kRowVectors * tile.columns, b.i32(0).spread(lanes));
    for (auto [index, pass] : llvm::enumerate(passes)) {
      if (index > 0) {
        SmallVector<QuadSums> quads = toQuads(row, column, sums);
        product.shift(task.index, quads);
        for (auto [i, quad] : llvm::enumerate(quads))
          llvm::copy(quad.sums, sums.begin() + 4 * i);
      }
      for (Product::Term term : pass)
        sums = addTerm(term, row, sums);
    }
    for (const QuadSums &quad : toQuads(row, column, sums))
      b.when((quad.quad.firstRow < task.endRow) & (quad.quad.firstWord * 4 < task.endColumn),
             [&] { product.finish(task.index, quad); });
  }

  KernelBuilder &b;
  const Product &product;
  const Task &task;
  int64_t lanes;
  RegisterTile tile;
  int64_t taskRows;
  SmallVector<SmallVector<Product::Term>> passes;
  Int words;
  int64_t packedBytes;
  Ptr packed, rowSums;
};

} // namespace

// 24 of AVX-512's 32 registers hold sums. With 16 registers and bytes to widen, 8 do.
RegisterTile::RegisterTile(const Target &target)
    : rows(kRowVectors * target.lanes), columns(target.isa == Isa::Avx512Vnni ? 12 : 4) {}

void emitCpuProduct(Mapping &m, const Product &product, const Task &task) {
  m.descriptor.maxDepth = product.canAccumulate ? kCachedDepth : product.getMaxDepth();
  CpuProduct(m, product, task).emit();
}

} // namespace mlir::crt
