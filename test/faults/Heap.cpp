#include "Heap.h"

#include <cerrno>
#include <cstdlib>
#include <malloc.h>
#include <new>

namespace crt::test {

constinit Heap heap;

void *realMalloc(size_t bytes) asm("__real_malloc");
int realMemalign(void **memory, size_t alignment, size_t bytes) asm("__real_posix_memalign");
void realFree(void *memory) asm("__real_free");

void *countedMalloc(size_t bytes) asm("__wrap_malloc");
int countedMemalign(void **memory, size_t alignment, size_t bytes) asm("__wrap_posix_memalign");
void countedFree(void *memory) asm("__wrap_free");

void *countedMalloc(size_t bytes) {
  void *memory = heap.fuse.blows() ? nullptr : realMalloc(bytes);
  heap.liveBytes += malloc_usable_size(memory);
  return memory;
}

int countedMemalign(void **memory, size_t alignment, size_t bytes) {
  int error = heap.fuse.blows() ? ENOMEM : realMemalign(memory, alignment, bytes);
  heap.liveBytes += error == 0 ? malloc_usable_size(*memory) : 0;
  return error;
}

void countedFree(void *memory) {
  heap.liveBytes -= malloc_usable_size(memory);
  realFree(memory);
}

} // namespace crt::test

void *operator new(size_t bytes) {
  if (void *memory = crt::test::countedMalloc(bytes))
    return memory;
  throw std::bad_alloc();
}

void *operator new(size_t bytes, const std::nothrow_t &) noexcept {
  return crt::test::countedMalloc(bytes);
}

void operator delete(void *memory) noexcept { crt::test::countedFree(memory); }

void operator delete(void *memory, size_t) noexcept { crt::test::countedFree(memory); }
