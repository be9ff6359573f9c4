#pragma once

#include <optional>
#include <span>

#include <cupti.h>  // Only for the structs of the arguments of each function.

#include "core/2_rules/cuda_functions.h"
#include "cupti/watcher/transfer.h"
#include "cupti/watcher/watcher.h"

namespace streamscope::watcher {

struct Call;

/// What is done around some of the driver's functions. Their variants for per-thread default
/// streams have the same arguments.
struct Hook {
  std::string_view pattern;  ///< Of the name, without "_ptsz" or "_ptds". A "*" matches any text.
  void (*before)(Call&) = nullptr;
  void (*after)(Call&) = nullptr;
};

/// For kernels, copies, memsets, values, callbacks and stream-ordered memory.
std::span<const Hook> workHooks();
/// For events, syncs and streams.
std::span<const Hook> orderHooks();
std::span<const Hook> graphHooks();

/// A call of the driver's, from its start to its end. The callbacks within it run under the
/// driver's locks, so they only read and write this.
struct Call {
  template <class Arguments>
  [[nodiscard]] const Arguments& arguments() const {
    return *static_cast<const Arguments*>(data->functionParams);
  }
  /// As it ends.
  [[nodiscard]] bool succeeded() const {
    return *static_cast<const CUresult*>(data->functionReturnValue) == CUDA_SUCCESS;
  }
  /// The driver returns the variable that it shows to the callback.
  void returnInstead(CUresult result) const {
    *static_cast<CUresult*>(const_cast<void*>(data->functionReturnValue)) = result;
  }

  /// Finds its stream. Returns false if the call only adds to a capture, or has no context.
  bool enter(CUstream handle);
  /// The same for a call that issues an operation, whose stack it takes.
  bool enterWork(CUstream handle);
  // With the lock free, these launch what has to come just before such an operation, and after it.
  void beginWork() const;
  void leaveWork();
  /// If it has added to a capture, gives the new nodes its stack.
  void nameCapturedNodes() const;

  /// With the lock held.
  [[nodiscard]] races::Origin originOf(std::string_view label) const;
  void describe(const Op& op, std::string_view label, bool hasEnded = false) const;
  /// Notes the call itself for the timeline.
  void addToJournal() const;

  Watcher& watcher;
  const Sanitizer_CallbackData* data = nullptr;
  const CudaFunction& function;
  bool hasPerThreadDefault = false;
  std::uint32_t correlation = 0;
  Nanos start = 0;
  FrameId stack;

  std::optional<Stream> stream;
  bool isWork = false;
  CUstream captured = nullptr;  ///< Its stream, if that is being captured.
  std::vector<races::WorkPtr> awaited;

  Launch launch;
  KernelWatch::Plans plans;
  Transfer transfer;
  bool isBatch = false;            ///< Its copies are read from its arguments.
  std::optional<Stripes> ordered;  ///< The memory that it allocates or frees in a stream.

  /// What the launch of a graph shows of each node.
  struct NodeRun {
    std::optional<std::size_t> plan;
    bool isArmed = false;
  };
  std::shared_ptr<Graph> graph;
  std::vector<NodeRun> nodes;
  const void* dataOfGraph = nullptr;  ///< For the patches of all its kernels.
};

}  // namespace streamscope::watcher
