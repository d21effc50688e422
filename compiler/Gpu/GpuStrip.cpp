// A block stages 128 entries in shared memory, and multiplies them by the table a round at a time.
#include "compiler/Gpu/GpuStrip.h"

#include "compiler/Gpu/TableRing.h"

namespace mlir::crt {
namespace {

constexpr int64_t kEntries = kGpuLayout.tileColumns();
constexpr int64_t kChunkWords = kChunkBytes / kWordBytes;
constexpr int64_t kStepBytes = kEntries * kMmaDepth;
/// Of each thread, in a round.
constexpr int64_t kSums = abi::TableLayout::kSlabRows * kEntries / kWarpgroupThreads;
/// The threads that share a row of a product.
constexpr int64_t kGroupThreads = 4;
/// Of staging, whose loads a thread has in flight together.
constexpr int64_t kMostTurns = 5;

/// Only a block that has a multiprocessor to itself has the registers to stage while it holds sums.
bool takesAnyDepth(TilingAttr tiling) { return tiling.getResident() <= 1; }

int64_t countStretchSteps(TilingAttr tiling) {
  return tiling.getStages() -
         (takesAnyDepth(tiling) ? tiling.getStages() % TableRing::kPartSteps : 0);
}

int64_t countSharedBytes(TilingAttr tiling) {
  return tiling.getStages() * kStepBytes + TableRing::countBytes(tiling);
}

/// From an entry of the strip to its row in shared memory.
using Order = Int (*)(Int entry);
/// A thread has two adjacent columns of a product in every eight. This makes those four adjacent
/// entries in every sixteen.
Int orderAsColumns(Int entry) { return (entry & ~14) | (entry >> 1 & 6) | (entry << 2 & 8); }
/// Eight rows stay eight adjacent entries, and staging meets fewer banks twice. It is its own
/// inverse.
Int orderAsRows(Int entry) { return entry ^ (entry >> 2 & 2); }

class GpuStrip : public Strip {
public:
  GpuStrip(Mapping &m, Int index, Int row, Int firstColumn)
      : Strip(m.b, index, row, firstColumn), m(m), staged{getSharedMemory(b), kEntries},
        warpgroups(m.tiling.getThreads() / kWarpgroupThreads),
        stretchWords(countStretchSteps(m.tiling) * kStepWords) {
    Int inBlock = readRegister<NVVM::ThreadIdXOp>(b);
    warpgroup = warpgroups == 1 ? b.i32(0) : readWarpgroup(b);
    thread = inBlock % kWarpgroupThreads;
    warp = thread / kWarpThreads;
    lane = thread % kWarpThreads;
    group = lane / kGroupThreads;
    inGroup = lane % kGroupThreads;
    m.descriptor.maxDepth = takesAnyDepth(m.tiling) ? 0 : stretchWords * kWordBytes;
    m.descriptor.sharedBytes = countSharedBytes(m.tiling);
  }

  /// Four threads take a sector of an entry, and a warpgroup a step.
  void stageLimbs(Int first, Int end, LoadLimbs load) override {
    // Half a warp then fills adjacent rows.
    Int entry = thread / 4, own = (entry & ~6) | (entry << 1 & 4) | (entry >> 1 & 2);
    forEachTurn(end - first, kStepWords, [&](ArrayRef<Int> steps) {
      SmallVector<LimbPlace> places;
      SmallVector<Ptr> targets;
      for (Int step : steps)
        for (int64_t offset = 0; offset < kEntries; offset += kWarpThreads) {
          places.push_back({firstRow, asIndex(firstColumn + (own + offset).zext(64)),
                            asIndex(first / 2 + (step * 4 + inGroup).zext(64))});
          targets.push_back(locateStaged(step, order(own), inGroup * 2) + offset * kChunkBytes);
        }
      for (auto [limb, target] : llvm::zip_equal(load(places), targets))
        b.store(limb, target);
    });
  }

