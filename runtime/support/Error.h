#ifndef CRTGEMM_RUNTIME_SUPPORT_ERROR_H
#define CRTGEMM_RUNTIME_SUPPORT_ERROR_H

#include "crtgemm/crtgemm.h"

#include <sstream>
#include <stdexcept>
#include <string>

namespace crt {

/// A failure on its way to the C API, which turns it into a status and a message.
class Error : public std::runtime_error {
public:
  Error(crt_status status, const std::string &message) : runtime_error(message), code(status) {}
  crt_status status() const { return code; }

private:
  crt_status code;
};

template <typename... Parts>
std::string concat(const Parts &...parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <typename... Parts>
[[noreturn]] void fail(crt_status status, const Parts &...message) {
  throw Error(status, concat(message...));
}

template <typename... Parts>
void requireArgument(bool holds, const Parts &...message) {
  if (!holds)
    fail(CRT_INVALID_ARGUMENT, message...);
}

} // namespace crt

#endif // CRTGEMM_RUNTIME_SUPPORT_ERROR_H
