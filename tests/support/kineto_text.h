#pragma once

#include <string>
#include <string_view>

#include <fmt/core.h>

/// Events of PyTorch's profiler, each with a comma after it. Times are in microseconds.
namespace streamscope::test::kineto_text {

inline std::string event(std::string_view category, std::string_view name, int start, int duration,
                         std::string_view arguments) {
  return fmt::format(
      R"({{"ph": "X", "cat": "{}", "name": "{}", "pid": 9, "tid": 9, "ts": {}, "dur": {}, "args": {{{}}}}},)",
      category, name, start, duration, arguments);
}

/// Its start is its correlation id too.
inline std::string api(std::string_view name, int start, int duration = 5) {
  return event("cuda_runtime", name, start, duration, fmt::format(R"("correlation": {})", start));
}

inline std::string inStream(int stream, int call) {
  return fmt::format(R"("device": 0, "stream": {}, "correlation": {})", stream, call);
}

inline std::string launch(std::string_view name, int stream, int call, int start, int duration) {
  return api("cudaLaunchKernel", call) +
         event("kernel", name, start, duration, inStream(stream, call));
}

inline std::string manyLaunches(int count, std::string_view name = "work") {
  std::string events;
  for (int i = 1; i <= count; ++i) {
    events += launch(name, 7, 100 * i, 100 * i + 10, 50);
  }
  return events;
}

inline std::string kinetoFile(std::string events, std::string_view members = "") {
  events.pop_back();
  return fmt::format(R"({{"schemaVersion": 1, "traceEvents": [{}]{}}})", events, members);
}

}  // namespace streamscope::test::kineto_text
