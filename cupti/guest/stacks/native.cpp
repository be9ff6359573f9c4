#include "cupti/guest/stacks/native.h"

#include <algorithm>
#include <filesystem>
#include <span>

#include <link.h>
#include <unwind.h>

namespace streamscope::recorder {

std::vector<LoadedModule> loadedModules() {
  std::vector<LoadedModule> modules;
  const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* all) {
    LoadedModule module{info->dlpi_name, info->dlpi_addr, ~Address{0}, 0};
    for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
      if (segment.p_type == PT_LOAD) {
        module.start = std::min(module.start, module.bias + segment.p_vaddr);
        module.end = std::max(module.end, module.bias + segment.p_vaddr + segment.p_memsz);
      }
    }
    static_cast<std::vector<LoadedModule>*>(all)->push_back(std::move(module));
    return 0;
  };
  ::dl_iterate_phdr(add, &modules);
  for (LoadedModule& module : modules) {
    std::error_code unknown;
    if (module.path.empty()) {
      module.path = std::filesystem::read_symlink("/proc/self/exe", unknown);
    } else if (module.path.find('/') != std::string::npos) {
      module.path = std::filesystem::absolute(module.path, unknown);
    }
  }
  return modules;
}

void walkNative(const LoadedModule& boundary, std::vector<CodePoint>& points) {
  struct Walk {
    const LoadedModule& boundary;
    std::vector<CodePoint>& points;
  } walk{boundary, points};
  const auto step = [](_Unwind_Context* context, void* argument) {
    constexpr std::size_t kMostNativeFrames = 256;
    const Walk& state = *static_cast<Walk*>(argument);
    const Address returnsTo = _Unwind_GetIP(context);
    if (returnsTo == 0 || state.boundary.holds(returnsTo) ||
        state.points.size() == kMostNativeFrames) {
      return _URC_END_OF_STACK;
    }
    state.points.push_back({.position = returnsTo - 1});
    return _URC_NO_REASON;
  };
  points.clear();
  _Unwind_Backtrace(step, &walk);
}

}  // namespace streamscope::recorder
