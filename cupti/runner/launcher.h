#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "cupti/runner/kernels.h"
#include "cupti/runner/resources.h"

namespace streamscope {

/// Launches a program's kernels, and keeps the flags that they share with the host.
class Launcher {
 public:
  /// Loads the kernels. The program must suit its GPUs.
  Launcher(const Program& program, const Resources& resources);

  static std::int64_t blocksPerSm(const program::Kernel& kernel, std::uint32_t device);

  /// Clears the flags, and starts the time-out on every GPU. Returns with them idle. A warm-up
  /// waits for no flag, and leaves cold kernels unloaded.
  void startRun(Nanos timeout, Nanos longestSpin, bool warmUp);

  /// `call` is a kernel of the program, or of one of its graphs.
  cudaError_t launch(const program::Call& call, cudaStream_t stream);

  cudaError_t issue(const program::WaitValue& wait, cudaStream_t stream) const;
  cudaError_t issue(const program::WriteValue& write, cudaStream_t stream) const;
  /// Ends every stream's wait for a value, until a stream writes that value again.
  void releaseStreams() const;

  void signal(Index<program::Flag> flag) const;
  [[nodiscard]] bool hasReached(Index<program::Flag> flag, std::uint32_t count) const;
  /// Whether a kernel was cut short by the time-out.
  [[nodiscard]] bool gaveUp() const;

 private:
  using Shape = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;

  void plan(const program::Call& call);
  [[nodiscard]] Shape shapeOf(const program::Call& call) const;
  [[nodiscard]] Nanos blockTime(const program::Call& call) const;
  [[nodiscard]] kernels::Flag* address(Index<program::Flag> flag) const;
  /// The one half of a flag that is signalled, if a stream waits for it or writes it.
  [[nodiscard]] std::uint32_t& wordOf(Index<program::Flag> flag) const;
  [[nodiscard]] kernels::WorkArguments argumentsOf(const program::Call& call) const;

  const Program& program_;
  const Resources& resources_;
  Allocation mailbox_;
  Allocation flags_;
  std::map<Shape, Nanos> blocksPerWave_;  ///< By GPU, threads and shared memory.
  std::vector<Allocation> counters_;      ///< By GPU: every `relay` and `blocksDone`.
  std::vector<std::size_t> counterCounts_;
  std::unordered_map<const program::Call*, std::size_t> firstCounter_;
  bool warmUp_ = false;
};

}  // namespace streamscope
