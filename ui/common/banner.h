#pragma once

#include <cstdint>
#include <functional>

#include <QLabel>
#include <QPushButton>
#include <QWidget>

namespace streamscope {

/// One message, shown in place rather than in a dialog. It is hidden while there is none.
class Banner : public QWidget {
  Q_OBJECT

 public:
  enum class Tone : std::uint8_t { Notice, Problem };

  explicit Banner(const QString& name = {});

  /// `text` is plain; empty hides the banner.
  void say(Tone tone, const QString& text);
  /// Adds a button to the present message.
  void offer(const QString& label, const std::function<void()>& action);
  [[nodiscard]] QString text() const { return isHidden() ? QString() : label_->text(); }

 private:
  QLabel* label_;
  QPushButton* button_;
  std::function<void()> action_;
};

}  // namespace streamscope