  /// A thread takes four quads, and a warpgroup two steps.
  void stageQuads(Int first, Int end, LoadQuads load) override {
    Int half = warp % 2;
    forEachTurn(end - first, 2 * kStepWords, [&](ArrayRef<Int> pairs) {
      Ints steps = llvm::map_to_vector(pairs, [&](Int pair) { return pair * 2 + warp / 2; });
      Ints words = llvm::map_to_vector(steps, [&](Int step) {
        return min(first.zext(32) + step * kStepWords + group, end.zext(32) - 1).zext(64);
      });
      for (auto [step, entries] : llvm::zip_equal(steps, load(getQuads(half), words)))
        b.when(step < m.tiling.getStages(), [&] {
          for (int64_t i = 0; i < 16; ++i)
            b.store(entries[i / 4].lane(i % 4),
                    locateStaged(step, order(getFirstQuad(half) + i % 4), group) +
                        i / 4 * kWarpThreads * kChunkBytes);
        });
    });
  }

  /// The entries are the product's columns, so that a thread has eight whole quads of two rows.
  void sumRows(const TableRef &table, Stage stage, TakeRows take) override {
    order = orderAsColumns;
    TableRing ring = start(table, table.rows, stage);
    auto loadHeads = [&](Int round) {
      Int row = (ring.getSlab(round) * kSlabTiles + warp) * abi::TableLayout::kTileRows + group;
      Ints heads = table.loadHead(b, row);
      heads.append(table.loadHead(b, row + 8));
      return heads;
    };
    b.fold(b.i32(0), ring.countRounds(), loadHeads(b.i32(0)), [&](Int round, ArrayRef<Int> heads) {
      Int tile = (round * warpgroups + warpgroup) * kSlabTiles + warp;
      Ints sums = multiply(table, ring, stage, round, kEntries, [&](auto part, auto entries) {
        return std::pair{part.from(warpgroup * kWarpgroupRows, b.i32(0)), entries};
      });
      Ints nextHeads = loadHeads(round + 1);
      b.when(tile < (table.rows / abi::TableLayout::kTileRows).zext(32), [&] {
        for (int64_t half = 0; half < 2; ++half) {
          std::array<RowSums, 2> rows{{{Ints(heads.take_front(4))}, {Ints(heads.take_back(4))}}};
          for (auto [i, own] : llvm::enumerate(rows))
            for (auto [byte, word] : llvm::enumerate(own.sums)) {
              int64_t at = 16 * byte + 8 * half + 2 * i;
              word = gatherLanes({sums[at], sums[at + 1], sums[at + 4], sums[at + 5]});
            }
          take(tile.zext(64), group.zext(64), getQuads(b.i32(half)), rows[0], rows[1]);
        }
      });
      return nextHeads;
    });
  }

  /// The entries are the product's rows, so that a group's threads have four limbs of one in turn.
  void sumLimbs(const TableRef &table, Stage stage, const MatrixRef &result, Carry carry) override {
    order = orderAsRows;
    int64_t runs = warpgroups * kSlabLimbs / kGroupThreads;
    int64_t count = kSums / runs / kLimbBytes;
    Int limbs = countLimbs(table, result).zext(32), firstSlot = warpgroup * kWarpgroupRows;
    Int columns = gatherLanes(llvm::map_to_vector(llvm::seq(count), [&](int64_t i) {
      Int slot = firstSlot + warp * 16 + group + (i / 2 * kWarpgroupRows + i % 2 * 8);
      return firstColumn.zext(32) + order(slot);
    }));
    TableRing ring = start(table, limbs * kLimbBytes, stage);
    // The quotient, and the carry into a group's first thread.
    Ints zeros(2, b.i32(0).spread(count));
    b.fold(b.i32(0), ring.countRounds(), zeros, [&](Int round, ArrayRef<Int> before) {
      auto getFirstLimb = [&](int64_t run) { return (round * runs + run) * kGroupThreads; };
      auto heads = llvm::map_to_vector<4>(llvm::seq(runs), [&](int64_t run) {
        return table.loadHead(b, getFirstLimb(run) + inGroup);
      });
      Ints sums = multiply(table, ring, stage, round, TableRing::countRows(m.tiling),
                           [&](auto part, auto entries) {
                             return std::pair{entries.from(firstSlot, b.i32(0)), part};
                           });
      auto join = [&](int64_t run) {
        return std::array{joinRun(sums, runs, run, 0), joinRun(sums, runs, run, kWordBytes)};
      };
      std::array firstWords = join(0);
      Int quotient = b.choose(
          round == 0, [&] { return Ints{findQuotient(heads[0], firstWords, carry)}; },
          [&] { return Ints{before[0]}; })[0];
      Int pending = before[1];
      for (int64_t run = 0; run < runs; ++run) {
        auto finishRun = [&] {
          Int limb = getFirstLimb(run) + inGroup, carries = pending.sext(kLimbBits);
          Int values = carry(heads[run], join(run), quotient.sext(kLimbBits), carries);
          Int leaving = passCarries(values, select(limb == 0, 0, carries.zext(kWordBits)));
          storeLimb(result, columns, limb, limbs, values);
          return Ints{leaving};
        };
        pending = b.choose(getFirstLimb(run) < limbs, finishRun, [&] { return Ints{pending}; })[0];
      }
      return Ints{quotient, pending};
    });
  }

private:
  using Operands = std::pair<SharedRows, SharedRows>;

