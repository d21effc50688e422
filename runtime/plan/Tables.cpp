#include "plan/Tables.h"

#include "plan/Workspace.h"

#include <cstring>

namespace crt {
namespace {

using Bytes = std::vector<std::byte>;
using Limbs = std::vector<uint64_t>;
using DoubleLimb = unsigned __int128;

/// The wide ends take at most this many planes, two for each prime.
constexpr size_t kWideChainLength = abi::kMaxWideDepth / 2;

const std::vector<uint32_t> &getWideChain() {
  static const std::vector<uint32_t> kChain = [] {
    std::vector<bool> isComposite(abi::kMaxWideModulus);
    for (size_t factor = 2; factor * factor < isComposite.size(); ++factor)
      for (size_t multiple = factor * factor; !isComposite[factor] && multiple < isComposite.size();
           multiple += factor)
        isComposite[multiple] = true;
    std::vector<uint32_t> primes;
    for (uint32_t next = abi::kMaxWideModulus - 1; primes.size() < kWideChainLength; --next)
      if (!isComposite[next])
        primes.push_back(next);
    return primes;
  }();
  return kChain;
}

void multiply(Limbs &value, uint64_t factor) {
  uint64_t carry = 0;
  for (uint64_t &limb : value) {
    DoubleLimb product = DoubleLimb{limb} * factor + carry;
    limb = static_cast<uint64_t>(product);
    carry = static_cast<uint64_t>(product >> kLimbBits);
  }
}

/// Returns the remainder.
uint64_t divide(Limbs &value, uint64_t divisor) {
  uint64_t remainder = 0;
  for (size_t i = value.size(); i-- > 0;) {
    DoubleLimb dividend = DoubleLimb{remainder} << kLimbBits | value[i];
    value[i] = static_cast<uint64_t>(dividend / divisor);
    remainder = static_cast<uint64_t>(dividend % divisor);
  }
  return remainder;
}

uint64_t power(uint64_t base, uint64_t exponent, uint64_t modulus) {
  uint64_t result = 1;
  for (; exponent > 0; exponent /= 2, base = base * base % modulus)
    if (exponent % 2 == 1)
      result = result * base % modulus;
  return result;
}

abi::Modulus describeModulus(uint32_t value) {
  return {.value = value,
          .reciprocal = static_cast<uint32_t>(ceilDiv(int64_t{1} << kWordBits, value))};
}

abi::Modulus describeByteModulus(uint32_t value) {
  abi::Modulus modulus = describeModulus(value);
  // Each byte, and the flipped sign bit, can take 255 * 128 away.
  modulus.bias = alignUp((std::ssize(modulus.weights) + 1) * 255 * 128, value);
  uint32_t weight = 1;
  for (int8_t &centred : modulus.weights) {
    centred = static_cast<int8_t>(2 * weight < value ? weight : weight - value);
    weight = weight * 256 % value;
  }
  return modulus;
}

template <typename Value>
void put(Bytes &table, abi::Address offset, const Value &value) {
  std::memcpy(&table[offset], &value, sizeof value);
}

Bytes buildByteModuli(const Catalogue &catalogue) {
  Bytes table(locateByteModulus(0, abi::kMaxByteModulus + 1));
  for (size_t i = 0; i < catalogue.chain.size(); ++i)
    put(table, i * sizeof(abi::Modulus), describeByteModulus(catalogue.chain[i]));
  for (uint32_t value = 2; value <= abi::kMaxByteModulus; ++value)
    put(table, locateByteModulus(0, value), describeByteModulus(value));
  return table;
}

Bytes buildWideModuli() {
  Bytes table(kWideChainLength * sizeof(abi::Modulus));
  for (size_t i = 0; i < kWideChainLength; ++i)
    put(table, i * sizeof(abi::Modulus), describeModulus(getWideChain()[i]));
  return table;
}

Bytes buildBasis(std::span<const uint64_t> moduli) {
  Bytes table(moduli.size() * sizeof(abi::Modulus));
  for (size_t i = 0; i < moduli.size(); ++i)
    put(table, i * sizeof(abi::Modulus), describeByteModulus(moduli[i]));
  return table;
}

/// Byte `index` along K of a row. Both operands of a table product keep their bytes in this order.
abi::Address locateByte(const abi::PlaneLayout &layout, const abi::Planes &planes, int64_t row,
                        int64_t index) {
  return planes.data + layout.offsetOf(row, index / kWordBytes, planes.tilesPerRow) +
         index % kWordBytes;
}

Bytes buildPowers(const abi::PlaneLayout &layout, int64_t moduli, int64_t words) {
  abi::Planes planes = locatePowers(layout, 0, moduli, words);
  Bytes table(planes.data + 2 * planes.planeStride);
  for (int64_t row = 0; row < moduli; ++row) {
    uint32_t prime = getWideChain()[row];
    auto putField = [&](abi::PrimeField field, uint32_t value) {
      put(table, (static_cast<int64_t>(field) * abi::kPrimeFieldStride + row) * kWordBytes, value);
    };
    putField(abi::PrimeField::Value, prime);
    putField(abi::PrimeField::Reciprocal, describeModulus(prime).reciprocal);
    putField(abi::PrimeField::Bias, prime - power(2, words * kWordBits - 1, prime));
    uint32_t weight = 1;
    for (int64_t byte = 0; byte < words * kWordBytes; ++byte, weight = weight * 256 % prime) {
      abi::Address low = locateByte(layout, planes, row, byte);
      table[low] = static_cast<std::byte>(weight);
      table[low + planes.planeStride] = static_cast<std::byte>(weight >> 8);
    }
  }
  return table;
}

Bytes buildWeights(const abi::PlaneLayout &layout, int64_t moduli) {
  std::span primes(getWideChain().data(), moduli);
  Limbs product(countWideProductLimbs(moduli));
  product[0] = 1;
  for (uint32_t prime : primes)
    multiply(product, prime);
  abi::Planes planes = locateWeights(layout, 0, moduli);
  Bytes table(planes.data + planes.planeStride);
  std::memcpy(table.data(), product.data(), product.size() * kLimbBytes);

  int64_t plane = 0;
  auto putWord = [&](int64_t word, uint32_t value) {
    for (int64_t byte = 0; byte < kWordBytes; ++byte)
      table[locateByte(layout, planes, layout.columnOf(word, byte), plane)] =
          static_cast<std::byte>(value >> 8 * byte);
  };
  for (uint64_t prime : primes) {
    Limbs others = product;
    divide(others, prime);
    Limbs scratch = others;
    uint64_t inverse = power(divide(scratch, prime), prime - 2, prime);
    // The weight of the low byte is 1 modulo the prime, and that of the high byte 256.
    for (uint64_t factor : {inverse, inverse * 256 % prime}) {
      putWord(0, (factor << kWordBits) / prime);
      Limbs weight = others;
      multiply(weight, factor);
      for (size_t word = 0; word < 2 * weight.size(); ++word)
        putWord(1 + word, weight[word / 2] >> word % 2 * kWordBits);
      ++plane;
    }
  }
  return table;
}

} // namespace

abi::Address locateByteModulus(abi::Address table, uint64_t modulus) {
  return table + (abi::kChainLength + modulus) * sizeof(abi::Modulus);
}

abi::Planes locatePowers(const abi::PlaneLayout &layout, abi::Address table, int64_t moduli,
                         int64_t words) {
  constexpr int64_t kFieldBytes =
      static_cast<int64_t>(abi::PrimeField::Count) * abi::kPrimeFieldStride * kWordBytes;
  return placePlanes(layout, table + alignUp(kFieldBytes, kWorkspaceAlignment), moduli,
                     words * kWordBytes);
}

abi::Planes locateWeights(const abi::PlaneLayout &layout, abi::Address table, int64_t moduli) {
  return placePlanes(
      layout, table + alignUp(countWideProductLimbs(moduli) * kLimbBytes, kWorkspaceAlignment),
      countWeightRows(layout, moduli), 2 * moduli);
}

int64_t countWeightRows(const abi::PlaneLayout &layout, int64_t moduli) {
  return alignUp(countWeightedSums(moduli) * kWordBytes, layout.tileColumns());
}

std::span<const double> getWideCapacities() {
  static const std::vector<double> kCapacities = [] {
    // Each plane's residues, up to 255, meet a 32-bit fraction that is short by under one unit.
    double quotientError = std::ldexp(abi::kMaxWideDepth * 255, -kWordBits);
    double capacity = std::log2(0.5 - quotientError);
    std::vector<double> capacities;
    for (uint32_t prime : getWideChain())
      capacities.push_back(capacity += std::log2(prime));
    return capacities;
  }();
  return kCapacities;
}

int64_t countWideProductLimbs(int64_t moduli) {
  // Q is a little over twice the capacity.
  return countLimbs(static_cast<int64_t>(getWideCapacities()[moduli - 1] + 1.01) + 1);
}

Bytes buildTable(const TableKey &key, const Catalogue &catalogue) {
  switch (key.kind) {
  case TableKey::Kind::ByteModuli:
    return buildByteModuli(catalogue);
  case TableKey::Kind::WideModuli:
    return buildWideModuli();
  case TableKey::Kind::Basis:
    return buildBasis(key.parameters);
  case TableKey::Kind::Powers:
    return buildPowers(catalogue.layout, key.parameters[0], key.parameters[1]);
  case TableKey::Kind::Weights:
    return buildWeights(catalogue.layout, key.parameters[0]);
  case TableKey::Kind::Limbs:
    break;
  }
  std::span bytes = std::as_bytes(std::span(key.parameters));
  return {bytes.begin(), bytes.end()};
}

} // namespace crt
