#include "ui/icons.h"

#include <QFile>
#include <QGuiApplication>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace streamscope {

QIcon icon(const QString& name, QColor colour) {
  if (!colour.isValid()) {
    colour = QGuiApplication::palette().windowText().color();
  }
  QFile file(QStringLiteral(":/icons/%1.svg").arg(name));
  file.open(QIODevice::ReadOnly);
  QSvgRenderer drawing(file.readAll().replace("currentColor", colour.name().toLatin1()));

  QIcon result;
  for (const int size : {16, 32, 64}) {
    QPixmap pixmap(size, size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    drawing.render(&painter);
    painter.end();
    result.addPixmap(pixmap);
  }
  return result;
}

}  // namespace streamscope
