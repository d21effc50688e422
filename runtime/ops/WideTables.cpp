#include "ops/WideTables.h"

#include "ops/Tables.h"
#include "support/Error.h"
#include "support/Modular.h"

#include <cstring>
#include <gmp.h>

namespace crt {
namespace {

using abi::TableLayout;
using Bytes = std::vector<std::byte>;
using Limbs = std::vector<mp_limb_t>;
using Numbers = std::vector<int64_t>;
using Parameters = TableKey::Parameters;

constexpr int64_t kWideRowsApart = TableLayout::kTileRows / 2;
/// What flipping the sign bits of its two bytes adds to a wide residue.
constexpr int64_t kUnsignedExcess = 128 * (1 + abi::kWideRadix);

/// Where the parts of a table are, from its start.
struct Geometry {
  Geometry(TableLayout layout, int64_t rows, int64_t depth)
      : layout(layout), rows(rows), words(ceilDiv(depth, kWordBytes)),
        headBytes(alignUp(rows, TableLayout::kSlabRows) * sizeof(abi::ResidueRow)),
        bytes(headBytes + layout.offsetOf(alignUp(rows, TableLayout::kSlabRows), 0, words)) {}

  abi::Table at(abi::Address address) const { return {address, address + headBytes, rows, words}; }
  void put(std::byte *table, int64_t row, int64_t column, int64_t value) const {
    table[headBytes + layout.offsetOf(row, column, words)] = static_cast<std::byte>(value);
  }

