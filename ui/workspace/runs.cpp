#include "ui/workspace/runs.h"

#include "ui/common/qt_text.h"

namespace streamscope {

Trace devicesOf(const Trace& trace) {
  Trace devices;
  for (const DeviceId id : trace.devices.ids()) {
    devices.devices.add({devices.strings.intern(trace.strings[trace.devices[id].name])});
  }
  return devices;
}

QString warningsOf(const Trace& trace) {
  return toQtList(textsOf(trace.info.warnings)).join("; ");
}

Runs::Runs(const Document& document, OpenLesson& lesson, BackgroundJob& job, Notices& notices)
    : document_(document), lesson_(lesson), job_(job) {
  connect(&analysis_, &LatestJob::failed, &notices, [&notices](const QString& message) {
    emit notices.failed(tr("The trace cannot be analysed: %1").arg(message));
  });
}

void Runs::setTarget(const RunTarget& target) {
  target_ = target;
  emit targetChanged();
}

RunTarget Runs::target() const {
  RunTarget target = target_;
  target.folder = (document_.file().empty() && lesson_.get() != nullptr ? lesson_.get()->file
                                                                        : document_.file())
                      .parent_path();
  return target;
}

ShownRun Runs::blankRun(ShownRun::Origin origin) const {
  return {nullptr, origin, document_.source(), document_.stepOrder(), document_.serial(), target()};
}

void Runs::show(ShownRun run) {
  if (run.timeline && document_.says(run.source)) {
    run.steps = document_.stepOrder();
    run.documentSerial = document_.serial();
  } else if (run.documentSerial != document_.serial()) {
    run.steps.clear();
  }
  shown_ = std::move(run);
  analysis_.cancel();
  if (shown_.timeline && !analysed()) {
    analyseShown();
  } else if (shown_.origin != ShownRun::Origin::Preview) {
    history_.add(shown_);
    if (isOfThisDocument()) {
      lesson_.noteRun(shown_.source.choices.variant);
    }
  }
  if (shown_.origin == ShownRun::Origin::Run &&
      timeline()->trace().info.source == SourceKind::Measured) {
    lastGpu_ = devicesOf(timeline()->trace());
  }
  emit timelineChanged();
  if (shown_.timeline && shown_.timeline->grouping() != grouping_) {
    regroup(grouping_);
  }
}

void Runs::analyseShown() {
  analysis_.submit([this, first = shown_.timeline](const std::stop_token& stop) {
    const auto run = std::make_shared<const AnalysedTrace>(first->sharedTrace(), stop);
    throwIfStopped(stop);
    return BackgroundJob::Finish(
        [this, analysed = std::make_shared<const TimelineModel>(*first, run)] {
          ShownRun whole = shown_;
          whole.timeline = analysed;
          show(std::move(whole));
        });
  });
}

void Runs::regroup(Grouping grouping) {
  grouping_ = grouping;
  if (!analysed()) {
    return;
  }
  job_.start(tr("arranging the lanes"),
             [this, grouping, run = analysed()](const auto& /*stop*/, const auto& /*progress*/) {
               return BackgroundJob::Finish(
                   [this, timeline = std::make_shared<const TimelineModel>(run, grouping)] {
                     if (timeline->run() == analysed()) {
                       shown_.timeline = timeline;
                       emit timelineChanged();
                     }
                   });
             });
}

}  // namespace streamscope
