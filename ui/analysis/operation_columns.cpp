#include "ui/analysis/operation_columns.h"

#include "core/3_trace/category.h"
#include "core/3_trace/names.h"
#include "core/4_analysis/waits/sentences.h"
#include "core/5_timeline/lookup.h"

namespace streamscope {
namespace {

QString tr(const char* text) {
  return DataTable::tr(text);
}

std::string_view labelOf(const AnalysedTrace& run, OpId op) {
  return op ? shortLabelOf(run.trace, op) : "";
}

}  // namespace

std::vector<DataTable::Column> operationColumns(const std::shared_ptr<const AnalysedTrace>& run) {
  const auto op = [run](std::size_t row) { return run->trace.ops[OpId(row)]; };
  const auto release = [run](std::size_t row) { return run->analysis.waits.releaseOf(OpId(row)); };
  return {
      {tr("Operation"), [=](std::size_t row) { return labelOf(*run, OpId(row)); }},
      {tr("Stream"), [=](std::size_t row) { return run->trace.streamName(op(row).stream); }},
      {tr("Kind"), [=](std::size_t row) { return nameOf(categoryOf(op(row))); }},
      {tr("Cause"), [=](std::size_t row) { return titleOf(release(row).cause); }},
      {tr("Blocked by"), [=](std::size_t row) { return labelOf(*run, release(row).blocker); }},
      {tr("Waited"), {}, [=](std::size_t row) { return run->analysis.waits.totalOf(OpId(row)); }},
      {tr("Started"), {}, [=](std::size_t row) { return op(row).start; }},
      {tr("Took"), {}, [=](std::size_t row) { return op(row).end - op(row).start; }},
  };
}

DataTable::Wanted operationsIn(const std::shared_ptr<const AnalysedTrace>& run,
                               std::optional<TimeRange> range) {
  return [run, range](std::size_t row) {
    return !range || isIn(*range, {run->trace.ops[OpId(row)].start, run->trace.ops[OpId(row)].end});
  };
}

std::vector<DataTable::Column> kernelColumns(
    const std::shared_ptr<const Trace>& trace,
    const std::shared_ptr<const std::vector<KernelTotal>>& totals) {
  const auto of = [totals](std::size_t row) -> const KernelTotal& { return (*totals)[row]; };
  return {
      {.title = tr("Name"),
       .text = [=](std::size_t row) { return of(row).nameIn(*trace); },
       .isWide = true},
      {tr("Kind"),
       [=](std::size_t row) { return nameOf(categoryOf(trace->ops[of(row).longest])); }},
      {tr("Count"),
       {},
       [=](std::size_t row) { return static_cast<Nanos>(of(row).count); },
       [](Nanos count) { return QLocale().toString(qlonglong{count}); }},
      {tr("Total"), {}, [=](std::size_t row) { return of(row).total; }},
      {tr("Share"),
       {},
       [=](std::size_t row) { return std::lround(10 * of(row).percent); },
       [](Nanos tenths) { return QStringLiteral("%1.%2%").arg(tenths / 10).arg(tenths % 10); }},
      {tr("Mean"), {}, [=](std::size_t row) { return of(row).mean(); }},
      {tr("Shortest"), {}, [=](std::size_t row) { return of(row).least; }},
      {tr("Longest"), {}, [=](std::size_t row) { return of(row).most; }},
  };
}

std::vector<DataTable::Column> changeColumns(const std::shared_ptr<const ComparedRuns>& runs) {
  using Outcome = Comparison::Outcome;
  using OpChange = Comparison::OpChange;
  const auto label = [runs](std::size_t row) {
    const OpChange& change = runs->changes.ops[row];
    return change.after ? labelOf(*runs->after, change.after->op)
                        : labelOf(*runs->before, change.before->op);
  };
  const auto cause = [runs](std::optional<Outcome> OpChange::*side) {
    return [=](std::size_t row) {
      const std::optional<Outcome>& outcome = runs->changes.ops[row].*side;
      return outcome ? titleOf(outcome->cause) : "not in this run";
    };
  };
  const auto growth = [runs](Nanos Outcome::*time) {
    return [=](std::size_t row) {
      const auto& [before, after] = runs->changes.ops[row];
      return before && after ? std::optional((*after).*time - (*before).*time) : std::nullopt;
    };
  };
  return {
      {tr("Operation"), label},
      {tr("Cause before"), cause(&OpChange::before)},
      {tr("Cause now"), cause(&OpChange::after)},
      {tr("Δ wait"), {}, growth(&Outcome::waited)},
      {tr("Δ start"), {}, growth(&Outcome::start)},
      {tr("Δ duration"), {}, growth(&Outcome::duration)},
  };
}

}  // namespace streamscope
