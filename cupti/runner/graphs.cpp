#include "cupti/runner/graphs.h"

#include "cupti/runner/cuda_check.h"

namespace streamscope {

Graphs::Graphs(const Program& program, Issue issue)
    : program_(program), issue_(std::move(issue)), plan_(program) {
  for (const Index<program::Stream> like : plan_.lanes) {
    lanes_.push_back(createStream({.kind = StreamKind::NonBlocking,
                                   .priority = program[like].priority,
                                   .device = program[like].device}));
  }
  for (const std::uint32_t device : plan_.marks) {
    marks_.push_back(createEvent({.timing = false, .device = device}));
  }
  while (executables_.size() < program.graphs.size()) {
    executables_.emplace_back(nullptr, cudaGraphExecDestroy);
  }
}

void Graphs::prepare() {
  for (const auto id : Indices<program::Graph>(program_.graphs.size())) {
    if (!program_[id].updated) {
      build({id});
      cudaStream_t origin = lanes_[plan_.captures[id.value()].origin].get();
      check(cudaGraphUpload((*this)[id], origin), "upload a graph");
      check(cudaStreamSynchronize(origin), "upload a graph");
    }
  }
}

Owned<cudaGraph_t> Graphs::capture(Index<program::Graph> id) {
  constexpr std::string_view kAction = "capture a graph";
  const auto& [origin, moves] = plan_.captures[id.value()];
  useDevice(program_[id].device);
  check(cudaStreamBeginCapture(lanes_[origin].get(), cudaStreamCaptureModeRelaxed), kAction);
  for (const auto& [kind, lane, item] : moves) {
    if (kind == CapturePlan::Move::Kind::Node) {
      issue_(program_[id].nodes[item].call, lanes_[lane].get());
    } else if (kind == CapturePlan::Move::Kind::Record) {
      check(cudaEventRecord(marks_[item].get(), lanes_[lane].get()), kAction);
    } else {
      check(cudaStreamWaitEvent(lanes_[lane].get(), marks_[item].get(), 0), kAction);
    }
  }
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(lanes_[origin].get(), &graph), kAction);
  return {graph, cudaGraphDestroy};
}

void Graphs::build(const program::BuildGraph& build) {
  const Owned<cudaGraph_t> graph = capture(build.graph);
  if (build.updates) {
    cudaGraphExecUpdateResultInfo result{};
    check(cudaGraphExecUpdate((*this)[build.graph], graph.get(), &result), "update a graph");
    return;
  }
  Owned<cudaGraphExec_t>& executable = executables_[build.graph.value()];
  executable.reset();
  cudaGraphExec_t handle = nullptr;
  check(cudaGraphInstantiate(
            &handle, graph.get(),
            program_[build.graph].hasNodePriorities ? cudaGraphInstantiateFlagUseNodePriority : 0),
        "instantiate a graph");
  executable.reset(handle);
}

}  // namespace streamscope
