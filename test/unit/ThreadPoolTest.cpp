#include "support/ThreadPool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <vector>

namespace crt {
namespace {

// Workers are awake for some of these jobs, asleep for others, and late for many.
TEST(ThreadPool, RunsEachItemOnceBeforeItReturns) {
  ThreadPool threads(6);
  std::vector<int> visits(13);
  for (int job = 1; job <= 5000; ++job) {
    threads.forEach(std::ssize(visits), kLeastSharedNanoseconds,
                    [&](int64_t item) { ++visits[item]; });
    ASSERT_EQ(std::ranges::count(visits, job), std::ssize(visits));
    if (job % 500 == 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

} // namespace
} // namespace crt
