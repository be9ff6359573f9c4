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

/// Adds a part of an iteration, unless that is tiny.
void addShare(std::vector<Paragraph>& text, const Loop& loop, Nanos time, const std::string& what,
              Paragraph::Swatch swatch) {
  if (const double percent = percentOf(time, loop.mean()); percent >= 0.5) {
    text.push_back({{{formatDuration(time)},
                     {fmt::format(" ({:.0f}%) \u00A0", percent), {}, Emphasis::Faint},
                     {what}},
                    swatch});
  }
}

std::vector<Paragraph> explainRanks(const Analysis& analysis, const Loop& loop) {
  std::vector<Paragraph> text;
  for (const Rank rank : ranksToShow(*analysis.job, analysis.ofJob)) {
    const JobFigures::OfRank& own = analysis.ofJob.ranks[analysis.job->find(rank).value_or(0)];
    text.push_back({{{fmt::format("Rank {}", rank.value()), {}, Emphasis::Strong},
                     {", in a mean iteration"}}});
    addShare(text, loop, own.compute, "computing", Category::Kernel);
    addShare(text, loop, own.exposed, "only moving data", Category::Communication);
    addShare(text, loop, own.blocked - own.exposed, "waiting for other ranks", Cause::OtherRank);
    addShare(text, loop, loop.mean() - own.compute - own.blocked, "idle, or copying",
             Category::HostWork);
  }
  return text;
}

std::vector<Paragraph> explainIteration(const Loop& loop, const GpuTime& gpu) {
  constexpr std::array<Paragraph::Swatch, kEnumNames<IdleCause>.size()> kSwatches{
      Category::HostWork,  Cause::Sync,         Cause::Launch,
      Cause::PageableCopy, Cause::ImplicitSync, Category::Alone};
  std::vector<Paragraph> text{{{{"The GPU", {}, Emphasis::Strong}, {", in a mean iteration"}}}};
  addShare(text, loop, loop.perIteration(gpu.busy), "busy", Category::Kernel);
  for (const auto& [cause, time] : gpu.longestIdleFirst()) {
    addShare(text, loop, loop.perIteration(time), fmt::format("idle: {}", titleOf(cause)),
             kSwatches.at(static_cast<std::size_t>(cause)));
  }
  return text;
}

}  // namespace

std::vector<Paragraph> explanationOf(const TimelineModel& model,
                                     const std::optional<Item>& selected) {
  const bool canWait =
      selected && (selected->kind == ItemKind::Op || selected->kind == ItemKind::Call);
  if (canWait) {
    return explainItem(model, *selected);
  }
  if (!model.loop()) {
    return explainCriticalPath(model);
  }
  const Analysis& analysis = model.analysis();
  return analysis.ofJob.traffic.empty() ? explainIteration(*analysis.loop, model.loop()->gpuTime)
                                        : explainRanks(analysis, *analysis.loop);
}

}  // namespace streamscope
