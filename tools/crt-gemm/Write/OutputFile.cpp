#include "Write/OutputFile.h"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace crt::cli {
namespace {

namespace fs = std::filesystem;

std::atomic<const char *> unfinishedPath = nullptr;

void removeUnfinished() {
  if (const char *path = unfinishedPath.exchange(nullptr))
    unlink(path);
}

void removeUnfinishedAndDie(int signal) {
  removeUnfinished();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void removeOnSignals(const char *path) {
  unfinishedPath = path;
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE, SIGABRT})
    if (std::signal(signal, removeUnfinishedAndDie) == SIG_IGN)
      std::signal(signal, SIG_IGN); // As under nohup.
  // A limit on file size then fails the write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

mode_t getNewFileMode() {
  const mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

} // namespace

OutputFile::OutputFile(const std::string &path) : name(path) {
  std::error_code ignored; // Opening the file reports whatever is wrong with the path.
  const fs::file_status status = fs::status(path, ignored);
  if (path == kStandardStream || path == "/dev/stdout") {
    name = "standard output";
    file.reset(stdout);
  } else if (fs::is_regular_file(status) || status.type() == fs::file_type::not_found) {
    openTemporary(status);
  } else {
    file.reset(std::fopen(path.c_str(), "wb"));
    if (!file)
      failWithErrno(name, "write");
  }
}

OutputFile::~OutputFile() { removeUnfinished(); }

void OutputFile::openTemporary(const fs::file_status &targetStatus) {
  const bool exists = fs::exists(targetStatus);
  if (exists && access(name.c_str(), W_OK) != 0)
    failWithErrno(name, "write");
  // Replace the file behind a symbolic link, and not the link, even if that file is yet to be made.
  for (target = name; fs::is_symlink(target);)
    target = target.parent_path() / fs::read_symlink(target);
  temporary = target.parent_path() / ".crt-gemm.XXXXXX";
  const int descriptor = mkstemp(temporary.data());
  if (descriptor < 0)
    failWithErrno(name, "write");
  removeOnSignals(temporary.c_str());
  // File systems without permissions refuse this, and need none.
  fchmod(descriptor, exists ? static_cast<mode_t>(targetStatus.permissions()) : getNewFileMode());
  file.reset(fdopen(descriptor, "wb"));
  if (!file) {
    removeUnfinished();
    failWithErrno(name, "write");
  }
}

bool OutputFile::isRegularFile() const {
  struct stat status{};
  return fstat(fileno(file.get()), &status) == 0 && S_ISREG(status.st_mode);
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size())
    failWithErrno(name, "write");
}

void OutputFile::commit() {
  if (std::fflush(file.get()) != 0)
    failWithErrno(name, "write");
  if (temporary.empty())
    return;
  if (fsync(fileno(file.get())) != 0 || std::rename(temporary.c_str(), target.c_str()) != 0)
    failWithErrno(name, "write");
  unfinishedPath = nullptr;
}

} // namespace crt::cli
