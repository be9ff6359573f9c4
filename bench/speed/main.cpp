#include <benchmark/benchmark.h>

#include "tests/window_driver/window_driver.h"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const streamscope::test::TestApplication application(argc, argv);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
