#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/replica/stand_ins.h"
#include "core/scenario/scenario.h"

namespace streamscope::replica {

/// Fields with empty values are left out.
Step makeStep(StepKind kind,
              std::initializer_list<std::pair<std::string_view, std::string>> fields);

/// "1.5us", exactly.
std::string spelt(Nanos time);

/// With only what a name in a scenario can hold.
std::string identifier(std::string_view name);

/// Makes the steps for a trace's work, and declares the streams and the buffers that they use. A
/// trace does not say what memory was used, so each stream gets buffers of its own.
class WorkSteps {
 public:
  WorkSteps(const AnalysedTrace& run, const Dependencies& graph);

  /// As a step's field: empty for the default stream.
  std::string stream(StreamId id);
  Step operation(OpId id) { return operation(id, stream(trace_.ops[id].stream)); }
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

  Step operation(OpId id, const std::string& stream);
  Step transfer(OpId id, const std::string& stream);
  Node region(const std::string& name, Memory memory, const Op& op);
  std::string branch(StreamId launchedOn, std::size_t number);
  [[nodiscard]] std::set<OpId> predecessorsInGraph(OpId id) const;

  const AnalysedTrace& run_;
  const Trace& trace_;
  const Dependencies& graph_;
  std::vector<StandIn> standIns_;
  std::map<StreamId, std::string> names_;
  Node streams_ = Node::map();
  std::map<std::string, Buffer> buffers_;
};

}  // namespace streamscope::replica
