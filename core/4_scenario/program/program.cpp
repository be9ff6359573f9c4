#include "core/4_scenario/program/program.h"

namespace streamscope::program {

std::vector<Index<Stream>> usedStreams(const Program& program) {
  std::vector<bool> used(program.streams.size());
  for (const Call& call : program.calls) {
    if (call.stream) {
      used[call.stream.value()] = true;
    }
  }
  std::vector<Index<Stream>> streams;
  for (const auto id : Indices<Stream>(used.size())) {
    if (used[id.value()]) {
      streams.push_back(id);
    }
  }
  return streams;
}

void startSchedules(Program& program) {
  std::vector<bool> started(program.threads.size());
  for (Call& call : program.calls) {
    if (const Fork* fork = call.as<Fork>()) {
      for (const Fork::Branch& branch : fork->branches) {
        started[branch.thread.value()] = false;
      }
    } else if (auto* work = std::get_if<HostWork>(&call.action);
               work != nullptr && work->duration) {
      work->isPaced = work->isPaced && started[call.thread.value()];
      started[call.thread.value()] = true;
    }
  }
}

std::size_t coldLaunches(const Program& program) {
  return std::ranges::count_if(
      program.calls, [](const Call& call) { return call.is<Kernel>() && call.as<Kernel>()->cold; });
}

}  // namespace streamscope::program
