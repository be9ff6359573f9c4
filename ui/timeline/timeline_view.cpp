#include "ui/timeline/timeline_view.h"

#include <QApplication>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolTip>

#include "ui/timeline/describe.h"
#include "ui/widgets.h"

namespace streamscope {
namespace {

constexpr double kZoomPerNotch = 1.3;
constexpr double kPanPerPress = 0.15;  // Of the width.
constexpr int kLeastHeightForLegend = 300;
constexpr double kScrollUnits = 1e6;  // Across the whole trace.

}  // namespace

TimelineView::TimelineView(QWidget* parent)
    : QAbstractScrollArea(parent), plot_(scene_, viewport()), placeholder_(faintLabel({})) {
  setObjectName("timeline");
  setAccessibleName(tr("Timeline"));
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(420, 170);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  verticalScrollBar()->setSingleStep(24);
  viewport()->setMouseTracking(true);
  plot_.widget().setAttribute(Qt::WA_TransparentForMouseEvents);
  plot_.widget().setFocusPolicy(Qt::NoFocus);
  placeholder_->setAlignment(Qt::AlignCenter);
  placeholder_->setParent(viewport());
  placeholder_->setObjectName("placeholder");
  placeholder_->setTextFormat(Qt::RichText);
  placeholder_->setMargin(Layout::kMargin);
  setModel(nullptr);
}

void TimelineView::setModel(std::shared_ptr<const TimelineModel> model) {
  const bool sameRun = model && scene_.model && model->run() == scene_.model->run();
  scene_ = {.model = std::move(model),
            .remark = scene_.remark,
            .options = scene_.options,
            .viewport = scene_.viewport};
  heldLength_ = 0;
  fitAxis();
  drag_.reset();
  if (scene_.model) {
    scene_.setOptions(scene_.options);
    scene_.viewport = sameRun ? scene_.viewport : scene_.overview();
    scene_.arrange(viewport()->size(), 0);
  }
  plot_.widget().setVisible(scene_.model != nullptr);
  placeholder_->setVisible(scene_.model == nullptr);
  horizontalScrollBar()->setEnabled(scene_.model != nullptr);
  verticalScrollBar()->setRange(0, 0);
  refresh();
}

void TimelineView::setEditedModel(std::shared_ptr<const TimelineModel> model) {
  if (!scene_.model || !model) {
    return setModel(std::move(model));
  }
  const Viewport before = scene_.viewport;
  const bool zoomed = before.length < scene_.overview().length * 0.99;
  const Nanos length = std::max(heldLength_, scene_.model->extent().duration());
  const int scroll = verticalScrollBar()->value();
  setModel(std::move(model));
  heldLength_ = scene_.model->extent().duration() * 2 >= length ? length : 0;
  fitAxis();
  scene_.viewport = zoomed ? before : scene_.overview();
  verticalScrollBar()->setValue(scroll);
  refresh();
}

/// Makes the overview long enough for the trace that it is paired with, and the same in both.
void TimelineView::fitAxis() {
  scene_.leastLength = heldLength_;
  if (linked_ != nullptr && scene_.model && linked_->scene_.model) {
    scene_.leastLength = linked_->scene_.leastLength =
        std::max({heldLength_, linked_->heldLength_, scene_.model->extent().duration(),
                  linked_->scene_.model->extent().duration()});
  }
}

void TimelineView::setFlaws(std::vector<Flaw> flaws) {
  scene_.flaws = std::move(flaws);
  plot_.redrawOverlay();
}

void TimelineView::setPlayhead(std::optional<Nanos> time) {
  scene_.playhead = time;
  if (time && !scene_.viewport.range().touches({*time, *time})) {
    scene_.viewport.start = static_cast<double>(*time) - scene_.viewport.length / 10;
    refresh();
  }
  plot_.redrawOverlay();
}

void TimelineView::setRemark(const QString& remark) {
  if (std::exchange(scene_.remark, remark) != remark) {
    refresh();
  }
}

void TimelineView::setLayers(bool waits, bool criticalPath) {
  scene_.options.waits = waits;
  scene_.options.criticalPath = criticalPath;
  if (scene_.model) {
    scene_.setOptions(scene_.options);
  }
  refresh();
}

void TimelineView::linkTo(TimelineView* other) {
  linked_ = other;
  scene_.options.paired = other != nullptr;
  fitAxis();
  setVerticalScrollBarPolicy(other != nullptr ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAsNeeded);
  redraw();
}

void TimelineView::goTo(const std::optional<Item>& item) {
  if (item) {
    reveal(*item);
    choose(item);
  }
}

void TimelineView::choose(const std::optional<Item>& item) {
  scene_.selected = item;
  plot_.redrawOverlay();
  emit itemChosen();
}

void TimelineView::highlight(const std::vector<StepId>& steps) {
  if (!scene_.model) {
    return;
  }
  scene_.highlighted = steps.empty() ? std::vector<Lane>() : scene_.model->lanesOf(steps);
  plot_.redrawOverlay();
}

void TimelineView::highlight(std::span<const OpId> ops, std::span<const CallId> calls) {
  scene_.highlighted = scene_.model->lanesOf(ops, calls);
  plot_.redrawOverlay();
}

void TimelineView::selectFirstHighlighted() {
  if (!scene_.model) {
    return;
  }
  const TimelineModel& model = *scene_.model;
  scene_.selected = model.firstOf(scene_.highlighted, scene_.viewport.range());
  if (!scene_.selected) {
    scene_.selected = model.firstOf(scene_.highlighted, model.extent());
  }
  if (scene_.selected) {
    reveal(*scene_.selected);
  }
  plot_.redrawOverlay();
}

void TimelineView::showAll() {
  if (scene_.model) {
    heldLength_ = 0;
    fitAxis();
    scene_.viewport = scene_.overview();
    refresh();
  }
}

void TimelineView::refresh() {
  redraw();
  if (linked_ != nullptr && scene_.model && linked_->scene_.model) {
    Scene& other = linked_->scene_;
    other.viewport.length = scene_.viewport.length;
    other.viewport.start =
        scene_.viewport.start +
        static_cast<double>(other.model->extent().start - scene_.model->extent().start);
    linked_->redraw();
  }
}

void TimelineView::redraw() {
  if (!scene_.model) {
    return;
  }
  scene_.theme = &Theme::matching(palette());
  // In a low view, the lanes need the room more.
  scene_.options.legend = viewport()->height() >= kLeastHeightForLegend;
  scene_.viewport.keepWithin(scene_.overview());
  scene_.arrange(viewport()->size(), verticalScrollBar()->value());
  refreshScrollBars();
  plot_.redrawSoon();
}

void TimelineView::refreshScrollBars() {
  const Viewport whole = scene_.overview();
  const auto units = [&](double nanos) {
    return static_cast<int>(std::lround(nanos / whole.length * kScrollUnits));
  };
  const QScopedValueRollback ours(settingScrollBars_, true);
  QScrollBar& across = *horizontalScrollBar();
  across.setRange(0, units(whole.length - scene_.viewport.length));
  across.setPageStep(std::max(units(scene_.viewport.length), 1));
  across.setSingleStep(std::max(across.pageStep() / 10, 1));
  across.setValue(units(scene_.viewport.start - whole.start));
  verticalScrollBar()->setRange(0, scene_.layout.overflow());
  verticalScrollBar()->setPageStep(scene_.layout.plotArea().height());
}

void TimelineView::scrollContentsBy(int dx, int /*dy*/) {
  if (!scene_.model || settingScrollBars_) {
    return;
  }
  scene_.viewport.start -= dx * scene_.overview().length / kScrollUnits;
  refresh();
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
  placeholder_->resize(viewport()->size());
  refresh();
}

void TimelineView::changeEvent(QEvent* event) {
  QAbstractScrollArea::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) {
    refresh();
    emit themeChanged();
  }
}