  TableLayout layout;
  int64_t rows, words, headBytes, bytes;
};

/// The parameters of a table for a basis that is cut from a chain.
std::vector<uint64_t> describeKey(const Basis &basis, std::initializer_list<int64_t> more) {
  std::vector<uint64_t> key{toAddress(basis.getChain())};
  for (std::initializer_list<int64_t> numbers : {{basis.getFirst(), basis.size()}, more})
    key.insert(key.end(), numbers.begin(), numbers.end());
  return key;
}

/// Leaves the other parameters.
Basis takeBasis(Parameters &key) {
  const auto &chain = *std::bit_cast<const abi::Chain *>(key[0]);
  Range range{static_cast<int64_t>(key[1]), static_cast<int64_t>(key[2])};
  key = key.subspan(3);
  return Basis(chain, range.first + range.size).part(range);
}

/// What i stands for at a place in the chain of Gaussians.
int64_t findImaginaryUnit(const Basis &basis, int64_t index) {
  int64_t modulus = basis.getModuli()[index];
  int64_t root = abi::Chain::findRootOfMinusOne(modulus);
  return (basis.getFirst() + index) % 2 == 0 ? root : modulus - root;
}

//===-- To residues -------------------------------------------------------------------------===//

int64_t findWideRow(int64_t byteCount, int64_t index) {
  return alignUp(byteCount, TableLayout::kTileRows) + index / kWideRowsApart * kWideRowsApart +
         index;
}

/// The row's sum becomes that of the bytes times `weights`, which are residues, less `excess`.
void putResidueRow(const Geometry &geometry, std::byte *table, int64_t row, int64_t modulus,
                   const Numbers &weights, int64_t excess) {
  bool isWide = modulus > abi::kMaxByteModulus;
  for (size_t column = 0; column < weights.size(); ++column) {
    int64_t weight = centre(weights[column], modulus);
    excess -= geometry.layout.byteShift() * weight;
    geometry.put(table, row, column, weight);
    if (isWide)
      geometry.put(table, row + kWideRowsApart, column, (weight + 128) >> 8);
  }
  int64_t lift = isWide ? 0 : alignUp(std::ssize(weights) * 255 * 128, modulus);
  abi::ResidueRow head{static_cast<int32_t>(modulus),
                       static_cast<uint32_t>(isWide ? describeFactor(1, modulus).quotient
                                                    : ceilDiv(int64_t{1} << kWordBits, modulus)),
                       static_cast<int32_t>(lift + toResidue(-excess, modulus)),
                       isWide ? describeFactor(256, modulus).quotient : 0};
  std::memcpy(table + row * sizeof head, &head, sizeof head);
}

Geometry placePowers(TableLayout layout, const Basis &basis, int64_t limbs) {
  return {layout, countResidueRows(basis.byteCount(), basis.wideCount()), limbs * kLimbBytes};
}

/// Takes a basis, the limbs, whether they are signed, and whether the upper half of them count for
/// i times (1) or -i times (-1) what the lower do.
Bytes buildPowers(TableLayout layout, Parameters key) {
  Basis basis = takeBasis(key);
  Geometry geometry = placePowers(layout, basis, key[0]);
  Bytes table(geometry.bytes);
  Numbers powers(key[0] * kLimbBytes, 1);
  int64_t byteCount = basis.byteCount();
  for (int64_t index = 0; index < basis.size(); ++index) {
    auto modulus = static_cast<uint32_t>(basis.getModuli()[index]);
    for (size_t byte = 1; byte < powers.size(); ++byte)
      powers[byte] = static_cast<uint32_t>(powers[byte - 1] * 256) % modulus;
    int64_t signWeights = powers.back();
    if (auto sign = static_cast<int64_t>(key[2])) {
      int64_t unit = toResidue(sign * findImaginaryUnit(basis, index), modulus);
      size_t half = powers.size() / 2;
      for (size_t byte = 0; byte < half; ++byte)
        powers[half + byte] = static_cast<uint32_t>(powers[byte] * unit) % modulus;
      signWeights = powers[half - 1] + powers.back();
    }
    putResidueRow(geometry, table.data(),
                  index < byteCount ? index : findWideRow(byteCount, index - byteCount), modulus,
                  powers, key[1] != 0 ? 128 * signWeights : 0);
  }
  return table;
}

//===-- Between sets ------------------------------------------------------------------------===//

/// A row for each result, with its coefficient for each source, modulo a prime.
using Coefficients = std::vector<Numbers>;
using FindCoefficients = Coefficients(int64_t sources, int64_t results, uint32_t prime);

Coefficients findVandermonde(int64_t coefficients, int64_t points, uint32_t prime) {
  Coefficients rows(points, Numbers(coefficients, 1));
  for (int64_t point = 0; point < points; ++point)
    for (int64_t power = 1; power < coefficients; ++power)
      rows[point][power] = static_cast<uint32_t>(rows[point][power - 1] * point) % prime;
  return rows;
}

/// Column i is the polynomial that is 1 at point i, and 0 at the others.
Coefficients findLagrange(int64_t points, int64_t, uint32_t prime) {
  auto multiplyAdd = [&](int64_t lhs, int64_t rhs, int64_t addend) {
    return static_cast<uint32_t>(lhs * rhs + addend) % prime;
  };
  // The product of all x - i, highest coefficient first.
  Numbers vanishing{1};
  for (int64_t point = 0; point < points; ++point) {
    vanishing.push_back(0);
    for (int64_t index = point + 1; index > 0; --index)
      vanishing[index] = multiplyAdd(vanishing[index - 1], prime - point, vanishing[index]);
  }

  Coefficients rows(points, Numbers(points));
  for (int64_t point = 0; point < points; ++point) {
    // Horner's rule divides it by x - i, and evaluates that quotient at i.
    int64_t coefficient = 0, value = 0;
    for (int64_t index = 0; index < points; ++index) {
      rows[points - 1 - index][point] = coefficient =
          multiplyAdd(coefficient, point, vanishing[index]);
      value = multiplyAdd(value, point, coefficient);
    }
    int64_t inverse = invert(value, prime);
    for (Numbers &row : rows)
      row[point] = multiplyAdd(row[point], inverse, 0);
  }
  return rows;
}

Geometry placeCombination(TableLayout layout, int64_t sources, int64_t results) {
  return {layout, countResidueRows(0, results), 2 * sources};
}

/// Takes a basis, the sources and the results.
template <FindCoefficients Find>
Bytes buildCombinations(TableLayout layout, Parameters key) {
  Basis basis = takeBasis(key);
  Geometry geometry = placeCombination(layout, key[0], key[1]);
  Bytes tables(basis.size() * geometry.bytes);
  std::byte *table = tables.data();
  Numbers weights;
  for (uint32_t prime : basis.getModuli()) {
    int64_t result = 0;
    for (const Numbers &row : Find(key[0], key[1], prime)) {
      weights.clear();
      for (uint32_t coefficient : row)
        weights.insert(weights.end(),
                       {coefficient, coefficient * uint32_t{abi::kWideRadix} % prime});
      putResidueRow(geometry, table, findWideRow(0, result++), prime, weights,
                    kUnsignedExcess * std::reduce(row.begin(), row.end()));
    }
    table += geometry.bytes;
  }
  return tables;
}

Combinations getCombinations(const Stream &stream, TableKey::Builder build, const Basis &basis,
                             int64_t sources, int64_t results) {
  Geometry geometry = placeCombination(stream.machine().tableLayout(), sources, results);
  return {geometry.at(stream.getTable({build, describeKey(basis, {sources, results})})),
          geometry.bytes};
}

//===-- To integers -------------------------------------------------------------------------===//

/// The top bit of each byte of a limb, and of each word.
constexpr mp_limb_t kByteSigns = 0x8080'8080'8080'8080, kWordSigns = 0x8000'0000'8000'0000;

/// A multiple of Q / m for a modulus m, or a sum of such, modulo the limbs that it has.
struct Weight {
  explicit Weight(size_t limbs) : value(limbs) {}

