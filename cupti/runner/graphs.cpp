#include "cupti/runner/graphs.h"

#include <map>

#include "cupti/runner/cuda_check.h"

namespace streamscope {
namespace {

constexpr std::string_view kCapture = "capture a graph";

}  // namespace

/// Streams and events of its own do the capturing: the legacy stream cannot, and an event that was
/// captured cannot be waited for afterwards.
Owned<cudaGraphExec_t> instantiate(
    const program::Graph& graph,
    const std::function<void(const program::Call&, cudaStream_t)>& issue) {
  const auto newStream = [&] {
    return createStream({.kind = StreamKind::NonBlocking, .device = graph.device});
  };
  const auto mark = [&](const Owned<cudaStream_t>& stream) {
    Owned<cudaEvent_t> event = createEvent({.timing = false, .device = graph.device});
    check(cudaEventRecord(event.get(), stream.get()), kCapture);
    return event;
  };
  const auto follow = [](const Owned<cudaStream_t>& stream, const Owned<cudaEvent_t>& event) {
    check(cudaStreamWaitEvent(stream.get(), event.get(), 0), kCapture);
  };

  const Owned<cudaStream_t> origin = newStream();
  check(cudaStreamBeginCapture(origin.get(), cudaStreamCaptureModeRelaxed), kCapture);
  const Owned<cudaEvent_t> start = mark(origin);
  std::map<Index<program::Stream>, Owned<cudaStream_t>> lanes;
  std::vector<Owned<cudaEvent_t>> ends;
  for (const program::Graph::Node& node : graph.nodes) {
    auto lane = lanes.find(node.call.stream);
    if (lane == lanes.end()) {
      lane = lanes.emplace(node.call.stream, newStream()).first;
      follow(lane->second, start);
    }
    for (const std::uint32_t earlier : node.after) {
      if (graph.nodes[earlier].call.stream != node.call.stream) {
        follow(lane->second, ends[earlier]);
      }
    }
    issue(node.call, lane->second.get());
    ends.push_back(mark(lane->second));
  }
  for (const auto& lane : lanes) {
    follow(origin, mark(lane.second));
  }

  cudaGraph_t handle = nullptr;
  check(cudaStreamEndCapture(origin.get(), &handle), kCapture);
  const Owned<cudaGraph_t> captured(handle, cudaGraphDestroy);
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, handle, 0), "instantiate a graph");
  Owned<cudaGraphExec_t> result(executable, cudaGraphExecDestroy);
  check(cudaGraphUpload(executable, origin.get()), "upload a graph");
  check(cudaStreamSynchronize(origin.get()), "upload a graph");
  return result;
}

}  // namespace streamscope
