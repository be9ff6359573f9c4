#pragma once

#include <map>
#include <optional>

#include "core/4_scenario/codegen/kernel_functions.h"
#include "core/4_scenario/program/capture_plan.h"

namespace streamscope::codegen {

/// A program's calls as CUDA C++.
class Statements {
 public:
  Statements(const Program& program, const Identifiers& names, KernelFunctions& kernels);

  /// The main thread's calls, which start the other threads.
  Code run() { return block(0, program_.calls.size()); }
  /// Captures a graph, and instantiates it in `graphs` or updates what is there.
  Code build(const program::BuildGraph& build);
  [[nodiscard]] const CapturePlan& capturePlan() const { return plan_; }

  /// The plain calls, which need no stream.
  [[nodiscard]] Code allocate(Index<program::Buffer> id) const;
  [[nodiscard]] Code free(Index<program::Buffer> id) const;
  [[nodiscard]] Code waitForAll() const { return sync({}, {}); }
  /// Nothing if there is only one GPU.
  [[nodiscard]] Code useDevice(std::uint32_t device) const;

  /// The calls that mean the per-thread default stream, which CUDA's header does not declare.
  [[nodiscard]] const std::set<std::string>& perThreadCalls() const { return perThreadCalls_; }

 private:
  Code block(std::size_t begin, std::size_t end);
  Code threads(const program::Fork& fork);
  Code statement(const program::Call& call, const Code& stream);
  Code action(const program::Call& call, const Code& stream);
  Code kernel(const program::Call& call, const Code& stream);
  Code transfer(const program::Call& call, const Code& arguments, bool plainCall,
                const Code& stream);
  [[nodiscard]] Code batch(const program::Batch& batch, const Code& stream) const;
  [[nodiscard]] Code wordOf(Index<program::Flag> flag) const;
  [[nodiscard]] Code remark(const program::CacheCall& call) const;
  [[nodiscard]] Code sync(const program::Sync& sync, const Code& stream) const;
  [[nodiscard]] Code hostWork(const program::HostWork& work) const;
  [[nodiscard]] Code address(const program::Region& region) const;
  /// Its label, less the number that differs from round to round.
  [[nodiscard]] std::string_view nameOf(const program::Call& call) const;

  const Program& program_;
  const Identifiers& names_;
  KernelFunctions& kernels_;
  CapturePlan plan_{program_};
  std::map<StepId, std::optional<std::string_view>> labels_;  ///< Absent if a step has several.
  std::set<std::string> perThreadCalls_;
  bool hasPacedWork_ = false;
};

}  // namespace streamscope::codegen
