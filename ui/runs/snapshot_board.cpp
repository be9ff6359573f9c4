#include "ui/runs/snapshot_board.h"

#include <QObject>

#include "core/4_analysis/snapshot.h"
#include "core/4_analysis/waits/sentences.h"
#include "ui/common/qt_text.h"

namespace streamscope {
namespace {

constexpr std::size_t kMostRows = 40;
constexpr std::size_t kMostChips = 3;

class Board {
 public:
  Board(const AnalysedTrace& run, Nanos time, const Theme& theme)
      : trace_(run.trace),
        waits_(run.analysis.waits),
        time_(time),
        theme_(theme),
        now_(snapshotAt(run, time)) {}

  [[nodiscard]] QString html() const {
    return QStringLiteral("<table width=100%><tr><td width=60%>%1</td><td>%2</td></tr></table>")
        .arg(table(QObject::tr("Stream"), QObject::tr("Queued behind it"), streamRows()),
             table(QObject::tr("Engine"), QObject::tr("Waiting for it"), engineRows()));
  }

 private:
  static QString row(const QString& name, const QString& holds, const QString& queue) {
    return QStringLiteral(
               "<tr><td style='white-space:pre'>%1&nbsp;</td><td width=120 "
               "style='white-space:nowrap'>%2</td><td>%3</td></tr>")
        .arg(name, holds, queue);
  }

  static QString table(const QString& holder, const QString& queue, const QStringList& rows) {
    const auto shown = static_cast<qsizetype>(kMostRows);
    return "<table cellspacing=0 cellpadding=2>" +
           row(faint(holder), faint(QObject::tr("Holds")), faint(queue)) +
           rows.mid(0, shown).join("") +
           (rows.size() > shown
                ? row(faint(QObject::tr("and %1 more").arg(rows.size() - shown)), "", "")
                : "") +
           "</table>";
  }

  static QString named(std::string_view name) { return "<b>" + asHtml(elided(name, 24)) + "</b>"; }

  [[nodiscard]] QString chip(std::string_view label, Category category, bool running) const {
    constexpr float kQueuedOpacity = 0.3F;
    const QColor fill =
        running ? theme_.fill(category) : theme_.faded(theme_.fill(category), kQueuedOpacity);
    return QStringLiteral("<span style='background:%1;color:%2;white-space:pre'> %3 </span> ")
        .arg(fill.name(), (running ? theme_.ink(category) : theme_.text).name(),
             asHtml(elided(label, 24)));
  }

  [[nodiscard]] QString chips(const std::vector<OpId>& ops, bool running) const {
    QString html;
    for (const OpId id : std::span(ops).first(std::min(ops.size(), kMostChips))) {
      html += chip(trace_.strings[trace_.ops[id].label], categoryOf(trace_.ops[id]), running);
    }
    return ops.size() > kMostChips
               ? html + faint(QStringLiteral("+%1").arg(ops.size() - kMostChips))
               : html;
  }

  [[nodiscard]] QString held(const Snapshot::Holder& holder) const {
    return holder.running.empty() ? faint(QObject::tr("idle")) : chips(holder.running, true);
  }

  [[nodiscard]] QStringList streamRows() const {
    QStringList rows;
    for (const ThreadId thread : trace_.threads.ids()) {
      const CallId id = now_.calls[thread.value()];
      rows << row(
          named(trace_.strings[trace_.threads[thread].name]),
          id ? chip(trace_.strings[trace_.calls[id].name], categoryOf(trace_.calls[id]), true)
             : faint(QObject::tr("in no call")),
          "");
    }
    for (const StreamId id : trace_.streams.ids()) {
      const Snapshot::Holder& stream = now_.streams[id.value()];
      rows << row(named(trace_.streamName(id)), heldOrWaiting(stream), chips(stream.queued, false));
    }
    return rows;
  }

  [[nodiscard]] QString heldOrWaiting(const Snapshot::Holder& stream) const {
    if (stream.running.empty() && !stream.queued.empty()) {
      if (const auto wait = waitAt(waits_, stream.queued.front(), time_)) {
        return QObject::tr("<span style='color:%1'>■</span> waits: %2")
            .arg(theme_.colourOf(wait->cause).name(), asHtml(titleOf(wait->cause)));
      }
    }
    return held(stream);
  }

  [[nodiscard]] QStringList engineRows() const {
    QStringList rows;
    for (const Snapshot::EngineHolder& engine : now_.engines) {
      const bool ofOneGpu = trace_.devices.size() > 1 && engine.engine < Engine::CallbackThread;
      const QString gpu = faint(QObject::tr(" GPU %1").arg(trace_.devices[engine.device].ordinal));
      rows << row(named(nameOf(engine.engine)) + (ofOneGpu ? gpu : ""), held(engine.holds),
                  chips(engine.holds.queued, false));
    }
    return rows;
  }

  const Trace& trace_;
  const Waits& waits_;
  Nanos time_;
  const Theme& theme_;
  Snapshot now_;
};

}  // namespace

QString describeInstant(const AnalysedTrace& run, Nanos time, const Theme& theme) {
  return Board(run, time, theme).html();
}

}  // namespace streamscope
