#pragma once

// The GPU's clock in nanoseconds, whatever the SM's clock rate.
__device__ inline unsigned long long globalTimer() {
  unsigned long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}