bool TimelineView::viewportEvent(QEvent* event) {
  if (!scene_.model) {  // So that no handler of the mouse need check.
    return event->isInputEvent() || QAbstractScrollArea::viewportEvent(event);
  }
  if (event->type() == QEvent::Leave) {
    pointerX_.reset();
    hover(std::nullopt);
  }
  return QAbstractScrollArea::viewportEvent(event);
}

void TimelineView::zoom(double factor, double x) {
  scene_.viewport.zoom(factor, std::max(x, scene_.viewport.left));
  refresh();
}

void TimelineView::pan(double pixels) {
  scene_.viewport.pan(pixels);
  refresh();
}

void TimelineView::focusOn(TimeRange time) {
  constexpr Nanos kAroundAnInstant = 10 * kMicrosecond;
  const Nanos padding = time.duration() == 0 ? kAroundAnInstant : 0;
  scene_.viewport.show({time.start - padding, time.end + padding}, 0.3);
  refresh();
}

void TimelineView::reveal(const Item& item) {
  const TimeRange time = scene_.model->timeOf(item);
  if (!scene_.viewport.range().touches(time)) {
    scene_.viewport.start = static_cast<double>(time.start) - scene_.viewport.length / 3;
    refresh();
  }
  const QRect lane = scene_.layout.laneRect(item.lane).toRect();
  const QRect plot = scene_.layout.plotArea();
  verticalScrollBar()->setValue(verticalScrollBar()->value() +
                                std::min(lane.top() - plot.top(), 0) +
                                std::max(lane.bottom() - plot.bottom(), 0));
}

