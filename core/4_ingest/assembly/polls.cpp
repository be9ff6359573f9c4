#include "core/4_ingest/assembly/polls.h"

#include <unordered_map>
#include <unordered_set>

#include "core/3_trace/functions_by_name.h"
#include "core/3_trace/order/tolerances.h"

namespace streamscope::activity {

void foldPolls(Records& records) {
  // Allocators and watchdogs ask about a few events in a row, and wait for none.
  constexpr std::size_t kLeastRefusals = 8;
  std::unordered_set<std::uint32_t> answered;
  for (const HostSync& sync : records.hostSyncs) {
    answered.insert(sync.correlation);
  }
  FunctionsByName functions(records.names);
  std::unordered_map<std::uint32_t, std::vector<ApiCall*>> refusedByThread;
  std::unordered_set<std::uint32_t> folded;
  for (ApiCall& call : records.calls) {
    std::vector<ApiCall*>& refused = refusedByThread[call.thread];
    if (!refused.empty() && (refused.back()->name != call.name ||
                             call.time.start - refused.back()->time.end > kHandOver)) {
      refused.clear();
    }
    if (functions[call.name].tells != Tells::Query) {
      continue;
    }
    if (!answered.contains(call.correlation)) {
      refused.push_back(&call);
      continue;
    }
    if (refused.size() >= kLeastRefusals) {
      call.time.start = refused.front()->time.start;
      call.isPoll = true;
      for (const ApiCall* each : refused) {
        folded.insert(each->correlation);
      }
    }
    refused.clear();
  }
  if (!folded.empty()) {
    std::erase_if(records.calls,
                  [&](const ApiCall& call) { return folded.contains(call.correlation); });
    std::ranges::stable_sort(records.calls, {},
                             [](const ApiCall& call) { return call.time.start; });
  }
}

}  // namespace streamscope::activity
