#ifndef CRTGEMM_TOOLS_CRT_GEMM_PROGRESS_H
#define CRTGEMM_TOOLS_CRT_GEMM_PROGRESS_H

#include <chrono>
#include <cstdio>
#include <string>
#include <thread>

namespace crt::cli {

/// While it lives, shows `activity` and the time so far on one line of `terminal`, from the end of
/// the first `interval` on. It then erases the line.
class Progress {
public:
  Progress(std::FILE *terminal, std::string activity,
           std::chrono::milliseconds interval = std::chrono::seconds(1));

private:
  std::jthread display;
};

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_PROGRESS_H
