#include "core/5_timeline/explanation.h"

#include <fmt/core.h>

#include "core/4_analysis/waits/sentences.h"

namespace streamscope {
namespace {

using Emphasis = Phrase::Emphasis;

Phrase linkTo(const TimelineModel& model, const Item& item) {
  return {std::string(model.labelOf(item)), item};
}

void listWaits(const TimelineModel& model, const Item& item, std::vector<Paragraph>& text) {
  constexpr std::size_t kMostShown = 50;
  constexpr auto kGrounds = makeNames(" A CUDA rule.", " Inferred.", "");
  const WaitSpan waits = model.waitsOf(item);
  for (const Wait wait : waits | std::views::take(kMostShown)) {
    const Sentence sentence =
        (item.kind == ItemKind::Op ? describeWaitOfOp : describeWaitOfCall)(model.trace(), wait);
    const std::string_view grounds = kGrounds.at(static_cast<std::size_t>(wait.evidence));
    text.push_back({{{sentence.before},
                     {sentence.subject, model.blockerOf(wait)},
                     {sentence.after},
                     {std::string(grounds), {}, Emphasis::Faint}},
                    wait.cause});
  }
  if (waits.size() > kMostShown) {
    text.push_back({{{fmt::format("And {} more times.", waits.size() - kMostShown)}}});
  }
}

std::vector<Paragraph> explainItem(const TimelineModel& model, const Item& item) {
  const WaitSpan waits = model.waitsOf(item);
  const Phrase name{std::string(model.labelOf(item)), {}, Emphasis::Strong};
  if (waits.empty()) {
    return {{{name, {" did not wait for anything."}}}};
  }
  std::vector<Paragraph> text{{{name, {waits.size() == 1 ? " waited" : " waited, in turn,"}}}};
  listWaits(model, item, text);
  const std::optional<Item> call = model.upstream(item);
  if (!call) {
    return text;
  }
  // If nothing blocked it on the GPU, what kept it from starting sooner is on the host.
  const std::optional<Item> before = model.neighbour(*call, -1);
  if (waits.back().cause == Cause::Launch && before && !model.waitsOf(*before).empty()) {
    text.push_back({{{"The host could not "},
                     {"issue it", call},
                     {" until "},
                     linkTo(model, *before),
                     {" had returned, which waited"}}});
    listWaits(model, *before, text);
  } else {
    text.push_back({{{"It was issued by "}, linkTo(model, *call), {"."}}});
  }
  return text;
}

std::vector<Paragraph> explainCriticalPath(const TimelineModel& model) {
  const CriticalPath& path = model.analysis().path;
  std::vector<Paragraph> text{{{{"The critical path", {}, Emphasis::Strong}, {", by cause"}}}};
  for (const auto& [cause, time] : longestFirst(path.byCause)) {
    const std::string_view title =
        cause == Cause::Launch ? "host work and launches" : titleOf(cause);
    text.push_back({{{fmt::format("{} \u00A0{}", formatDuration(time), title)}}, cause});
  }
  OpId last;
  for (std::size_t i = path.pieces.size(); !last && i-- > 0;) {
    last = path.pieces[i].op;
  }
  if (last) {
    text.push_back(
        {{{"Select any operation, or walk back from "}, linkTo(model, *model.find(last)), {"."}}});
  }
  return text;
}

}  // namespace

std::vector<Paragraph> explanationOf(const TimelineModel& model,
                                     const std::optional<Item>& selected) {
  const bool canWait =
      selected && (selected->kind == ItemKind::Op || selected->kind == ItemKind::Call);
  return canWait ? explainItem(model, *selected) : explainCriticalPath(model);
}

}  // namespace streamscope
