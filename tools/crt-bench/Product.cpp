#include "crt-bench/Product.h"

#include "crt-bench/Varying.h"
#include "support/Error.h"

#include <gmpxx.h>

#include <memory>

namespace crt::bench {
namespace {

constexpr size_t kWorkspaceAlignment = 256;

void check(crt_status status) {
  if (status != CRT_OK)
    fail(status, crt_last_error());
}

/// The context and the options that a case asks for.
class ApiProduct : public Product {
public:
  Work work() override {
    return {[this] { multiply(options, nullptr); }};
  }

  crt_report profile() override {
    crt_options timed = options;
    timed.time_phases = 1;
    crt_report report{};
    multiply(timed, &report);
    return report;
  }

protected:
  ApiProduct(Machine &machine, const Case &product) {
    crt_context_options settings = product.contextOptions();
    crt_context *created = nullptr;
    check(crt_create(&settings, &created));
    context.reset(created);

    options.accuracy = product.accuracy;
    options.window_bits = product.windowBits;
    options.max_memory = product.maxMemory;
    if (!product.cpu)
      options.stream = machine.device().stream.handle();
    if (!product.modulus.empty()) {
      modulus = product.modulus;
      options.modulus = {mpz_limbs_read(modulus.get_mpz_t()),
                         static_cast<int64_t>(mpz_size(modulus.get_mpz_t()))};
    }
  }

  virtual void multiply(const crt_options &chosen, crt_report *report) = 0;

  std::unique_ptr<crt_context, decltype(&crt_destroy)> context{nullptr, crt_destroy};
  crt_options options = crt_default_options();

private:
  mpz_class modulus;
};

class DenseProduct : public ApiProduct {
public:
  DenseProduct(Machine &machine, const Case &product, uint64_t seed)
      : ApiProduct(machine, product), machine(machine), product(product),
        memory(product.cpu || product.host ? CRT_HOST : CRT_CUDA) {
    Operand left = Operand::a(product, seed);
    Operand right = Operand::b(product, seed);
    a = store(aStorage, left, product.columnMajorA);
    b = product.gram ? crt_transpose(a) : store(bStorage, right, product.columnMajorB);
    if (product.declared) {
      options.a_bits = left.bits();
      options.b_bits = right.bits();
    }
    int64_t limbs = product.isInteger() ? query(nullptr).result_limbs : product.resultDoubles;
    c.emplace(machine, memory, product.type, a.rows, b.columns, limbs);
    if (product.declared)
      provideWorkspace(query(&c->view()).workspace_bytes);
  }

  Work work() override {
    Work calls = ApiProduct::work();
    if (product.declared)
      calls.wait = [this] { check(crt_wait(context.get(), options.stream)); };
    if (product.graph) {
      requireArgument(memory == CRT_CUDA, "a graph needs matrices in device memory");
      graph.emplace(machine.device().stream, calls.start);
      calls.start = [this] { graph->launch(machine.device().stream); };
    }
    return calls;
  }

  void poisonResult() override { c->poison(); }
  const Result &result() const override { return *c; }
  std::optional<DenseMatrices> dense() const override { return DenseMatrices{a, b, c->view()}; }

private:
  void multiply(const crt_options &chosen, crt_report *report) override {
    check(product.gram ? crt_gram(context.get(), &a, &c->view(), &chosen, report)
                       : crt_gemm(context.get(), &a, &b, &c->view(), &chosen, report));
  }

  crt_matrix store(std::optional<Matrix> &storage, const Operand &operand, bool columnMajor) {
    storage.emplace(machine, memory, columnMajor ? operand.transposed() : operand);
    return columnMajor ? crt_transpose(storage->view()) : storage->view();
  }

  crt_report query(const crt_matrix *output) {
    crt_report report{};
    check(crt_query(context.get(), &a, &b, output, &options, &report));
    return report;
  }

  void provideWorkspace(size_t bytes) {
    size_t room = bytes + kWorkspaceAlignment;
    workspace.emplace(machine, product.cpu ? CRT_HOST : CRT_CUDA, CRT_UINT64, 1,
                      room / sizeof(uint64_t) + 1, 1);
    workspace->poison();
    void *start = workspace->view().data;
    options.workspace = std::align(kWorkspaceAlignment, bytes, start, room);
    options.workspace_bytes = bytes;
  }

  Machine &machine;
  Case product;
  crt_memory memory;
  std::optional<Matrix> aStorage, bStorage, c, workspace;
  crt_matrix a{}, b{};
  std::optional<harness::Graph> graph;
};

class VaryingProduct : public ApiProduct {
public:
  VaryingProduct(Machine &machine, const Case &product, uint64_t seed)
      : ApiProduct(machine, product), aStorage(machine.pool, Operand::a(product, seed)),
        a(aStorage.view()), c(machine.pool) {
    b = product.gram
            ? crt_integer_matrix{a.entries, a.columns, a.rows, a.column_stride, a.row_stride}
            : bStorage.emplace(machine.pool, Operand::b(product, seed)).view();
  }

  void poisonResult() override { c.reset(nullptr); }
  const Result &result() const override { return c; }
  std::optional<DenseMatrices> dense() const override { return std::nullopt; }

private:
  void multiply(const crt_options &chosen, crt_report *report) override {
    crt_integer_matrix *made = nullptr;
    check(crt_gemm_integers(context.get(), &a, &b, nullptr, &chosen, &made, report));
    c.reset(made);
  }

  VaryingOperand aStorage;
  std::optional<VaryingOperand> bStorage;
  crt_integer_matrix a, b{};
  VaryingResult c;
};

} // namespace

std::unique_ptr<Product> Product::create(Machine &machine, const Case &product, uint64_t seed) {
  if (product.varying)
    return std::make_unique<VaryingProduct>(machine, product, seed);
  return std::make_unique<DenseProduct>(machine, product, seed);
}

} // namespace crt::bench
