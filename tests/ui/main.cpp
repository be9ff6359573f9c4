// `window-tests drag_test` runs the tests of drag_test.cpp. Further arguments go to Qt Test.

#include <fmt/core.h>

#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"

int main(int argc, char** argv) {
  using namespace streamscope::test;
  const auto found = windowTests().find(argc > 1 ? argv[1] : "");
  if (found == windowTests().end()) {
    fmt::print(stderr, "The first argument must be one of these:\n");
    for (const auto& [name, make] : windowTests()) {
      fmt::print(stderr, "  {}\n", name);
    }
    return 2;
  }
  const TestApplication application(argc, argv);
  return QTest::qExec(found->second().get(), argc - 1, argv + 1);
}
