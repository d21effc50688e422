#include "crt-bench/Sample.h"

#include "crt-bench/Limbs.h"

#include <bit>
#include <limits>
#include <set>

namespace crt::bench {
namespace {

constexpr int kMantissaBits = std::numeric_limits<double>::digits;
constexpr double kTermNanoseconds = 50;
constexpr double kBudgetNanoseconds = 1e9;
constexpr double kFewestLines = 8, kMostLines = 32;

/// A row of A or a column of B, as integers times 2^exponent.
struct Line {
  std::vector<mpz_class> values;
  int64_t exponent = 0;
  mpz_class maximum;
};

void readFloats(Line &line, std::span<const uint64_t> words, int64_t limbs) {
  for (uint64_t word : words)
    if (auto part = std::bit_cast<double>(word); part != 0)
      line.exponent = std::min<int64_t>(line.exponent, std::ilogb(part) + 1 - kMantissaBits);
  for (size_t i = 0; i < words.size(); ++i) {
    int exponent = 0;
    double fraction = std::frexp(std::bit_cast<double>(words[i]), &exponent);
    if (fraction != 0)
      line.values[i / limbs] += mpz_class(std::ldexp(fraction, kMantissaBits))
                                << (exponent - kMantissaBits - line.exponent);
  }
  for (const mpz_class &value : line.values)
    if (mpz_cmpabs(value.get_mpz_t(), line.maximum.get_mpz_t()) > 0)
      line.maximum = abs(value);
}

Line readLine(const Operand &operand, int64_t row) {
  int64_t limbs = operand.limbs();
  std::vector<uint64_t> words(operand.columns() * limbs);
  operand.generateRow(row, words);
  Line line{std::vector<mpz_class>(operand.columns())};
  if (operand.type() == CRT_FLOAT64)
    readFloats(line, words, limbs);
  else
    for (int64_t k = 0; k < operand.columns(); ++k)
      fromLimbs(line.values[k].get_mpz_t(), std::span(words).subspan(k * limbs, limbs));
  return line;
}

std::vector<Line> readLines(ThreadPool &pool, const Operand &operand,
                            const std::vector<int64_t> &rows) {
  std::vector<Line> lines(rows.size());
  pool.forRanges(rows.size(), kTermNanoseconds * operand.columns(),
                 [&](int64_t first, int64_t end) {
                   for (int64_t i = first; i < end; ++i)
                     lines[i] = readLine(operand, rows[i]);
                 });
  return lines;
}

std::vector<int64_t> chooseIndices(int64_t extent, int64_t count, Random random) {
  std::set<int64_t> chosen = {0, extent - 1};
  for (int64_t tile : {64, 256})
    if (int64_t boundary = (extent - 1) / tile * tile; boundary > 0)
      chosen.insert({boundary - 1, boundary});
  while (std::ssize(chosen) < std::min(count, extent))
    chosen.insert(random.word() % extent);
  return {chosen.begin(), chosen.end()};
}

ExactEntry multiplyLines(const Line &row, const Line &column) {
  mpz_class positive;
  mpz_class negative;
  for (size_t k = 0; k < row.values.size(); ++k) {
    const mpz_class &x = row.values[k];
    const mpz_class &y = column.values[k];
    mpz_addmul((sgn(x) == sgn(y) ? positive : negative).get_mpz_t(), x.get_mpz_t(), y.get_mpz_t());
  }
  mpq_class scale = mpq_class(1) >> -(row.exponent + column.exponent);
  return {.value = (positive + negative) * scale,
          .magnitude = (positive - negative) * scale,
          .maximaProduct = row.maximum * column.maximum * scale};
}

} // namespace

std::vector<ExactEntry> sampleProduct(ThreadPool &pool, const Operand &a, const Operand &b,
                                      Random random) {
  double entryNanoseconds = (kTermNanoseconds + a.limbs() * b.limbs()) * a.columns();
  auto count = static_cast<int64_t>(
      std::clamp(std::sqrt(kBudgetNanoseconds / entryNanoseconds), kFewestLines, kMostLines));
  std::vector<int64_t> rows = chooseIndices(a.rows(), count, random);
  std::vector<int64_t> columns = chooseIndices(b.columns(), count, random);
  std::vector<Line> rowLines = readLines(pool, a, rows);
  std::vector<Line> columnLines = readLines(pool, b.transposed(), columns);

  std::vector<ExactEntry> entries(rows.size() * columns.size());
  pool.forRanges(entries.size(), entryNanoseconds, [&](int64_t first, int64_t end) {
    for (int64_t index = first; index < end; ++index) {
      size_t i = index / columns.size();
      size_t j = index % columns.size();
      entries[index] = multiplyLines(rowLines[i], columnLines[j]);
      entries[index].row = rows[i];
      entries[index].column = columns[j];
    }
  });
  return entries;
}

} // namespace crt::bench