  Ptr locateStaged(Int step, Int slot, Int word) const {
    return staged.locate(slot, step * kStepChunks + word / kChunkWords) +
           word % kChunkWords * kWordBytes;
  }

  /// The thread's four adjacent quads in one half of the row.
  Int getFirstQuad(Int half) const { return half * 16 + inGroup * 4; }
  Quad getQuads(Int half) const {
    Int word = asIndex(firstColumn / 4 + getFirstQuad(half).zext(64));
    return {firstRow, word, firstRow, word + b.iota(4)};
  }

  /// Shares the turns that cover some words among the warpgroups. Each takes several at once.
  void forEachTurn(Int words, int64_t turnWords, function_ref<void(ArrayRef<Int>)> body) {
    int64_t most =
        std::min(kMostTurns, llvm::divideCeilSigned(stretchWords, turnWords * warpgroups));
    Int turns = ceilDiv(words, turnWords).zext(32);
    b.loop(warpgroup, turns, b.i32(most * warpgroups), [&](Int first) {
      Int count = min(ceilDiv(turns - first, warpgroups), most);
      Ints some;
      while (std::ssize(some) < most) {
        some.push_back(first + std::ssize(some) * warpgroups);
        b.when(count == std::ssize(some), [&] { body(some); });
      }
    });
  }

  TableRing start(const TableRef &table, Int rows, Stage stage) {
    TableRing ring(m, table, rows, stretchWords, staged.first + m.tiling.getStages() * kStepBytes);
    if (!takesAnyDepth(m.tiling))
      stage(b.i64(0), table.words);
    return ring;
  }

  /// One round. `arrange` pairs a part of the table with the entries' same words.
  Ints multiply(const TableRef &table, TableRing &ring, Stage stage, Int round, int64_t columns,
                function_ref<Operands(SharedRows part, SharedRows entries)> arrange) {
    auto multiplyStretch = [&](Int first, Int end, ArrayRef<Int> sums) {
      Int words = (end - first).zext(32);
      auto addPart = [&](Int word, ArrayRef<Int> before) {
        auto [lhs, rhs] = arrange(ring.take(), staged.from(b.i32(0), word / kChunkWords));
        Int steps = clamp(ceilDiv(words - word, kStepWords), 1, TableRing::kPartSteps);
        return multiplyShared(b, m.target, lhs, rhs, columns, steps, before);
      };
      // Knowing that the loops run saves a copy of the sums.
      return b.fold(b.i32(0), max(words, 1), b.i32(TableRing::kPartWords), sums, addPart);
    };
    Ints zeros(kSums, b.i32(0));
    if (!takesAnyDepth(m.tiling))
      return multiplyStretch(b.i64(0), table.words, zeros);
    // As in the ring, a round starts with the stretch that is still staged.
    Int count = ceilDiv(table.words, stretchWords).zext(32), start = count - round % count;
    return b.fold(b.i32(0), count, zeros, [&](Int turn, ArrayRef<Int> sums) {
      Int first = ((start + turn) % count * stretchWords).zext(64);
      Int end = min(first + stretchWords, table.words);
      b.when((round == 0) | (turn > 0), [&] {
        NVVM::Barrier0Op::create(b);
        stage(first, end);
      });
      return multiplyStretch(first, end, sums);
    });
  }

