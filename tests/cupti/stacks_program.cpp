// A program for stacks_test.py, which finds lines by their comments.

#include <chrono>
#include <csignal>
#include <cstdio>
#include <string_view>

#include <unistd.h>

#include "fake_cuda.h"

namespace {

using Clock = std::chrono::steady_clock;

int disturbances = 0;

[[gnu::always_inline]] inline void launch() {
  fakeCall("cuLaunchKernel");  // here: launch
}

[[gnu::noinline]] void sleepForInput() {
  disturbances += ::usleep(5000) != 0 ? 1 : 0;  // here: sleep
}

[[gnu::noinline]] void computeInput() {
  const Clock::time_point end = Clock::now() + std::chrono::milliseconds(5);
  while (Clock::now() < end) {  // here: compute
  }
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::string_view mode = argv[1];
  sigset_t all{};
  sigfillset(&all);
  if (mode == "blocked") {
    ::sigprocmask(SIG_BLOCK, &all, nullptr);
  }
  fakeInit();
  for (int i = 0; i < 40; ++i) {
    if (mode != "sleep") {
      computeInput();
    }
    if (mode != "compute") {
      sleepForInput();
    }
    for (int j = 0; j < 50; ++j) {
      launch();  // here: inlined
    }
    fakeCall("cuCtxSynchronize");  // here: sync
  }
  const timespec atOnce{};
  disturbances += ::sigtimedwait(&all, nullptr, &atOnce) > 0 ? 1 : 0;
  std::printf("disturbed %d times\n", disturbances);
}