  void add(const Limbs &others, int64_t factor, int64_t modulus) {
    mpn_addmul_1(value.data(), others.data(), value.size(), factor);
    fraction += (static_cast<__uint128_t>(factor) << kLimbBits) / modulus;
  }

  /// The fraction and then the value, less the multiple of Q that leaves the fraction in one limb,
  /// in signed digits with those sign bits.
  Limbs toSignedDigits(const Limbs &product, mp_limb_t signs) const {
    Limbs digits(1 + value.size(), signs);
    __uint128_t lifted = fraction + signs;
    digits[0] = static_cast<mp_limb_t>(lifted);
    mpn_add_n(&digits[1], &digits[1], value.data(), value.size());
    mpn_submul_1(&digits[1], product.data(), value.size(), lifted >> kLimbBits);
    for (mp_limb_t &limb : digits)
      limb ^= signs;
    return digits;
  }

  Limbs value;
  /// Of Q, in units of 2^-64.
  __uint128_t fraction = 0;
};

Geometry placeWeights(TableLayout layout, const Basis &basis) {
  // Q is a little over twice the capacity.
  int64_t limbs = countLimbs(static_cast<int64_t>(basis.getCapacityLog2() + 1.01) + 1);
  return {layout, alignUp(countLimbRows(limbs), TableLayout::kSlabRows), basis.residueBytes()};
}

/// Takes a basis and, in the chain of Gaussians, which part to recover.
Bytes buildWeights(TableLayout layout, Parameters key) {
  Basis basis = takeBasis(key);
  Geometry geometry = placeWeights(layout, basis);
  Bytes table(geometry.bytes);
  int64_t limbs = geometry.rows / kLimbBytes - 1;
  Limbs product(limbs), others(limbs);
  product[0] = 1;
  bool isGaussian = basis.getChain() == &abi::Chain::ofGaussians();
  for (int64_t index = 0; index < basis.size(); index += isGaussian ? 2 : 1)
    mpn_mul_1(product.data(), product.data(), limbs, basis.getModuli()[index]);

  // Half of Q makes the quotient round to nearest.
  Weight bias(limbs);
  bias.fraction = mp_limb_t{1} << (kLimbBits - 1);
  int64_t column = 0;
  for (int64_t index = 0; index < basis.size(); ++index) {
    int64_t modulus = basis.getModuli()[index];
    mpn_divexact_1(others.data(), product.data(), limbs, modulus);
    // The residues of x + i y add up to 2 x and, each over its i, to 2 y.
    int64_t divisor = !isGaussian ? 1 : key[0] == 0 ? 2 : 2 * findImaginaryUnit(basis, index);
    int64_t inverse = invert(divisor * mpn_mod_1(others.data(), limbs, modulus), modulus);
    // The weight is that residue for this modulus, and 0 for the others.
    auto putColumn = [&](int64_t residue) {
      Weight weight(limbs);
      weight.add(others, residue * inverse % modulus, modulus);
      Limbs digits = weight.toSignedDigits(product, kByteSigns);
      for (int64_t limb = 0; limb <= limbs; ++limb)
        for (int64_t byte = 0; byte < kLimbBytes; ++byte)
          geometry.put(table.data(), layout.rowOf(limb, byte), column, digits[limb] >> 8 * byte);
      bias.add(others, layout.byteShift() * residue * inverse % modulus, modulus);
      ++column;
    };
    putColumn(1);
    if (modulus > abi::kMaxByteModulus) {
      putColumn(abi::kWideRadix);
      bias.add(others, toResidue(-kUnsignedExcess * inverse, modulus), modulus);
    }
  }

  Weight minusProduct(limbs);
  mpn_neg(minusProduct.value.data(), product.data(), limbs);
  std::array fields{minusProduct.toSignedDigits(product, kWordSigns),
                    bias.toSignedDigits(product, kWordSigns)};
  for (int64_t limb = 0; limb <= limbs; ++limb) {
    auto head = std::bit_cast<abi::LimbRow>(std::array{fields[0][limb], fields[1][limb]});
    std::memcpy(&table[limb * sizeof head], &head, sizeof head);
  }
  return table;
}

} // namespace

const abi::Kernel &findTableKernel(const Stream &stream, abi::Kind kind, const abi::Table &table) {
  using enum abi::ShapeClass;
  for (abi::ShapeClass shape : {Small, Skinny, ShortK, Large})
    if (const abi::Kernel &kernel = stream.tunedFor(shape).find(kind);
        kernel.maxDepth == 0 || kernel.maxDepth >= table.words * kWordBytes)
      return kernel;
  fail(CRT_INTERNAL_ERROR, "the tuning table gives no kernel for ", table.words,
       " words of each entry; a large wide end needs `resident` under 2");
}

int64_t countResidueRows(int64_t byteCount, int64_t wideCount) {
  return findWideRow(byteCount, alignUp(wideCount, kWideRowsApart));
}

abi::Table getPowers(const Stream &stream, const Basis &basis, const Matrix &source) {
  int64_t limbs = source.withPartsAsLimbs().limbs();
  int64_t imaginarySign = !source.format.isComplex ? 0 : source.isConjugate ? -1 : 1;
  return placePowers(stream.machine().tableLayout(), basis, limbs)
      .at(stream.getTable(
          {buildPowers, describeKey(basis, {limbs, source.format.isSigned(), imaginarySign})}));
}

abi::Table getWeights(const Stream &stream, const Basis &basis, int64_t part) {
  return placeWeights(stream.machine().tableLayout(), basis)
      .at(stream.getTable({buildWeights, describeKey(basis, {part})}));
}

Combinations getEvaluation(const Stream &stream, const Basis &basis, int64_t coefficients,
                           int64_t points) {
  return getCombinations(stream, buildCombinations<findVandermonde>, basis, coefficients, points);
}

Combinations getInterpolation(const Stream &stream, const Basis &basis, int64_t points) {
  return getCombinations(stream, buildCombinations<findLagrange>, basis, points, points);
}

} // namespace crt
