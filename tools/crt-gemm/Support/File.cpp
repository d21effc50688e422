#include "Support/File.h"

#include "Support/Error.h"
#include "Support/Text.h"

#include <cerrno>
#include <system_error>

namespace crt::cli {

void FileCloser::operator()(std::FILE *file) const {
  if (file != stdin && file != stdout)
    std::fclose(file);
}

void failWithErrno(const std::string &name, const char *action) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(concat(name, ": cannot ", action, ": ", cause));
}

} // namespace crt::cli
