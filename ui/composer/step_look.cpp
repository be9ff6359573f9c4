#include "ui/composer/step_look.h"

#include <array>

#include "core/4_scenario/document/edit.h"
#include "ui/common/icons.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"

namespace streamscope {
namespace {

QIcon makeIcon(StepKind kind) {
  const auto bar = [](Category category) { return icon("bar", Theme::light().fill(category)); };
  using enum StepKind;
  switch (kind) {
    case Kernel:
      return bar(Category::Kernel);
    case Memset:
      return bar(Category::Memset);
    case Callback:
      return bar(Category::Callback);
    case Collective:
      return bar(Category::Communication);
    case Sync:
      return bar(Category::Alone);
    case Host:
      return bar(Category::HostWork);
    case Alloc:
    case Free:
    case RecordStream:
    case Register:
    case Unregister:
    case Prefetch:
    case Persist:
      return icon("memory");
    case Signal:
    case Await:
      return icon("flag");
    case Batch:
      return icon("duplicate");
    case Copy:
    case Record:
    case Wait:
    case Query:
    case Repeat:
    case Timer:
    case Graph:
    case Threads:
    case Thread:
      break;
  }
  return icon(toQt(nameOf(kind)));
}

}  // namespace

const QIcon& iconOf(StepKind kind) {
  static std::array<QIcon, kEnumNames<StepKind>.size()> icons;
  QIcon& kept = icons.at(static_cast<std::size_t>(kind));
  if (kept.isNull()) {
    kept = makeIcon(kind);
  }
  return kept;
}

QString summaryOf(const Step& step) {
  const auto field = [&](std::string_view name) {
    const Node& node = step.fields[name];
    return toQt(node.isScalar() ? node.text : node["buffer"].text + "[…]");
  };
  QStringList parts{field("label").isEmpty() ? field("name") : field("label"),
                    field("kind"),
                    field("size"),
                    field("event"),
                    field("flag"),
                    field("buffer"),
                    field("region"),
                    field("from").isEmpty() ? field("to") : field("from") + " → " + field("to"),
                    field("duration"),
                    field("total_duration")};
  for (const std::string_view count : {"times", "launches", "rounds"}) {
    parts << (field(count).isEmpty() ? "" : "× " + field(count));
  }
  if (!field("when").isEmpty()) {
    parts << "when " + field("when");
  }
  parts.removeAll(QString());
  return toQt(nameOf(step.kind)) + "  " + parts.join(", ");
}

QString shortNameOf(const Step& step) {
  for (const std::string_view field : {"label", "name"}) {
    if (!step.fields[field].empty()) {
      return oneLine(step.fields[field].text);
    }
  }
  return toQt(nameOf(step.kind));
}

QString nameOfSteps(const Scenario& scenario, std::span<const StepId> ids) {
  const Step* only = ids.size() == 1 ? findStep(scenario, ids.front()) : nullptr;
  return only != nullptr ? shortNameOf(*only) : toQt(counted(ids.size(), "step"));
}

}  // namespace streamscope
