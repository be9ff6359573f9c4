#pragma once

#include <string>

#include <gmock/gmock.h>

#include "core/7_session/run/worker_client.h"
#include "tests/support/support.h"

namespace streamscope::test {

/// Skips, with the reason, where there is no GPU.
class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string reason = whyNoGpu(); !reason.empty()) {
      GTEST_SKIP() << "needs a GPU: " << reason;
    }
  }

  /// The median of `runs` runs by the real worker. Throws if it fails.
  static Trace measured(const std::string& scenario, std::uint32_t runs = 3) {
    return wholeTrace(runOnGpu({{"test", scenario}, runs}));
  }
};

}  // namespace streamscope::test
