#include "harness/SharedLibrary.h"

#include <dlfcn.h>

#include <stdexcept>

namespace crt::harness {

SharedLibrary::SharedLibrary(const std::string &path)
    : handle(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (!handle)
    throw std::runtime_error(dlerror());
}

void *SharedLibrary::address(const char *symbol) const {
  void *found = dlsym(handle, symbol);
  if (!found)
    throw std::runtime_error(dlerror());
  return found;
}

} // namespace crt::harness
