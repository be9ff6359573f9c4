#include "ui/workspace/replica_request.h"

#include <algorithm>

#include <QCoreApplication>
#include <QStringList>

#include "core/1_base/error.h"
#include "core/6_experiment/replica/race_scenario.h"
#include "core/6_experiment/replica/replica.h"
#include "ui/common/qt_text.h"

namespace streamscope {
namespace {

QString tr(const char* text) {
  return QCoreApplication::translate("Replica", text);
}

template <class Row>
std::vector<TimeRange> timesOf(const Table<Row>& table, const std::vector<Index<Row>>& ids) {
  std::vector<TimeRange> times;
  times.reserve(ids.size());
  for (const Index<Row> id : ids) {
    times.push_back({table[id].start, table[id].end});
  }
  return times;
}

TimeRange widened(TimeRange range, const std::vector<TimeRange>& times) {
  for (const TimeRange time : times) {
    range = {std::min(range.start, time.start), std::max(range.end, time.end)};
  }
  return range;
}

TimeRange spanOf(const Trace& trace, const Finding& finding, TimeRange least) {
  return widened(widened(least, timesOf(trace.ops, finding.ops)),
                 timesOf(trace.calls, finding.calls));
}

QString describeCases(const Trace& trace, const Finding& finding, TimeRange range) {
  const std::vector<TimeRange> cases =
      finding.ops.empty() ? timesOf(trace.calls, finding.calls) : timesOf(trace.ops, finding.ops);
  const auto held =
      std::ranges::count_if(cases, [&](TimeRange time) { return range.touches(time); });
  return held == std::ssize(cases)
             ? tr("It has every case of the finding.")
             : tr("It has %L1 of the finding's %L2 cases.").arg(held).arg(cases.size());
}

QString describePart(const Trace& trace, TimeRange range) {
  const auto instant = [&](Nanos time) {
    return toQt(formatInstant(time, std::max<Nanos>(range.duration() / 100, 1), range.end));
  };
  return tr("This scenario repeats the trace from %1 to %2, which is %3 of its %4. "
            "Percentages here are of that part.")
      .arg(instant(range.start), instant(range.end), toQt(formatDuration(range.duration())),
           toQt(formatDuration(extentOf(trace).duration())));
}

MadeReplica makeOf(const Trace& trace, std::optional<TimeRange> range,
                   const std::shared_ptr<const Finding>& finding) {
  const TimeRange all = extentOf(trace);
  if (range && range->start <= all.start && range->end >= all.end) {
    range.reset();
  }
  Replica replica = replicate(trace, range);
  QStringList sentences{range ? describePart(trace, *range)
                              : tr("This scenario repeats the whole trace.")};
  if (range && finding) {
    sentences << describeCases(trace, *finding, *range);
  }
  QStringList lines{sentences.join(' ') + ' ' + tr("The trace is still in History.")};
  for (const std::string& warning : replica.warnings) {
    lines << asSentence(toQt(warning)) + '.';
  }
  return {std::move(replica.text), lines.join('\n')};
}

}  // namespace

MadeReplica makeReplica(const Trace& trace, const ReplicaRequest& request) {
  if (request.race) {
    return {scenarioOfRaces(trace, {request.race.get(), 1}),
            tr("This scenario has only the two operations of the race. The trace is still in "
               "History.")};
  }
  if (!request.finding || !request.mayGrow) {
    return makeOf(trace, request.range, request.finding);
  }
  const TimeRange least = request.range.value_or(request.finding->worst.time);
  try {
    return makeOf(trace, spanOf(trace, *request.finding, least), request.finding);
  } catch (const Error& /*tooMuch*/) {
    return makeOf(trace, least, request.finding);
  }
}

}  // namespace streamscope
