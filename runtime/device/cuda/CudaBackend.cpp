#include "device/cuda/CudaBackend.h"

#include "support/Error.h"

#include <algorithm>
#include <cstring>
#include <sys/uio.h>
#include <unistd.h>
#include <utility>

namespace crt::cuda {
namespace {

constexpr double kShareOfFreeMemory = 0.8;
constexpr double kCheckpointSeconds = 0.05;
/// The limit on a grid's y.
constexpr int64_t kMaxLaunchItems = 65535;
/// A batch starts this many persistent blocks for each that runs at once, to even out their ends.
constexpr int64_t kBatchWaves = 8;

/// Of one multiprocessor, in the wide ends.
constexpr double kTableMacsPerSecond = 2.6e12;

bool isReadableOnHost(abi::Address address) {
  std::byte copy{};
  iovec to{&copy, 1};
  iovec from{reinterpret_cast<void *>(address), 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
}

} // namespace

Machine describeGpu(const Catalogue &catalogue, int deviceIndex, int multiprocessors,
                    int doubleSlowdown) {
  return {.catalogue = &catalogue,
          .deviceIndex = deviceIndex,
          .macsPerSecond = catalogue.target.macsPerSecond * multiprocessors,
          .tableMacsPerSecond = kTableMacsPerSecond * multiprocessors,
          .bytesPerSecond = catalogue.target.bytesPerSecond * multiprocessors,
          .stepsPerSecond = 16e9 * multiprocessors,
          .integerOpsPerSecond = catalogue.target.opsPerSecond * multiprocessors,
          .doubleOpsPerSecond =
              2 * catalogue.target.opsPerSecond * multiprocessors / doubleSlowdown,
          .busyThreads = int64_t{1024} * multiprocessors,
          .linkBytesPerSecond = 25e9,
          .launchSeconds = 5e-6,
          .chunkBytes = int64_t{512} << 20,
          .modestBytes = kUnlimited};
}

CudaBackend::CudaBackend(Device &device, Target target, ThreadPool &threads)
    : Backend(describeGpu(*target.catalogue, device.index, device.multiprocessors,
                          device.doubleSlowdown)),
      device(device), driver(device.driver), threads(threads),
      fallbacks(std::move(target.fallbacks)) {}

void CudaBackend::start(void *callersStream) {
  Driver::get(); // Refuses a forked child.
  device.enter(savedCaptureMode);
  stream = callersStream;
  if (mailbox) {
    mailbox->status[0] = {};
    return;
  }
  try {
    mailboxMemory = device.allocatePinned(sizeof(Mailbox));
    mailbox = new (mailboxMemory.get()) Mailbox{};
  } catch (...) {
    device.leave(savedCaptureMode);
    throw;
  }
}

void CudaBackend::end(bool hasFailed) noexcept {
  secondsSinceCheckpoint = secondsBeforeCheckpoint = 0;
  if (hasFailed)
    driver.waitForStream.attempt(stream);
  if (transfers)
    transfers->reset();
  marks.clear();
  device.leave(savedCaptureMode);
}

void CudaBackend::wait() {
  if (transfers)
    transfers->drain();
  driver.waitForStream(stream);
}

bool CudaBackend::mayBelongToGraph(abi::Address address) const {
  // What cudaMallocAsync returns during a capture has no memory behind it until the graph runs.
  int status = 0;
  return driver.getCaptureStatus.attempt(stream, &status) && status == kCaptureStatusActive &&
         !isReadableOnHost(address);
}

void CudaBackend::requireReachable(const char *name, abi::Address address, bool isOnGpu) const {
  unsigned type = 0;
  unsigned isManaged = 0;
  int ordinal = device.index;
  bool isKnown = driver.getPointerAttribute.attempt(&type, kPointerMemoryType, address);
  requireArgument(isKnown || !isOnGpu || mayBelongToGraph(address), name,
                  " is said to be in CUDA memory, but is not");
  if (type != kMemoryTypeDevice)
    return;
  driver.getPointerAttribute(&isManaged, kPointerIsManaged, address);
  driver.getPointerAttribute(&ordinal, kPointerDeviceOrdinal, address);
  requireArgument(isManaged != 0 || isOnGpu, name,
                  " is said to be in host memory, but is in CUDA memory");
  requireArgument(isManaged != 0 || ordinal == device.index, name, " is on CUDA device ", ordinal,
                  ", but the context has device ", device.index);
}

void CudaBackend::launch(const Launch &launch, Progress &progress) {
  requireArgument(launch.tasks <= INT32_MAX, "a matrix is too large for one launch");
  // Nothing stops a kernel once it runs, so a long one that is watched goes in slices.
  int64_t slices =
      progress.isWatched() ? 1 + static_cast<int64_t>(launch.seconds / kCheckpointSeconds) : 1;
  int64_t itemStep = std::min(kMaxLaunchItems, ceilDiv(launch.items, slices));
  int64_t taskStep = ceilDiv(launch.tasks, ceilDiv(slices, launch.items));
  for (int64_t item = 0; item < launch.items; item += itemStep)
    for (int64_t task = 0; task < launch.tasks; task += taskStep) {
      Range tasks{task, std::min(taskStep, launch.tasks - task)};
      Range items{item, std::min(itemStep, launch.items - item)};
      enqueue(launch, tasks, items);
      if (progress.isWatched())
        pace(launch.seconds * tasks.size / launch.tasks * items.size / launch.items, progress);
    }
}

void CudaBackend::enqueue(const Launch &launch, Range tasks, Range items) {
  const abi::Kernel &kernel = launch.kernel;
  int64_t clusters = tasks.size;
  if (kernel.isPersistent != 0) {
    int64_t resident = device.multiprocessors / kernel.cluster;
    clusters = std::min({clusters, resident, ceilDiv(kBatchWaves * resident, items.size)});
  }
  abi::LaunchRange range{static_cast<uint32_t>(tasks.first),
                         static_cast<uint32_t>(tasks.first + tasks.size),
                         static_cast<uint32_t>(items.first)};
  std::array<const void *, 2> parameters{launch.arguments, &range};
  driver.launch(device.load(kernel, launch.code).function, clusters * kernel.cluster, items.size,
                launch.operands, kernel.threads, 1, 1, kernel.sharedBytes, stream,
                parameters.data(), nullptr);
}

void CudaBackend::pace(double seconds, Progress &progress) {
  secondsSinceCheckpoint += seconds;
  if (secondsSinceCheckpoint < kCheckpointSeconds / 2)
    return progress.advance(0);
  std::swap(checkpoints[0], checkpoints[1]);
  if (!checkpoints[0])
    checkpoints[0] = device.createEvent();
  driver.recordEvent(checkpoints[0].get(), stream);
  if (checkpoints[1])
    driver.waitForEvent(checkpoints[1].get());
  progress.advance(
      std::exchange(secondsBeforeCheckpoint, std::exchange(secondsSinceCheckpoint, 0)));
}

Transfers &CudaBackend::getTransfers() {
  return transfers ? *transfers : transfers.emplace(device, threads);
}

void CudaBackend::upload(Role role, const Matrix &host, const Matrix &staged) {
  getTransfers().upload(role, host, staged, stream);
}

void CudaBackend::download(const Matrix &staged, const Matrix &host) {
  getTransfers().download(staged, host, stream);
}

void CudaBackend::mark(crt_phase phase) {
  if (!marks.empty() && marks.back().first == phase)
    return;
  marks.emplace_back(phase, device.createEvent(/*isTimed=*/true));
  driver.recordEvent(marks.back().second.get(), stream);
}

void CudaBackend::collectTimes(PhaseSeconds &seconds) {
  mark(CRT_PHASE_COUNT);
  driver.waitForStream(stream);
  for (size_t i = 1; i < marks.size(); ++i) {
    float milliseconds = 0;
    driver.getMilliseconds(&milliseconds, marks[i - 1].second.get(), marks[i].second.get());
    if (marks[i - 1].first != CRT_PHASE_COUNT)
      seconds[marks[i - 1].first] += milliseconds * 1e-3;
  }
  marks.clear();
}

void CudaBackend::clear(abi::Address address, int64_t bytes) {
  driver.fill(address, 0, bytes, stream);
}

void CudaBackend::read(void *to, abi::Address from, int64_t bytes) {
  if (bytes > std::ssize(mailbox->smallReads)) {
    driver.copyToHost(to, from, bytes, stream);
    return driver.waitForStream(stream);
  }
  // The plan waits for this, and a kernel that writes to pinned memory is quicker than a copy.
  Matrix source = Matrix::planar(from, {1, ceilDiv(bytes, kLimbBytes)}, 1);
  abi::AddArguments copy{.lhs = source,
                         .result = source.packedAt(toAddress(mailbox->smallReads.data()), false)};
  const abi::Kernel &add = *machine.catalogue->findKernel(abi::Kind::Add, abi::ShapeClass::Small);
  enqueue({add, machine.catalogue->codeOf(add), &copy, /*operands=*/1},
          {0, ceilDiv(source.columns, add.taskColumns)}, {0, 1});
  driver.waitForStream(stream);
  std::memcpy(to, mailbox->smallReads.data(), bytes);
}

void CudaBackend::write(abi::Address to, const void *from, int64_t bytes) {
  driver.copyToDevice(to, from, bytes, stream);
  driver.waitForStream(stream);
}

Memory CudaBackend::createTable(std::span<const std::byte> contents) {
  // Not on the caller's stream, which may be in capture.
  Memory table = allocate(std::ssize(contents));
  Memory ownStream = device.createStream();
  driver.copyToDevice(toAddress(table.get()), contents.data(), contents.size(), ownStream.get());
  driver.waitForStream(ownStream.get());
  return table;
}

int64_t CudaBackend::getDefaultCap() {
  size_t freeBytes = 0;
  size_t totalBytes = 0;
  driver.getMemoryInfo(&freeBytes, &totalBytes);
  return static_cast<int64_t>(kShareOfFreeMemory *
                              static_cast<double>(freeBytes + workspace.size()));
}

} // namespace crt::cuda
