#include "crt-bench/Case.h"

#include "support/Error.h"

#include <algorithm>
#include <charconv>
#include <iomanip>
#include <sstream>
#include <string_view>

namespace crt::bench {
namespace {

using Text = std::string_view;

template <typename Number>
Number parseNumber(Text text, Number least, Number most) {
  Number number{};
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  requireArgument(error == std::errc() && end == text.data() + text.size() && number >= least &&
                      number <= most,
                  "'", text, "' is not a number from ", least, " to ", most);
  return number;
}

int64_t parseCount(Text text) { return parseNumber<int64_t>(text, 1, INT32_MAX); }

size_t parseBytes(Text text) {
  size_t unit = text.empty() ? Text::npos : Text("KMG").find(text.back());
  if (unit == Text::npos)
    return parseNumber<size_t>(text, 1, SIZE_MAX);
  return static_cast<size_t>(parseCount(text.substr(0, text.size() - 1))) << (10 * (unit + 1));
}

void setLayout(Case &product, Text layout) {
  requireArgument(layout.size() == 2 && layout.find_first_not_of("rc") == Text::npos,
                  "the layout is rr, rc, cr or cc");
  product.columnMajorA = layout[0] == 'c';
  product.columnMajorB = layout[1] == 'c';
}

void setModulus(Case &product, Text digits) {
  size_t first = digits.find_first_not_of('0');
  requireArgument(digits.find_first_not_of("0123456789") == Text::npos && first != Text::npos &&
                      digits.substr(first) != "1",
                  "the modulus is a decimal number of at least 2");
  product.modulus = digits.substr(first);
}

enum class Applies { Always, ToIntegers, ToFloats };

struct Setting {
  Text syntax;
  Applies applies;
  Text meaning;
  void (*apply)(Case &, Text value);
};

constexpr Setting kSettings[] = {
    {"n=N", Applies::Always, "columns of B, and the default of m and k",
     [](Case &c, Text value) { c.shape.n = parseCount(value); }},
    {"m=M", Applies::Always, "rows of A",
     [](Case &c, Text value) { c.shape.m = parseCount(value); }},
    {"k=K", Applies::Always, "length of the sums",
     [](Case &c, Text value) { c.shape.k = parseCount(value); }},
    {"gram", Applies::Always, "A times its own transpose", [](Case &c, Text) { c.gram = true; }},
    {"layout=XY", Applies::Always, "A and B row-major (r) or column-major (c)", setLayout},
    {"host", Applies::Always, "matrices in pageable host memory",
     [](Case &c, Text) { c.host = true; }},
    {"cap=BYTES", Applies::Always, "workspace limit, as in 8G",
     [](Case &c, Text value) { c.maxMemory = parseBytes(value); }},
    {"declared", Applies::Always, "declared widths and the caller's workspace",
     [](Case &c, Text) { c.declared = true; }},
    {"graph", Applies::Always, "declared, and replayed from a CUDA graph",
     [](Case &c, Text) { c.graph = c.declared = true; }},
    {"cpu", Applies::Always, "on the CPU, even where there is a GPU",
     [](Case &c, Text) { c.cpu = true; }},
    {"threads=T", Applies::Always, "host threads, of the peers too",
     [](Case &c, Text value) { c.threads = parseCount(value); }},
    {"target=NAME", Applies::Always, "kernels: sm_90a, sm_80, avx512vnni, avx2 or generic",
     [](Case &c, Text value) { c.target = value; }},
    {"b-bits=BITS", Applies::ToIntegers, "another width for B",
     [](Case &c, Text value) { c.bBits = parseCount(value); }},
    {"mod=N", Applies::ToIntegers, "the product mod N", setModulus},
    {"varying", Applies::ToIntegers, "host entries of varying length, by crt_gemm_integers",
     [](Case &c, Text) { c.varying = c.host = true; }},
    {"fmpz", Applies::ToIntegers, "from fmpz_mat to fmpz_mat, beside FLINT on any device",
     [](Case &c, Text) { c.fmpz = c.host = true; }},
    {"column=BITS", Applies::ToIntegers, "another width for the first column of B",
     [](Case &c, Text value) { c.wideColumnBits = parseCount(value); }},
    {"to-dd", Applies::ToFloats, "a double-double result",
     [](Case &c, Text) { c.resultDoubles = 2; }},
    {"rounded", Applies::ToFloats, "correctly rounded, not just bounded",
     [](Case &c, Text) { c.accuracy = CRT_ROUNDED; }},
    {"window=BITS", Applies::ToFloats, "a fixed window",
     [](Case &c, Text value) {
       c.accuracy = CRT_WINDOW;
       c.windowBits = parseCount(value);
     }},
    {"phi=PHI", Applies::ToFloats, "entries (U - 1/2) exp(PHI N), not normal ones",
     [](Case &c, Text value) {
       c.distribution = Distribution::Phi;
       c.phi = parseNumber(value, 0.0, 30.0);
     }},
    {"grading", Applies::ToFloats, "the BLAS grading test, exponents within 500 of zero",
     [](Case &c, Text) { c.distribution = Distribution::Grading; }},
    {"triangular", Applies::ToFloats, "both operands lower triangular",
     [](Case &c, Text) { c.triangular = true; }},
    {"zeros=SHARE", Applies::ToFloats, "that share of the entries zero, as in 0.9",
     [](Case &c, Text value) { c.zeroShare = parseNumber(value, 0.0, 1.0); }},
};

/// "n=" of "n=4096", and the whole of a setting that takes no value.
Text keyOf(Text setting) {
  return setting.substr(0, std::min(setting.find('='), setting.size()) + 1);
}

void applyType(Case &product, Text type) {
  if (type.starts_with("int")) {
    product.aBits = product.bBits = parseCount(type.substr(3));
    return;
  }
  requireArgument(type == "f64" || type == "dd", "'", type, "' is no type or suite; see --help");
  product.type = CRT_FLOAT64;
  product.operandDoubles = product.resultDoubles = type == "dd" ? 2 : 1;
}

void applySetting(Case &product, Text text) {
  Text key = keyOf(text);
  const Setting *setting =
      std::ranges::find(kSettings, key, [](const Setting &known) { return keyOf(known.syntax); });
  requireArgument(setting != std::end(kSettings), "'", text, "' is no setting; see --help");
  Applies excluded = product.isInteger() ? Applies::ToFloats : Applies::ToIntegers;
  requireArgument(setting->applies != excluded, "'", text, "' does not apply to this type");
  setting->apply(product, text.substr(key.size()));
  if (key != "m=" && key != "n=" && key != "k=")
    product.name += concat(',', text);
}

} // namespace

crt_context_options Case::contextOptions() const {
  crt_context_options options{.device = cpu ? CRT_DEVICE_CPU : CRT_DEVICE_CUDA, .threads = threads};
  if (!target.empty())
    (target.starts_with("sm_") ? options.gpu_target : options.cpu_target) = target.c_str();
  return options;
}

Case parseCase(const std::string &text, int64_t defaultSize) {
  Case product;
  std::istringstream parts(text);
  std::getline(parts, product.name, ',');
  applyType(product, product.name);
  for (std::string setting; std::getline(parts, setting, ',');)
    applySetting(product, setting);

  Shape &shape = product.shape;
  shape.n = shape.n ? shape.n : defaultSize;
  shape.m = shape.m ? shape.m : shape.n;
  shape.k = shape.k ? shape.k : shape.n;
  requireArgument(!product.gram || (shape.m == shape.n && product.aBits == product.bBits &&
                                    product.wideColumnBits == 0),
                  "a Gram product has m = n and no B of its own");
  requireArgument(!product.varying ||
                      !(product.declared || product.columnMajorA || product.columnMajorB),
                  "entries of varying length are scanned and row-major");
  bool isPlain = !product.varying && !product.declared && !product.gram && product.maxMemory == 0 &&
                 product.modulus.empty();
  requireArgument(isPlain || !product.fmpz,
                  "fmpz_mat_mul takes none of varying, declared, gram, cap and mod");
  return product;
}

std::string describeCases() {
  std::ostringstream text;
  text << "A case is a type (intBITS, f64 or dd) and any of these settings, joined by commas:\n";
  for (const Setting &setting : kSettings)
    text << "  " << std::left << std::setw(14) << setting.syntax << setting.meaning << '\n';
  return text.str();
}

} // namespace crt::bench
