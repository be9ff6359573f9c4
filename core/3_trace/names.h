#pragma once

#include <string>
#include <string_view>

#include "core/3_trace/trace.h"

namespace streamscope {

/// "reduce" for "void cub::(anonymous namespace)::reduce<int, 4>(int*)". What is not a C++
/// function's name stays as it is.
std::string_view shortName(std::string_view name);

/// For where there is room for a few words.
inline std::string_view shortLabelOf(const Trace& trace, OpId id) {
  const std::string_view label = trace.strings[trace.ops[id].label];
  return trace.isOfProgram() && trace.ops[id].kind == OpKind::Kernel ? shortName(label) : label;
}

/// "step" for "step 12", and "ProfilerStep" for "ProfilerStep#3".
std::string withoutNumbers(std::string_view name);

/// The name of a C++ symbol as it was written; any other name as it is.
std::string demangled(std::string_view symbol);

/// "python (4021)", or "process 4021" if the trace does not name it.
std::string processTitle(const Trace& trace, std::uint32_t process);

}  // namespace streamscope