void TimelineView::hover(const std::optional<Item>& item) {
  if (std::exchange(scene_.hovered, item) == item) {
    return;
  }
  plot_.redrawOverlay();
  QString tip = item ? describeItem(*scene_.model, *item) : QString();
  for (const Flaw& flaw : scene_.flaws) {
    if (std::ranges::find(flaw.items, item) != flaw.items.end()) {
      tip += "<p>" + flaw.message.toHtmlEscaped() + "</p>";
    }
  }
  QToolTip::showText(QCursor::pos(), tip, viewport());
}

void TimelineView::measure(const std::optional<TimeRange>& time) {
  const bool changed = std::exchange(scene_.measured, time) != time;
  plot_.redrawOverlay();
  if (changed && !drag_) {
    emit measured();
  }
}

std::optional<Item> TimelineView::itemAt(QPointF point) const {
  if (!scene_.layout.plotArea().contains(point.toPoint())) {
    return std::nullopt;
  }
  const std::optional<Item> item = scene_.drawList.itemAt(point);
  return item ? item : scene_.drawList.waiterAt(point, *scene_.model);
}

Nanos TimelineView::snappedTimeAt(QPointF point) const {
  const TimeRange extent = scene_.model->extent();
  return scene_.drawList.edgeNear(point, *scene_.model)
      .value_or(std::clamp(scene_.viewport.timeAt(point.x()), extent.start, extent.end));
}

