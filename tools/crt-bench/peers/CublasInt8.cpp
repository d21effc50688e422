#include "crt-bench/peers/Cublas.h"
#include "harness/Gpu.h"

#include <array>

namespace crt::bench {
namespace {

constexpr int kHeuristics = 8;
constexpr size_t kWorkspaceBytes = size_t{256} << 20;

using Layout = std::shared_ptr<cublasLtMatrixLayoutOpaque_t>;

Layout createLayout(cudaDataType type, int64_t rows, int64_t columns, int32_t batch) {
  Layout layout =
      create(cublasLtMatrixLayoutCreate, cublasLtMatrixLayoutDestroy, type, rows, columns, rows);
  int64_t stride = rows * columns;
  check(cublasLtMatrixLayoutSetAttribute(layout.get(), CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch,
                                         sizeof batch));
  if (batch > 1)
    check(cublasLtMatrixLayoutSetAttribute(
        layout.get(), CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride));
  return layout;
}

/// The planes' products, `batch` to a call, in the form that the integer tensor cores take:
/// column-major with A transposed, which makes both operands K-major.
class Int8Gemm {
public:
  Int8Gemm(const Int8Planes &planes, int32_t batch, void *stream)
      : planes(planes), batch(batch), stream(static_cast<cudaStream_t>(stream)),
        a(createLayout(CUDA_R_8I, planes.shape.k, planes.shape.m, batch)),
        b(createLayout(CUDA_R_8I, planes.shape.k, planes.shape.n, batch)),
        c(createLayout(CUDA_R_32I, planes.shape.m, planes.shape.n, batch)) {
    int32_t transpose = CUBLAS_OP_T;
    check(cublasLtMatmulDescSetAttribute(operation.get(), CUBLASLT_MATMUL_DESC_TRANSA, &transpose,
                                         sizeof transpose));
  }

  std::vector<cublasLtMatmulAlgo_t> listAlgorithms() const {
    auto preference = create(cublasLtMatmulPreferenceCreate, cublasLtMatmulPreferenceDestroy);
    check(cublasLtMatmulPreferenceSetAttribute(preference.get(),
                                               CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                               &kWorkspaceBytes, sizeof kWorkspaceBytes));
    std::array<cublasLtMatmulHeuristicResult_t, kHeuristics> results{};
    int count = 0;
    cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(
        handle.get(), operation.get(), a.get(), b.get(), c.get(), c.get(), preference.get(),
        kHeuristics, results.data(), &count);
    if (status == CUBLAS_STATUS_NOT_SUPPORTED)
      return {};
    check(status);
    std::vector<cublasLtMatmulAlgo_t> algorithms;
    for (const cublasLtMatmulHeuristicResult_t &result : std::span(results).first(count))
      if (result.state == CUBLAS_STATUS_SUCCESS && enqueue(result.algo, 0) == CUBLAS_STATUS_SUCCESS)
        algorithms.push_back(result.algo);
    return algorithms;
  }

  void enqueueAll(const cublasLtMatmulAlgo_t &algorithm) const {
    for (int64_t plane = 0; plane < planes.count; plane += batch)
      check(enqueue(algorithm, plane));
  }

private:
  cublasStatus_t enqueue(const cublasLtMatmulAlgo_t &algorithm, int64_t plane) const {
    auto [m, n, k] = planes.shape;
    int32_t one = 1;
    int32_t zero = 0;
    int32_t *result = static_cast<int32_t *>(planes.c) + plane * m * n;
    return cublasLtMatmul(
        handle.get(), operation.get(), &one, static_cast<const int8_t *>(planes.a) + plane * m * k,
        a.get(), static_cast<const int8_t *>(planes.b) + plane * k * n, b.get(), &zero, result,
        c.get(), result, c.get(), &algorithm, workspace.data(), workspace.size(), stream);
  }

  Int8Planes planes;
  int32_t batch;
  cudaStream_t stream;
  Layout a, b, c;
  harness::DeviceBuffer workspace{kWorkspaceBytes};
  std::shared_ptr<cublasLtContext> handle = create(cublasLtCreate, cublasLtDestroy);
  std::shared_ptr<cublasLtMatmulDescOpaque_t> operation =
      create(cublasLtMatmulDescCreate, cublasLtMatmulDescDestroy, CUBLAS_COMPUTE_32I, CUDA_R_32I);
};

} // namespace

std::vector<std::function<void()>> listInt8Gemms(const Int8Planes &planes, void *stream) {
  std::vector<std::function<void()>> ways;
  for (int64_t batch : {int64_t{1}, planes.count}) {
    auto gemm = std::make_shared<Int8Gemm>(planes, batch, stream);
    for (const cublasLtMatmulAlgo_t &algorithm : gemm->listAlgorithms())
      ways.emplace_back([gemm, algorithm] { gemm->enqueueAll(algorithm); });
  }
  return ways;
}

} // namespace crt::bench
