#ifndef CRTGEMM_TOOLS_CRT_GEMM_SUPPORT_FILE_H
#define CRTGEMM_TOOLS_CRT_GEMM_SUPPORT_FILE_H

#include <cstdio>
#include <memory>
#include <string>

namespace crt::cli {

/// The file name that stands for standard input or output.
constexpr const char *kStandardStream = "-";

struct FileCloser {
  void operator()(std::FILE *file) const;
};
/// Closes its stream, unless that is standard input or output.
using File = std::unique_ptr<std::FILE, FileCloser>;

/// Throws an Error that gives errno as the cause: "NAME: cannot ACTION: CAUSE".
[[noreturn]] void failWithErrno(const std::string &name, const char *action);

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_SUPPORT_FILE_H
