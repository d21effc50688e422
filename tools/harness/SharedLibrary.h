#ifndef CRTGEMM_TOOLS_HARNESS_SHAREDLIBRARY_H
#define CRTGEMM_TOOLS_HARNESS_SHAREDLIBRARY_H

#include <string>

namespace crt::harness {

/// A library opened at run time and never closed. Failures throw std::runtime_error.
class SharedLibrary {
public:
  explicit SharedLibrary(const std::string &path);

  template <typename Function>
  Function *find(const char *symbol) const {
    return reinterpret_cast<Function *>(address(symbol));
  }

private:
  void *address(const char *symbol) const;

  void *handle;
};

} // namespace crt::harness

#endif // CRTGEMM_TOOLS_HARNESS_SHAREDLIBRARY_H
