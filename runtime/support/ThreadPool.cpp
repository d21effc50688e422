#include "support/ThreadPool.h"

#include "crtgemm/detail/host.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <unistd.h>
#include <vector>

namespace crt {
namespace {

constexpr double kRangeNanoseconds = 20e3;

/// Sleeping and waking take as long as a short job, and the next one often comes at once.
uint32_t awaitChange(const std::atomic<uint32_t> &value, uint32_t old) {
  constexpr int kYields = 200;
  for (int turn = 0; turn < kYields && value == old; ++turn)
    std::this_thread::yield();
  value.wait(old);
  return value;
}

} // namespace

/// The worker threads of one process.
class ThreadPool::Crew {
public:
  explicit Crew(int workerCount) {
    crtgemm::detail::UnpinnedScope unpinned;
    // Where the system refuses a thread or its memory, the work is shared among those that started.
    workers.reserve(workerCount);
    while (std::ssize(workers) < workerCount && tryToStartWorker()) {
    }
  }

  ~Crew() {
    stops = true;
    post();
  }
  Crew(const Crew &) = delete;
  Crew &operator=(const Crew &) = delete;

  /// A forked child inherits the object but none of its threads.
  bool isInherited() const { return process != getpid(); }

  /// Runs `work` here and on each worker that wakes before it returns here.
  void share(const std::function<void()> &work) {
    job = &work;
    entrants &= ~kClosed;
    post();
    work();
    for (uint32_t state = entrants |= kClosed; state != kClosed;)
      state = awaitChange(entrants, state);
  }

private:
  static constexpr uint32_t kClosed = uint32_t{1} << 31;

  void post() {
    ++generation;
    generation.notify_all();
  }

  bool tryToStartWorker() {
    try {
      workers.emplace_back([this] { serve(); });
      return true;
    } catch (const std::exception &) {
      return false;
    }
  }

  void serve() {
    for (uint32_t served = awaitChange(generation, 0); !stops;
         served = awaitChange(generation, served)) {
      if ((entrants++ & kClosed) == 0)
        (*job)();
      if (--entrants == kClosed)
        entrants.notify_one();
    }
  }

  pid_t process = getpid();
  const std::function<void()> *job = nullptr;
  std::atomic<uint32_t> generation = 0;
  /// The workers that have come for the job, and whether they are too late.
  std::atomic<uint32_t> entrants = kClosed;
  std::atomic<bool> stops = false;
  std::vector<std::jthread> workers; // Last, so that they stop before the rest is destroyed.
};

ThreadPool::ThreadPool(int threads) : threadCount(crtgemm::detail::countThreads(threads)) {}

ThreadPool::~ThreadPool() { abandonInheritedCrew(); }

void ThreadPool::abandonInheritedCrew() {
  // Destroying it would wait for threads that this process never had.
  if (crew && crew->isInherited())
    std::ignore = crew.release();
}

void ThreadPool::forRanges(int64_t count, double itemNanoseconds,
                           const std::function<void(int64_t, int64_t)> &body) {
  if (count <= 0)
    return;
  if (threadCount == 1 || count == 1 ||
      static_cast<double>(count) * itemNanoseconds < kLeastSharedNanoseconds) {
    body(0, count);
    return;
  }

  int64_t rangeSize =
      std::max<int64_t>(1, static_cast<int64_t>(kRangeNanoseconds / itemNanoseconds));
  std::atomic<int64_t> next = 0;
  std::exception_ptr failure;
  std::once_flag failed;
  abandonInheritedCrew();
  if (!crew)
    crew = std::make_unique<Crew>(threadCount - 1);
  crew->share([&] {
    try {
      for (int64_t first = next.fetch_add(rangeSize); first < count;
           first = next.fetch_add(rangeSize))
        body(first, std::min(count, first + rangeSize));
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  });
  if (failure)
    std::rethrow_exception(failure);
}

} // namespace crt
