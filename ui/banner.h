#pragma once

#include <cstdint>

#include <QLabel>
#include <QWidget>

namespace streamscope {

/// One message, shown in place rather than in a dialog. It is hidden while there is none.
class Banner : public QWidget {
  Q_OBJECT

 public:
  enum class Tone : std::uint8_t { Notice, Problem };

  Banner();

  /// `text` is plain; empty hides the banner.
  void say(Tone tone, const QString& text);
  [[nodiscard]] QString text() const { return isHidden() ? QString() : label_->text(); }

 private:
  QLabel* label_;
};

}  // namespace streamscope
