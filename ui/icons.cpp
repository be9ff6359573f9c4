#include "ui/icons.h"

#include <QFile>
#include <QGuiApplication>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace streamscope {

namespace {

void addDrawing(QIcon& icon, QByteArray svg, const QColor& colour, QIcon::Mode mode) {
  QSvgRenderer drawing(svg.replace("currentColor", colour.name().toLatin1()));
  for (const int size : {16, 32, 64}) {
    QPixmap pixmap(size, size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    drawing.render(&painter);
    painter.end();
    icon.addPixmap(pixmap, mode);
  }
}

}  // namespace

QIcon icon(const QString& name, QColor colour) {
  QFile file(QStringLiteral(":/icons/%1.svg").arg(name));
  const QByteArray svg = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
  const QPalette palette = QGuiApplication::palette();
  QIcon result;
  addDrawing(result, svg, colour.isValid() ? colour : palette.windowText().color(), QIcon::Normal);
  addDrawing(result, svg, palette.highlightedText().color(), QIcon::Selected);
  return result;
}

}  // namespace streamscope
