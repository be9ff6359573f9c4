#include "ui/composer/step_drag.h"

#include <QApplication>

#include "ui/common/qt_text.h"
#include "ui/composer/step_look.h"

namespace streamscope {

void StepDrag::addSource(QWidget& source,
                         std::function<std::optional<Cargo>(const QMouseEvent&)> pickUp) {
  sources_[&source] = std::move(pickUp);
  source.installEventFilter(this);
}

bool StepDrag::eventFilter(QObject* watched, QEvent* event) {
  if (const auto* key = dynamic_cast<QKeyEvent*>(event); key != nullptr && !label_.isNull()) {
    event->accept();  // No shortcut may change the steps that are in the air.
    if (event->type() == QEvent::KeyPress && key->key() == Qt::Key_Escape) {
      finish(false);
    }
    return true;
  }
  const auto* mouse = dynamic_cast<QMouseEvent*>(event);
  if (mouse == nullptr || !sources_.contains(watched)) {
    return false;
  }
  if (event->type() == QEvent::MouseButtonPress) {
    finish(false);
    const bool plain = mouse->button() == Qt::LeftButton && mouse->modifiers() == Qt::NoModifier;
    cargo_ = plain && !workspace_.document.isDraft() ? sources_[watched](*mouse) : std::nullopt;
    pressedAt_ = mouse->globalPosition().toPoint();
  } else if (event->type() == QEvent::MouseButtonRelease) {
    const bool dragged = label_ != nullptr;
    finish(true);
    return dragged;
  } else if (event->type() == QEvent::MouseMove && cargo_) {
    follow(*qobject_cast<QWidget*>(watched), mouse->globalPosition().toPoint());
    return true;
  }
  return false;
}

void StepDrag::follow(QWidget& source, QPoint global) {
  QWidget& window = *source.window();
  if (label_.isNull()) {
    if ((global - pressedAt_).manhattanLength() < QApplication::startDragDistance()) {
      return;
    }
    // The source has seen a press. A release far outside it ends that, and is no click.
    constexpr QPointF kFarAway(-1e4, -1e4);
    QMouseEvent away(QEvent::MouseButtonRelease, kFarAway, kFarAway, Qt::LeftButton, {}, {});
    source.removeEventFilter(this);
    QApplication::sendEvent(&source, &away);
    source.installEventFilter(this);
    QApplication::instance()->installEventFilter(this);  // For the keys.

    label_ = new QLabel(&window);
    label_->setObjectName("drag");
    label_->setTextFormat(Qt::PlainText);
    label_->setAttribute(Qt::WA_TransparentForMouseEvents);
    label_->setAutoFillBackground(true);
    label_->setFrameShape(QFrame::StyledPanel);
    label_->setMargin(5);
    label_->show();
    QApplication::setOverrideCursor(Qt::ClosedHandCursor);
  }
  drop_.reset();
  for (DropSite* site : sites_) {
    const QWidget& area = site->dropArea();
    const QPoint point = area.mapFromGlobal(global);
    const bool inside = area.isVisible() && area.rect().contains(point);
    if (std::optional<Drop> drop =
            site->offer(*cargo_, inside ? std::optional(point) : std::nullopt)) {
      drop_ = std::move(drop);
    }
  }
  label_->setText(drop_ ? drop_->description
                        : (cargo_->fresh
                               ? toQt(nameOf(*cargo_->fresh))
                               : nameOfSteps(workspace_.document.scenario(), cargo_->steps)));
  label_->setBackgroundRole(drop_ ? QPalette::WindowText : QPalette::Base);
  label_->setForegroundRole(drop_ ? QPalette::Base : QPalette::WindowText);
  label_->adjustSize();
  const QPoint corner = window.mapFromGlobal(global) + QPoint(14, 18);
  label_->move(std::min(corner.x(), window.width() - label_->width()), corner.y());
}

void StepDrag::finish(bool dropping) {
  QApplication::instance()->removeEventFilter(this);
  cargo_.reset();
  const std::optional<Drop> drop = std::exchange(drop_, std::nullopt);
  if (!label_.isNull()) {
    delete label_;
    QApplication::restoreOverrideCursor();
    std::ranges::for_each(sites_, &DropSite::withdraw);
  }
  if (dropping && drop) {
    workspace_.notices.attempt(
        [&] { workspace_.document.editSteps(drop->description, drop->apply); });
  }
}

}  // namespace streamscope
