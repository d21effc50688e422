// The little of the CUDA driver that an application of crtgemm uses, without the CUDA toolkit.
// Failures throw std::runtime_error. Every other class here needs a live Gpu, current on the
// thread.
#ifndef CRTGEMM_TOOLS_HARNESS_GPU_H
#define CRTGEMM_TOOLS_HARNESS_GPU_H

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace crt::harness {

/// A driver object and the function that releases it.
using Handle = std::unique_ptr<void, void (*)(void *)>;

/// Holds a device's primary context, and makes it current on the constructing thread.
class Gpu {
public:
  /// Whether a driver is installed and has a device of this index.
  static bool isPresent(int index = 0);

  explicit Gpu(int index = 0);

  void makeCurrent() const;
  bool isCurrent() const;
  std::string name() const;
  size_t freeBytes() const;

private:
  int device = 0;
  std::shared_ptr<void> context;
};

/// A stream that does not synchronise with the default stream.
class Stream {
public:
  Stream();

  void *handle() const { return stream.get(); }
  void synchronize() const;
  /// Enqueues a copy within device memory.
  void copy(void *target, const void *source, size_t bytes) const;

private:
  Handle stream;
};

/// Device memory, aligned to 256 bytes. An empty buffer has a null address. Transfers wait for all
/// earlier work on the device, and are complete when they return.
class DeviceBuffer {
public:
  explicit DeviceBuffer(size_t bytes = 0);

  void *data() const { return memory.get(); }
  size_t size() const { return byteCount; }

  void upload(const void *source, size_t bytes, size_t offset = 0);
  void download(void *target, size_t bytes, size_t offset = 0) const;
  void fill(uint8_t byte);

private:
  Handle memory;
  size_t byteCount;
};

/// Page-locked host memory, which the device copies at the full speed of the bus.
class PinnedBuffer {
public:
  explicit PinnedBuffer(size_t bytes);

  void *data() const { return memory.get(); }

private:
  Handle memory;
};

/// An executable CUDA graph.
class Graph {
public:
  /// Captures what `enqueue` puts on `stream`. Fails if it allocates or synchronises.
  Graph(const Stream &stream, const std::function<void()> &enqueue);

  void launch(const Stream &stream) const;

private:
  Handle executable;
};

} // namespace crt::harness

#endif // CRTGEMM_TOOLS_HARNESS_GPU_H
