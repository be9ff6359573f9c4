// An OpenACC loop with an everyday fault. See docs/benchmarks.md. Build it with GCC's offloading:
//   gcc -O2 -g -no-pie -fopenacc -foffload=nvptx-none -foffload-options=-Wa,--no-verify
// A comment `slow: ID` marks the line at fault, with the finding that it should get.

#include <fcntl.h>
#include <openacc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>

enum { kWarmUp = 10, kTimed = 60, kFields = 2, kCells = 1 << 22 };

static volatile float forcing = 0.3f;

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

static int ascending(const void* a, const void* b) {
  return (*(const long*)a > *(const long*)b) - (*(const long*)a < *(const long*)b);
}

static void evolve(float* field, float rate, int queue) {
#pragma acc parallel loop gang vector present(field[0 : kCells]) async(queue)
  for (int cell = 0; cell < kCells; ++cell) {
    float value = field[cell];
#pragma acc loop seq
    for (int i = 0; i < 16000; ++i) {
      value = value * rate + 1;
    }
    field[cell] = value;
  }
}

// The host's share of a step, which needs nothing from the GPU.
static void advance_forcing(void) {
  float value = forcing;
  for (int i = 0; i < 1000000; ++i) {
    value = 3.9f * value * (1 - value);
  }
  forcing = value;
}

// The host waits for the queues before it does its own share. The twin waits afterwards.
void early_wait(float* fields, bool fixed) {
  for (int queue = 0; queue < kFields; ++queue) {
    evolve(fields + queue * kCells, forcing, queue);
  }
  if (fixed) {
    advance_forcing();
  }
#pragma acc wait  // slow: sync_stall
  if (!fixed) {
    advance_forcing();
  }
}

int main(int argc, char** argv) {
  const bool fixed = argc == 3 && strcmp(argv[2], "--fixed") == 0;
  if (argc != 2 + fixed || strcmp(argv[1], "early_wait") != 0) {
    fprintf(stderr, "usage: %s early_wait [--fixed]\n", argv[0]);
    return 2;
  }
  const char* lock = getenv("LOOPS_LOCK");
  if (lock) {  // One program at a time uses the GPU.
    flock(open(lock, O_WRONLY | O_CREAT, 0600), LOCK_EX);
  }
  acc_init(acc_device_nvidia);  // Fail rather than fall back to the host.

  static float fields[kFields * kCells];
  long times[kWarmUp + kTimed];
#pragma acc data copyin(fields)
  for (int i = 0; i < kWarmUp + kTimed; ++i) {
    const long start = now();
    early_wait(fields, fixed);
    times[i] = now() - start;
  }

  long* timed = times + kWarmUp;
  long total = 0;
  for (int i = 0; i < kTimed; ++i) {
    total += timed[i];
  }
  qsort(timed, kTimed, sizeof *timed, ascending);
  printf("{\"iterations\": %d, \"mean_ns\": %ld, \"median_ns\": %ld}\n", kTimed, total / kTimed,
         timed[kTimed / 2]);
}
