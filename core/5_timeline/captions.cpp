#include "core/5_timeline/captions.h"

#include "core/4_analysis/waits/sentences.h"

namespace streamscope {

std::vector<LegendEntry> legendOf(const TimelineModel& model, ViewOptions options) {
  std::vector<LegendEntry> entries;
  for (const Category category : model.categories()) {
    entries.push_back({category, std::string(nameOf(category))});
  }
  if (!model.trace().marks.empty() && model.grouping() == Grouping::Streams) {
    entries.push_back({MarkKind::Record, "event record"});
    entries.push_back({MarkKind::Wait, "event wait"});
  }
  if (options.criticalPath) {
    entries.push_back({LegendEntry::OnPath(), "critical path"});
  }
  if (options.waits) {
    for (const Cause cause : model.causes()) {
      entries.push_back({cause, "wait: " + std::string(titleOf(cause))});
    }
  }
  return entries;
}

std::string_view tagOf(const TimelineModel& model, const Lane& lane, bool hasTwoLines) {
  if (lane.kind == Lane::Kind::Ranges && !hasTwoLines) {
    return lane.detail;
  }
  return model.trace().processes.size() > 1 ? lane.owner : std::string_view();
}

}  // namespace streamscope