  /// The sum for one word of the thread's limb in a run of four, with a lane for each entry.
  static Int joinRun(ArrayRef<Int> sums, int64_t runs, int64_t run, int64_t firstByte) {
    return joinBytes(
        llvm::map_to_vector(llvm::seq(firstByte, firstByte + kWordBytes), [&](int64_t byte) {
          Ints entries;
          for (int64_t at = 16 * run + byte / 2 * 4 + byte % 2; at < kSums; at += 16 * runs)
            entries.append({sums[at], sums[at + 2]});
          return gatherLanes(entries);
        }));
  }

  /// From another thread of the group.
  Int fetch(Int words, Int source) const {
    return gatherLanes(llvm::map_to_vector(llvm::seq(words.lanes()), [&](int64_t i) {
      return shuffle(b, NVVM::ShflKind::idx, words.lane(i), lane - inGroup + source);
    }));
  }

  /// The group's first thread has limb 0.
  Int findQuotient(ArrayRef<Int> head, std::array<Int, 2> words, Carry carry) const {
    Int quotient = words[0].like(0);
    carry(head, words, quotient, quotient);
    return fetch(quotient.zext(kWordBits), b.i32(0));
  }

  /// Adds each thread's carry to the next one's limb, until none is left. Gives the group's first
  /// thread what leaves its last.
  Int passCarries(Int &limbs, Int carries) {
    auto pass = [&](ArrayRef<Int> state) {
      Int passed = fetch(state[1], (inGroup + 3) % kGroupThreads);
      Int taken = select(inGroup == 0, 0, passed), sum = state[0] + taken.sext(kLimbBits);
      return Ints{sum, lessUnsigned(sum, state[0]).zext(kWordBits) + signFill(taken),
                  state[2] + (passed - taken)};
    };
    Ints state = b.repeatWhile(
        pass({limbs, carries, carries.like(0)}),
        [&](ArrayRef<Int> state) { return m.anyInTeam(state[1] != 0); }, pass);
    limbs = state[0];
    return state[2];
  }

  void storeLimb(const MatrixRef &result, Int columns, Int limb, Int limbs, Int values) {
    auto forEachEntry = [&](Int isWanted, function_ref<void(Ptr entry, Int value)> body) {
      for (int64_t i = 0; i < columns.lanes(); ++i) {
        Int column = columns.lane(i).zext(64);
        b.when(isWanted & (column < result.columns),
               [&] { body(result.entry(firstRow, column), values.lane(i)); });
      }
    };
    Int offset = (limb - 1).zext(64) * result.limbStride;
    forEachEntry(lessUnsigned(limb - 1, limbs - 1),
                 [&](Ptr entry, Int value) { b.store(value, entry + offset); });
    b.when((limb == limbs - 1) & (limbs.zext(64) <= result.limbs), [&] {
      forEachEntry(b.boolean(true),
                   [&](Ptr entry, Int value) { extendSign(result, entry, limbs.zext(64), value); });
    });
  }

  Mapping &m;
  SharedRows staged;
  Order order = nullptr;
  int64_t warpgroups, stretchWords;
  /// The warpgroup in the block, the thread and the warp in that, and the lane in the warp.
  Int warpgroup, thread, warp, lane, group, inGroup;
};

} // namespace

LogicalResult verifyGpuStripTiling(const Target &target, TilingAttr tiling, EmitError error) {
  constexpr int64_t kLeastStages = 2 * abi::kMaxCombinedSets / kMmaDepth;
  if (tiling.getRows() != 1 || tiling.getColumns() != kEntries ||
      !llvm::is_contained({kWarpgroupThreads, 2 * kWarpgroupThreads}, tiling.getThreads()) ||
      tiling.getStages() < kLeastStages || tiling.getBand() < 2)
    return error() << "this op takes one row, 128 columns, 128 or 256 threads, at least "
                   << kLeastStages << " stages and a band of at least 2";
  int64_t most = target.isa == Isa::Hopper ? kHopperSharedBytes : kAmpereSharedBytes;
  if (countSharedBytes(tiling) > most)
    return error() << "a block has at most " << most << " bytes of shared memory, and this takes "
                   << countSharedBytes(tiling);
  return success();
}

std::unique_ptr<Strip> makeGpuStrip(Mapping &m, Int index, Int row, Int firstColumn) {
  return std::make_unique<GpuStrip>(m, index, row, firstColumn);
}

} // namespace mlir::crt
