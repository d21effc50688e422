#ifndef CRTGEMM_TOOLS_CRT_BENCH_PEERS_CUBLAS_H
#define CRTGEMM_TOOLS_CRT_BENCH_PEERS_CUBLAS_H

#include "crt-bench/Peer.h"

#include <cublasLt.h>

#include <memory>
#include <stdexcept>

namespace crt::bench {

inline void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS failed: ") + cublasLtGetStatusName(status));
}

/// Calls one of cuBLAS's constructors, and owns the result.
template <typename Object, typename Destroy, typename... Parameters, typename... Arguments>
std::shared_ptr<Object> create(cublasStatus_t (*construct)(Object **, Parameters...),
                               Destroy destroy, Arguments... arguments) {
  Object *object = nullptr;
  check(construct(&object, arguments...));
  return {object, destroy};
}

/// cuBLASLt's first choices for the planes, each in a loop and as one strided batch.
std::vector<std::function<void()>> listInt8Gemms(const Int8Planes &planes, void *stream);

} // namespace crt::bench

#endif // CRTGEMM_TOOLS_CRT_BENCH_PEERS_CUBLAS_H
