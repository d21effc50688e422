#ifndef CRTGEMM_RUNTIME_BACKEND_CPUBACKEND_H
#define CRTGEMM_RUNTIME_BACKEND_CPUBACKEND_H

#include "backend/Backend.h"
#include "support/ThreadPool.h"

namespace crt {

/// Runs each step to its end before it returns.
class CpuBackend : public Backend {
public:
  /// A null `target` takes the best that this processor runs.
  CpuBackend(const char *target, ThreadPool &threads);

  const Machine &getMachine() const override { return machine; }
  std::string getName() const override { return std::string(machine.catalogue->target); }
  void useCatalogue(const Catalogue &catalogue) { machine.catalogue = &catalogue; }

  void launch(const abi::Kernel &kernel, const void *arguments, const Grid &grid) override;
  void launchCode(const abi::Kernel &kernel, const abi::Code &code, const void *arguments,
                  const Grid &grid) override;
  void upload(Role role, const View &host, const View &staged) override;
  void download(const View &staged, const View &host) override;

  void mark(crt_phase phase) override { markedPhase = phase; }
  void collectTimes(PhaseSeconds &seconds) override;

  void clear(abi::Address address, int64_t bytes) override;
  void read(void *to, abi::Address from, int64_t bytes) override;
  void write(abi::Address to, const void *from, int64_t bytes) override;

  int64_t getDefaultCap() override;
  abi::Status &getStatus(bool) override { return status; }
  Memory allocate(int64_t bytes) override;

  /// For whole copies of the matrices that a caller converts.
  Arena conversions{*this};

private:
  void start(void *stream) override;
  Memory createTable(std::span<const std::byte> contents) override;

  ThreadPool &threads;
  Machine machine;
  abi::Status status{};
  std::optional<crt_phase> markedPhase;
  PhaseSeconds phaseSeconds{};
};

} // namespace crt

#endif // CRTGEMM_RUNTIME_BACKEND_CPUBACKEND_H
