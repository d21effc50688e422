// The linker routes the program's allocations through here, the static runtime's included.
#ifndef CRTGEMM_TEST_FAULTS_HEAP_H
#define CRTGEMM_TEST_FAULTS_HEAP_H

#include "Fuse.h"

namespace crt::test {

struct Heap {
  Fuse fuse;
  std::atomic<int64_t> liveBytes = 0;
};

extern Heap heap;

} // namespace crt::test

#endif // CRTGEMM_TEST_FAULTS_HEAP_H
