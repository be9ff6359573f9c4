#include "ui/common/appearance.h"

#include <QApplication>
#include <QFontDatabase>
#include <QToolTip>

#include "core/1_base/files.h"
#include "core/1_base/installation.h"
#include "ui/common/icons.h"
#include "ui/common/preferences.h"
#include "ui/common/qt_text.h"
#include "ui/common/style.h"
#include "ui/common/theme.h"

namespace streamscope {
namespace {

QPalette paletteOf(const Theme& theme) {
  const QColor window = theme.faded(theme.faintText, 0.09F);
  QPalette palette(&theme == &Theme::dark() ? theme.rule : window, window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, theme.text);
    palette.setColor(QPalette::Disabled, role, theme.faded(theme.text, 0.4F));
  }
  palette.setColor(QPalette::Base, theme.background);
  palette.setColor(QPalette::AlternateBase, theme.hostBackground);
  palette.setColor(QPalette::PlaceholderText, theme.faintText);
  palette.setColor(QPalette::Link, theme.accent);
  palette.setColor(QPalette::Highlight, theme.fill(Category::Kernel));
  palette.setColor(QPalette::HighlightedText, theme.ink(Category::Kernel));
  palette.setColor(QPalette::ToolTipBase, theme.hostBackground);
  palette.setColor(QPalette::ToolTipText, theme.text);
  return palette;
}

}  // namespace

void useBundledFonts() {
  const std::filesystem::path configuration = installation::data() / "fonts/fonts.conf";
  if (isPresent(configuration) && !qEnvironmentVariableIsSet("FONTCONFIG_FILE")) {
    qputenv("FONTCONFIG_FILE", configuration.c_str());
  }
}

void applyAppearance() {
  QApplication::setOrganizationName(QStringLiteral("streamscope"));
  QApplication::setWindowIcon(icon("streamscope"));
  QApplication::setApplicationName(QStringLiteral("Streamscope"));
  QApplication::setDesktopFileName(QStringLiteral("streamscope"));
  QApplication::setApplicationVersion(toQt(installation::version()));
  if (const QString family = QStringLiteral("Inter"); QFontDatabase::hasFamily(family)) {
    QFont font = QApplication::font();
    font.setFamily(family);
    font.setStyleStrategy(kLiteralText);
    QApplication::setFont(font);
  }
  applyLook(static_cast<Look>(preferences::kLook.get()));
}

void applyLook(Look look) {
  // The desktop says only whether it is light or dark.
  static const Theme& system = Theme::matching(QApplication::palette());
  const Theme& chosen = look == Look::Dark ? Theme::dark() : Theme::light();
  const QPalette palette = paletteOf(look == Look::System ? system : chosen);
  useOwnStyle();
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
}

}  // namespace streamscope
