#include "cupti/runner/callbacks.h"

#include <utility>

namespace streamscope {

Callbacks::Callbacks(const Program& program, const HostClock& clock) {
  const auto expect = [&](const program::Call& call, std::size_t position, std::size_t node) {
    if (const auto* callback = call.as<program::Callback>()) {
      Site& site = sites_[&call];
      site.clock = &clock;
      site.duration = callback->duration;
      site.spans.push_back({.tag = position, .graphNode = static_cast<std::uint32_t>(node)});
    }
  };
  for (std::size_t position = 0; position < program.calls.size(); ++position) {
    expect(program.calls[position], position, 0);
    if (const auto* launch = program.calls[position].as<program::LaunchGraph>()) {
      std::size_t number = 0;
      for (const program::Graph::Node& node : program[launch->graph].nodes) {
        expect(node.call, position, ++number);
      }
    }
  }
}

cudaError_t Callbacks::issue(const program::Call& call, cudaStream_t stream) {
  Site* const site = &sites_.at(&call);
  if (call.as<program::Callback>()->addCallback) {
    const auto adapter = [](cudaStream_t, cudaError_t, void* data) { run(data); };
    return cudaStreamAddCallback(stream, adapter, site, 0);
  }
  return cudaLaunchHostFunc(stream, run, site);
}

void Callbacks::run(void* site) {
  Site& self = *static_cast<Site*>(site);
  TimeRange& time = self.spans[self.runs++].time;
  time.start = self.clock->stamp();
  self.clock->spin(self.duration);
  time.end = self.clock->stamp();
}

std::vector<Annotations::Span> Callbacks::collect() {
  std::vector<Annotations::Span> all;
  for (auto& [call, site] : sites_) {
    const auto runs = static_cast<std::ptrdiff_t>(std::exchange(site.runs, 0));
    all.insert(all.end(), site.spans.begin(), site.spans.begin() + runs);
  }
  return all;
}

}  // namespace streamscope
