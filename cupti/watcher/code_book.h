#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "core/3_trace/races/forecast.h"
#include "core/3_trace/races/machine_code.h"
#include "cupti/patches/protocol.h"
#include "cupti/watcher/libraries.h"

namespace streamscope::watcher {

/// Patches go on and off for a whole module.
struct Module {
  CUmodule handle = nullptr;
  CUcontext context = nullptr;
  std::optional<races::FactsByKernel> facts;
  std::atomic<bool> isPatched = false;
  std::atomic<bool> isUnloaded = false;

  // Under the watcher's lock.
  bool refusesPatches = false;
  Nanos lastWatched = 0;
  /// How long it stays patched after that. It doubles whenever that was too short.
  Nanos patience = 100 * kMillisecond;
};

/// The blocks, the threads and the shared memory of a launch.
using Grid = std::array<unsigned, 7>;

struct Kernel {
  struct Parameter {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  /// From either way in which a launch can give its arguments.
  [[nodiscard]] races::Words wordsOf(void** arguments, void** extra) const;

  std::string_view name;
  std::shared_ptr<Module> module;  ///< Null if it is not known.
  std::vector<Parameter> parameters;
  races::CodeFacts facts;
  std::uint64_t codeStart = 0;

  // Under the watcher's lock.
  std::optional<patches::FlagInstructions> flagInstructions;
  std::map<Grid, std::shared_ptr<races::Forecast>> forecasts;
};

/// The program's modules and kernels. It has locks of its own, so the driver's callbacks can use
/// it.
class CodeBook {
 public:
  /// It patches the module at once: later, that would have to wait for its kernels to end.
  void moduleLoaded(const Sanitizer_ResourceModuleData& loaded);
  void moduleUnloaded(CUmodule handle);

  /// For a `CUfunction`, or a `CUkernel` in that context. This may load it, and so block.
  std::shared_ptr<Kernel> kernelFor(CUfunction handle, CUcontext context);
  /// A copy that lasts as long as the process.
  std::string_view keep(std::string_view name);

  /// None of the module's kernels may be running. Returns whether it succeeded.
  bool setPatched(Module& module, bool patched);

 private:
  std::shared_ptr<Kernel> describe(CUfunction function);

  std::mutex patching_;
  std::mutex mutex_;  ///< It is never held in a call of CUDA's.
  std::map<CUmodule, std::shared_ptr<Module>> modules_;
  std::map<std::pair<CUfunction, CUcontext>, std::shared_ptr<Kernel>> kernels_;
  std::set<std::string, std::less<>> names_;
};

}  // namespace streamscope::watcher
