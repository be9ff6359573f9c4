// One kernel for each kind of instruction that `readMachineCode` knows, and some that it passes
// over.

extern "C" __global__ void plain(int* to, const int* from) {
  *to = from[0] + __ldg(from + 1);
}

extern "C" __global__ void counts(int* to) {
  atomicAdd(to, 2);
  to[atomicAdd(to + 1, 1)] = 1;
}

extern "C" __global__ void addsZero(int* to, int* flag) {
  *to = atomicAdd(flag, 0);
}

extern "C" __global__ void exchanges(int* to, int* flag) {
  *to = atomicExch(flag, 1);
}

extern "C" __global__ void polls(int* to, const volatile int* flag) {
  *to = *flag;
}

extern "C" __global__ void signals(volatile int* flag) {
  *flag = 1;
}

extern "C" __global__ void swaps(int* to, int* flag) {
  *to = atomicCAS(flag, 0, 1);
}

#if __CUDA_ARCH__ >= 900

extern "C" __global__ void waits() {
  cudaGridDependencySynchronize();
}

extern "C" __global__ void loadsTensor(const void* map) {
  asm volatile(
      "cp.async.bulk.tensor.1d.shared::cta.global.mbarrier::complete_tx::bytes [%0], [%1, {0}], "
      "[%0];" ::"r"(0),
      "l"(map));
}

extern "C" __global__ void storesTensor(const void* map) {
  asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%1, {0}], [%0];" ::"r"(0),
               "l"(map));
}

#endif
