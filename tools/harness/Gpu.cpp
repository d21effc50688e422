#include "harness/Gpu.h"

#include "harness/SharedLibrary.h"

#include <array>
#include <stdexcept>

namespace crt::harness {
namespace {

constexpr unsigned kNonBlockingStream = 1; // CU_STREAM_NON_BLOCKING
constexpr int kGlobalCapture = 0;          // CU_STREAM_CAPTURE_MODE_GLOBAL, the strictest.

const SharedLibrary &driverLibrary() {
  static const SharedLibrary library("libcuda.so.1");
  return library;
}

/// One entry point of the driver. Handles and device addresses are all passed as pointers.
template <typename... Parameters>
class Entry {
public:
  Entry(const char *symbol)
      : symbol(symbol), function(driverLibrary().find<int(Parameters...)>(symbol)) {}

  void operator()(Parameters... arguments) const {
    int result = function(arguments...);
    if (result == 0)
      return;
    const char *name = nullptr;
    driverLibrary().find<int(int, const char **)>("cuGetErrorName")(result, &name);
    throw std::runtime_error(std::string(symbol) + " failed: " + (name ? name : "unknown error"));
  }

  /// For clean-up, where a failure has nowhere to go.
  void unchecked(Parameters... arguments) const { function(arguments...); }

private:
  const char *symbol;
  int (*function)(Parameters...);
};

struct Driver {
  Driver() { init(0); }

  Entry<unsigned> init = "cuInit";
  Entry<int *, int> getDevice = "cuDeviceGet";
  Entry<char *, int, int> getName = "cuDeviceGetName";
  Entry<void **, int> retainContext = "cuDevicePrimaryCtxRetain";
  Entry<int> releaseContext = "cuDevicePrimaryCtxRelease_v2";
  Entry<void *> setContext = "cuCtxSetCurrent";
  Entry<void **> getContext = "cuCtxGetCurrent";
  Entry<> synchronize = "cuCtxSynchronize";
  Entry<size_t *, size_t *> getMemory = "cuMemGetInfo_v2";
  Entry<void **, size_t> allocate = "cuMemAlloc_v2";
  Entry<void *> free = "cuMemFree_v2";
  Entry<void **, size_t> allocatePinned = "cuMemAllocHost_v2";
  Entry<void *> freePinned = "cuMemFreeHost";
  Entry<void *, const void *, size_t> upload = "cuMemcpyHtoD_v2";
  Entry<void *, const void *, size_t> download = "cuMemcpyDtoH_v2";
  Entry<void *, const void *, size_t, void *> enqueueCopy = "cuMemcpyDtoDAsync_v2";
  Entry<void *, uint8_t, size_t> fill = "cuMemsetD8_v2";
  Entry<void **, unsigned> createStream = "cuStreamCreate";
  Entry<void *> destroyStream = "cuStreamDestroy_v2";
  Entry<void *> waitForStream = "cuStreamSynchronize";
  Entry<void *, int> beginCapture = "cuStreamBeginCapture_v2";
  Entry<void *, void **> endCapture = "cuStreamEndCapture";
  Entry<void *> destroyGraph = "cuGraphDestroy";
  Entry<void **, void *, unsigned long long> instantiate = "cuGraphInstantiateWithFlags";
  Entry<void *> destroyExecutable = "cuGraphExecDestroy";
  Entry<void *, void *> launch = "cuGraphLaunch";
};

const Driver &driver() {
  static const Driver instance;
  return instance;
}

template <Entry<void *> Driver::*Release>
Handle own(void *object) {
  return Handle(object, [](void *owned) { (driver().*Release).unchecked(owned); });
}

template <typename Create, typename... Arguments>
void *create(const Create &entry, Arguments... arguments) {
  void *object = nullptr;
  entry(&object, arguments...);
  return object;
}

Handle capture(const Stream &stream, const std::function<void()> &enqueue) {
  void *graph = nullptr;
  driver().beginCapture(stream.handle(), kGlobalCapture);
  try {
    enqueue();
  } catch (...) {
    driver().endCapture.unchecked(stream.handle(), &graph);
    own<&Driver::destroyGraph>(graph).reset();
    throw;
  }
  driver().endCapture(stream.handle(), &graph);
  return own<&Driver::destroyGraph>(graph);
}

} // namespace

bool Gpu::isPresent(int index) {
  try {
    int device = 0;
    driver().getDevice(&device, index);
    return true;
  } catch (const std::runtime_error &) {
    return false;
  }
}

Gpu::Gpu(int index) {
  driver().getDevice(&device, index);
  context.reset(create(driver().retainContext, device),
                [device = device](void *) { driver().releaseContext.unchecked(device); });
  makeCurrent();
}

void Gpu::makeCurrent() const { driver().setContext(context.get()); }

bool Gpu::isCurrent() const { return create(driver().getContext) == context.get(); }

std::string Gpu::name() const {
  std::array<char, 256> text{};
  driver().getName(text.data(), text.size(), device);
  return text.data();
}

size_t Gpu::freeBytes() const {
  size_t free = 0;
  size_t total = 0;
  driver().getMemory(&free, &total);
  return free;
}

Stream::Stream()
    : stream(own<&Driver::destroyStream>(create(driver().createStream, kNonBlockingStream))) {}

void Stream::synchronize() const { driver().waitForStream(handle()); }

void Stream::copy(void *target, const void *source, size_t bytes) const {
  driver().enqueueCopy(target, source, bytes, handle());
}

DeviceBuffer::DeviceBuffer(size_t bytes)
    : memory(own<&Driver::free>(bytes ? create(driver().allocate, bytes) : nullptr)),
      byteCount(bytes) {}

void DeviceBuffer::upload(const void *source, size_t bytes, size_t offset) {
  if (bytes == 0)
    return;
  driver().synchronize();
  driver().upload(static_cast<char *>(data()) + offset, source, bytes);
  // A copy from pageable memory returns once it is staged, before it has arrived.
  driver().synchronize();
}

void DeviceBuffer::download(void *target, size_t bytes, size_t offset) const {
  if (bytes == 0)
    return;
  driver().synchronize();
  driver().download(target, static_cast<const char *>(data()) + offset, bytes);
}

void DeviceBuffer::fill(uint8_t byte) {
  if (byteCount == 0)
    return;
  driver().synchronize();
  driver().fill(data(), byte, byteCount);
  driver().synchronize();
}

PinnedBuffer::PinnedBuffer(size_t bytes)
    : memory(own<&Driver::freePinned>(create(driver().allocatePinned, bytes))) {}

Graph::Graph(const Stream &stream, const std::function<void()> &enqueue)
    : executable(own<&Driver::destroyExecutable>(
          create(driver().instantiate, capture(stream, enqueue).get(), 0ULL))) {}

void Graph::launch(const Stream &stream) const {
  driver().launch(executable.get(), stream.handle());
}

} // namespace crt::harness