void TimelineView::wheelEvent(QWheelEvent* event) {
  hover(std::nullopt);
  const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
  if (event->modifiers().testFlag(Qt::ShiftModifier) ||
      std::abs(notches.x()) > std::abs(notches.y())) {
    pan(-(notches.x() + notches.y()) * kPanPerPress * scene_.viewport.width);
  } else if (event->position().x() < scene_.viewport.left) {  // Over the names, it scrolls them.
    QAbstractScrollArea::wheelEvent(event);
  } else {
    zoom(std::pow(kZoomPerNotch, notches.y()), event->position().x());
  }
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton) {
    return;
  }
  const bool onAxis = event->position().y() < scene_.layout.plotArea().top();
  const bool measuring = onAxis || event->modifiers().testFlag(Qt::ShiftModifier);
  drag_ = {event->position(), scene_.viewport.start, verticalScrollBar()->value(),
           measuring ? std::optional(snappedTimeAt(event->position())) : std::nullopt};
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
  pointerX_ = event->position().x();
  if (!drag_) {
    hover(itemAt(event->position()));
    return;
  }
  const QPointF travel = event->position() - drag_->origin;
  drag_->moved = drag_->moved || travel.manhattanLength() >= QApplication::startDragDistance();
  if (!drag_->moved) {
    return;
  }
  const Drag drag = *drag_;
  hover(std::nullopt);
  if (drag.measuringFrom) {
    const Nanos time = snappedTimeAt(event->position());
    measure(TimeRange{std::min(*drag.measuringFrom, time), std::max(*drag.measuringFrom, time)});
  } else {
    viewport()->setCursor(Qt::ClosedHandCursor);
    verticalScrollBar()->setValue(drag.scroll - static_cast<int>(travel.y()));
    scene_.viewport.start = drag.startOfView;
    pan(-travel.x());
  }
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
  viewport()->unsetCursor();
  if (const std::optional<Drag> drag = std::exchange(drag_, std::nullopt); drag && !drag->moved) {
    if (!viewport()->rect().contains(event->position().toPoint())) {
      return;
    }
    const std::optional<Item> item = itemAt(event->position());
    if (!item) {
      measure(std::nullopt);
    }
    choose(item);
  } else if (drag && drag->measuringFrom) {
    emit measured();
  }
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const std::optional<Item> item = itemAt(event->position())) {
    focusOn(scene_.model->timeOf(*item));
  } else {
    showAll();
  }
}

/// Moves the selection by one of the keys , . [ ] B. With nothing selected, any picks the first
/// operation.
void TimelineView::step(int key) {
  const TimelineModel& model = *scene_.model;
  std::optional<Item> next;
  if (!scene_.selected) {
    next = model.find(model.trace().ops.empty() ? OpId() : OpId(0));
  } else if (key == Qt::Key_Comma || key == Qt::Key_Period) {
    next = model.neighbour(*scene_.selected, key == Qt::Key_Comma ? -1 : 1);
  } else if (key == Qt::Key_B) {
    next = model.blockerOf(*scene_.selected);
  } else {
    next = key == Qt::Key_BracketLeft ? model.upstream(*scene_.selected)
                                      : model.downstream(*scene_.selected);
  }
  goTo(next);
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
  if (!scene_.model || event->modifiers().testFlag(Qt::ControlModifier)) {
    return QAbstractScrollArea::keyPressEvent(event);
  }
  const Viewport& view = scene_.viewport;
  const double pivot = pointerX_.value_or(view.left + view.width / 2);
  const std::optional<TimeRange> selected =
      scene_.selected ? std::optional(scene_.model->timeOf(*scene_.selected)) : std::nullopt;
  switch (event->key()) {
    case Qt::Key_W:
    case Qt::Key_Plus:
      return zoom(kZoomPerNotch, pivot);
    case Qt::Key_S:
    case Qt::Key_Minus:
      return zoom(1 / kZoomPerNotch, pivot);
    case Qt::Key_A:
      return pan(-kPanPerPress * view.width);
    case Qt::Key_D:
      return pan(kPanPerPress * view.width);
    case Qt::Key_F:
      return focusOn(selected.value_or(scene_.measured.value_or(scene_.model->extent())));
    case Qt::Key_Home:
      return showAll();
    case Qt::Key_M:
      return measure(scene_.measured == selected ? std::nullopt : selected);
    case Qt::Key_Comma:
    case Qt::Key_Period:
    case Qt::Key_BracketLeft:
    case Qt::Key_BracketRight:
    case Qt::Key_B:
      return step(event->key());
    case Qt::Key_Escape:
      measure(std::nullopt);
      return choose(std::nullopt);
    case Qt::Key_Space:
      return emit playRequested();
    case Qt::Key_Question:
      return emit helpRequested();
    default:
      return QAbstractScrollArea::keyPressEvent(event);
  }
}

}  // namespace streamscope
