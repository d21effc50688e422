#ifndef CRTGEMM_TEST_CRT_GEMM_SCRATCHFOLDER_H
#define CRTGEMM_TEST_CRT_GEMM_SCRATCHFOLDER_H

#include "Read/Source.h"
#include "Support/File.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace crt::cli {

/// An empty folder that is removed with its content.
class ScratchFolder {
public:
  ScratchFolder() {
    if (mkdtemp(root.data()) == nullptr)
      failWithErrno(root, "create");
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(root, ignored);
  }
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;

  std::string getPath(const std::string &name) const { return root + '/' + name; }
  void write(const std::string &name, const std::string &bytes) const {
    std::ofstream(getPath(name), std::ios::binary) << bytes;
  }
  std::string read(const std::string &name) const {
    return std::string(Source::load(getPath(name)).getBytes());
  }
  int64_t countFiles() const {
    return std::distance(std::filesystem::directory_iterator(root), {});
  }

private:
  std::string root = std::filesystem::temp_directory_path() / "crt-gemm-test.XXXXXX";
};

} // namespace crt::cli

#endif // CRTGEMM_TEST_CRT_GEMM_SCRATCHFOLDER_H
