#ifndef CRTGEMM_TOOLS_CRT_GEMM_WRITE_OUTPUTFILE_H
#define CRTGEMM_TOOLS_CRT_GEMM_WRITE_OUTPUTFILE_H

#include "Support/File.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace crt::cli {

/// Where the result goes. A regular file is written under a temporary name and renamed by
/// commit(), so an error or a signal before that leaves what was there. Only one may exist at a
/// time, because signal handlers are global.
class OutputFile {
public:
  /// Takes "-" for standard output.
  explicit OutputFile(const std::string &path);
  ~OutputFile();
  OutputFile(const OutputFile &) = delete;
  OutputFile &operator=(const OutputFile &) = delete;

  /// False for a terminal, and for a pipe that may lead to one.
  bool isRegularFile() const;
  void write(std::string_view bytes);
  void commit();

private:
  void openTemporary(const std::filesystem::file_status &targetStatus);

  std::string name;
  std::filesystem::path target;
  std::string temporary;
  File file;
};

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_WRITE_OUTPUTFILE_H
