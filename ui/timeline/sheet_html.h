#pragma once

#include <QString>

#include "core/5_timeline/details.h"
#include "ui/common/qt_text.h"

namespace streamscope {

inline QString asHtml(const Sheet& sheet) {
  QString html = QStringLiteral("<b>%1</b>&nbsp; %2<table cellspacing=2 style='margin-top:4px'>")
                     .arg(asHtml(sheet.title), asHtml(sheet.subtitle));
  for (const auto& [name, value] : sheet.rows) {
    html += QStringLiteral(
                "<tr><td style='padding-right:12px; white-space:pre'>%1</td><td>%2</td></tr>")
                .arg(faint(asHtml(name)), asHtml(value));
  }
  return html + "</table>";
}

}  // namespace streamscope
