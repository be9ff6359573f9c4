#include "ui/appearance.h"

#include <QApplication>
#include <QFontDatabase>

#include "core/base/files.h"
#include "core/base/installation.h"
#include "ui/qt_text.h"

namespace streamscope {

void useBundledFonts() {
  const std::filesystem::path configuration = installation::data() / "fonts/fonts.conf";
  if (isPresent(configuration) && !qEnvironmentVariableIsSet("FONTCONFIG_FILE")) {
    qputenv("FONTCONFIG_FILE", configuration.c_str());
  }
}

void applyAppearance() {
  QApplication::setApplicationName(QStringLiteral("Streamscope"));
  QApplication::setApplicationVersion(toQt(installation::version()));
  if (const QString family = QStringLiteral("Inter"); QFontDatabase::hasFamily(family)) {
    QFont font = QApplication::font();
    font.setFamily(family);
    QApplication::setFont(font);
  }
}

}  // namespace streamscope
