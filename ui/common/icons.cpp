#include "ui/common/icons.h"

#include <QFile>
#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace streamscope {
namespace {

/// Takes its colour from the palette each time that it is drawn, so it follows a change of theme.
class TintedDrawing final : public QIconEngine {
 public:
  TintedDrawing(QString name, const QColor& colour) : name_(std::move(name)), colour_(colour) {}

  [[nodiscard]] QIconEngine* clone() const override { return new TintedDrawing(name_, colour_); }

  QList<QSize> availableSizes(QIcon::Mode /*mode*/, QIcon::State /*state*/) override {
    return {{16, 16}, {32, 32}, {64, 64}, {256, 256}};
  }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    const int side = std::min(rect.width(), rect.height());
    QRect square(0, 0, side, side);
    square.moveCenter(rect.center());
    painter->drawPixmap(square,
                        pixmap(square.size() * painter->device()->devicePixelRatio(), mode, state));
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
    const QString colour = colourIn(mode).name();
    const int side = std::min(size.width(), size.height());
    const QString key = name_ + colour + QString::number(side);
    QPixmap drawn;
    if (!QPixmapCache::find(key, &drawn)) {
      QFile file(QStringLiteral(":/icons/%1.svg").arg(name_));
      QByteArray svg = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
      drawn = QPixmap(side, side);
      drawn.fill(Qt::transparent);
      QPainter painter(&drawn);
      QSvgRenderer(svg.replace("currentColor", colour.toLatin1())).render(&painter);
      painter.end();
      QPixmapCache::insert(key, drawn);
    }
    return drawn;
  }

 private:
  [[nodiscard]] QColor colourIn(QIcon::Mode mode) const {
    const QPalette palette = QGuiApplication::palette();
    if (mode == QIcon::Disabled) {
      return palette.color(QPalette::Disabled, QPalette::WindowText);
    }
    if (mode == QIcon::Selected) {
      return palette.highlightedText().color();
    }
    return colour_.isValid() ? colour_ : palette.windowText().color();
  }

  QString name_;
  QColor colour_;
};

}  // namespace

QIcon icon(const QString& name, QColor colour) {
  return QIcon(new TintedDrawing(name, colour));
}

}  // namespace streamscope
