#pragma once

#ifdef __x86_64__
#include <emmintrin.h>
#endif

// Takes memory out of the CPU's caches. Left there, it would be copied faster with every run.
inline void evictFromCaches([[maybe_unused]] const void* address, [[maybe_unused]] size_t size) {
#ifdef __x86_64__
  for (size_t offset = 0; offset < size; offset += 64) {
    _mm_clflush(static_cast<const char*>(address) + offset);
  }
  _mm_mfence();
#endif
}
