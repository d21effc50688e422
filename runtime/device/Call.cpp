#include "device/Call.h"

#include <utility>

namespace crt {

Call::Call(Backend &device, CpuBackend &host, const crt_options &options, Mode mode, Report *report)
    : device(device), host(host), options(options), mode(mode), report(report),
      // Watching means waiting for the device now and then.
      watch{mode == Mode::Query ? nullptr : report, options.time_phases != 0,
            Progress(mode == Mode::Enqueue ? crt_options{} : options)} {
  if (&host != &device)
    host.begin(nullptr, false);
  device.begin(options.stream, mode == Mode::Enqueue);
}

Call::~Call() { device.end(/*hasFailed=*/std::uncaught_exceptions() > 0 && mode != Mode::Enqueue); }

void Call::admit(const char *name, const Matrix &matrix) const {
  if (matrix.data != 0 && !matrix.converter && matrix.denseBytes() > 0)
    device.requireReachable(name, matrix.data, matrix.isOnGpu);
  if (!matrix.isOnGpu)
    device.wait();
}

Stream Call::look(Backend &backend) {
  return {backend, watch, backend.getStatus(mode == Mode::Enqueue)};
}

Stream Call::act(Backend &backend) {
  return mode == Mode::Query ? look(backend).rehearsing(query) : look(backend);
}

void Call::checkHost() const { throwIfRaised(host.getStatus(/*ofEnqueued=*/false)); }

void Call::finish() {
  if (mode == Mode::Run) {
    device.wait();
    if (watch.isTimed && report) {
      device.collectTimes(report->seconds);
      host.collectTimes(report->seconds);
    }
    throwIfRaised(device.getStatus(/*ofEnqueued=*/false));
  }
  checkHost();
  watch.progress.finish();
}

void throwIfRaised(abi::Status &status) {
  abi::Status raised = std::exchange(status, {});
  if (raised.entryTooWide != 0)
    fail(CRT_ENTRY_TOO_WIDE, "an entry is wider than a_bits or b_bits declares, so C is undefined");
  if (raised.resultTooWide != 0)
    fail(CRT_OUTPUT_TOO_NARROW, "an entry of the result does not fit C's type, so C is undefined");
}

} // namespace crt
