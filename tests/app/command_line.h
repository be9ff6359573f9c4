#pragma once

#include <algorithm>

#include <gmock/gmock.h>

#include "core/1_base/installation.h"
#include "tests/support/support.h"

namespace streamscope::test {

inline Outcome streamscope(const std::vector<std::string>& arguments) {
  return runProgram(installation::desktopProgram().replace_filename("streamscope"), arguments);
}

inline void expectOneError(const Outcome& result, int code, const std::string& message) {
  EXPECT_EQ(result.code, code);
  EXPECT_THAT(result.errors,
              testing::AllOf(testing::StartsWith("error: "), testing::HasSubstr(message)));
  EXPECT_EQ(std::ranges::count(result.errors, '\n'), 1) << result.errors;
}

/// With no GPU and no display.
class CommandLine : public testing::Test {
 protected:
  ScopedVariable noGpu{"CUDA_VISIBLE_DEVICES", ""};
  ScopedVariable noX11{"DISPLAY", ""};
  ScopedVariable noWayland{"WAYLAND_DISPLAY", ""};
  ScopedVariable noPlatform{"QT_QPA_PLATFORM", ""};
  Folder folder;
  std::string recording = dataFile("every-step.sstrace");
  std::string scenario = folder.with("mine.yaml", "steps: [kernel: {duration: 1ms}]\n");
};

}  // namespace streamscope::test
