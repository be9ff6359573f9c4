#pragma once

#include <map>
#include <vector>

#include "core/3_trace/records/records.h"

namespace streamscope::kineto {

/// Makes stacks of `python_function` events, which give the time of each call of a Python function.
/// They give the line at which the function starts, and not the line that it had reached.
class PythonCalls {
 public:
  /// `name` is like "train.py(80): step".
  void add(TimeRange time, std::uint32_t thread, std::string_view name);

  /// Gives each CUDA call in `records` its stack, and adds samples as a recording would have them.
  void addStacksTo(activity::Records& records);

 private:
  struct Span {
    TimeRange time;
    StringId name;
  };

  class Sweep;

  StringPool names_;
  std::map<std::uint32_t, std::vector<Span>> threads_;
};

}  // namespace streamscope::kineto
