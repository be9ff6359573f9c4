#include "core/5_timeline/lookup.h"

#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/traces/labels.h"

namespace streamscope {

std::optional<Item> findLabelled(const TimelineModel& model, std::string_view reference) {
  const Trace& trace = model.trace();
  if (const std::vector<OpId> ops = findOps(trace, reference); !ops.empty()) {
    return model.find(ops.front());
  }
  const std::vector<CallId> calls = findCalls(trace, expand(trace.info.scenario), reference);
  return calls.empty() ? std::nullopt
                       : workOf(model, findCall(trace, trace.calls[calls.front()].position));
}

std::optional<Item> workOf(const TimelineModel& model, CallId call) {
  const std::optional<Item> item = model.find(call);
  const std::optional<Item> issued = item ? model.downstream(*item) : std::nullopt;
  return issued ? issued : item;
}

}  // namespace streamscope
