#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/4_scenario/document/scenario.h"
#include "core/4_scenario/profile/profile.h"
#include "core/6_experiment/replica/stand_ins.h"

namespace streamscope::replica {

/// Fields with empty values are left out.
Step makeStep(StepKind kind,
              std::initializer_list<std::pair<std::string_view, std::string>> fields);

/// "1.5us", exactly.
std::string spelt(Nanos time);

/// Without "$", which would begin an expression, or "#", which would number an operation.
std::string label(std::string_view name);

/// With only what a name in a scenario can hold.
std::string identifier(std::string_view name);

/// Makes the steps for a trace's work, and declares the streams and the buffers that they use. A
/// trace does not say what memory was used, so each stream gets buffers of its own.
class WorkSteps {
 public:
  WorkSteps(const AnalysedTrace& run, const Profile& machine);

  /// As a step's field: empty for the default stream.
  std::string stream(StreamId id);
  /// Its own step comes last, after one for any unseen work that held it.
  void add(OpId id, std::vector<Step>& steps) { add(id, stream(trace_.ops[id].stream), steps); }
  [[nodiscard]] Step unseen(const UnseenWork& work, const std::string& stream) const;
  /// Whether its step is a copy without Async, which holds the host as the traced call did.
  [[nodiscard]] bool isPlainCopy(OpId id) const;
  /// For the operations of one launch, from `first` up to `last`.
  Step graph(OpId first, OpId last);
  /// One that was traced whole.
  Step graph(const Range& launch);
  /// Of memory that it declares for the purpose.
  Step release(DeviceId device);

  void declareIn(Scenario& scenario) const;

 private:
  struct Buffer {
    Memory memory = Memory::Device;
    DeviceId device;
    Bytes size = 1;
  };

  void add(OpId id, const std::string& stream, std::vector<Step>& steps);
  Step operation(OpId id, const std::string& stream);
  [[nodiscard]] Step hold(const std::string& name, Nanos time, const std::string& stream,
                          const std::string& note) const;
  [[nodiscard]] std::string nameOfWork(OpId id) const;
  Step transfer(OpId id, const std::string& stream);
  Node region(const std::string& name, Memory memory, const Op& op);
  std::string branch(StreamId launchedOn, std::size_t number);
  [[nodiscard]] std::set<OpId> predecessorsInGraph(OpId id) const;

  const AnalysedTrace& run_;
  const Trace& trace_;
  const Dependencies& graph_;
  const Profile& machine_;
  std::vector<Partition> partitions_;
  std::vector<StandIn> standIns_;
  std::set<CallId> coldLaunches_;
  StreamId legacy_;  ///< The stream that becomes the scenario's default stream.
  std::map<StreamId, std::string> names_;
  Node streams_ = Node::map();
  std::map<std::string, Buffer> buffers_;
};

}  // namespace streamscope::replica
