// On Linux, touching fresh memory in pages of 4 kB takes a third of the time to read a large table.
// So the program, but not the library, asks for large pages for its large blocks.

#ifdef __linux__

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

void* operator new(std::size_t size) {
  constexpr std::size_t k_large_page = 2 << 20;
  void* block = nullptr;
  if (size < k_large_page) {
    block = std::malloc(std::max<std::size_t>(size, 1));
  } else if (posix_memalign(&block, k_large_page, size) == 0) {
    madvise(block, size, MADV_HUGEPAGE);
  }
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }

#endif
