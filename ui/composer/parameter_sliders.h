#pragma once

#include <functional>
#include <vector>

#include <QWidget>

#include "core/4_scenario/document/parameters.h"
#include "ui/workspace/document.h"

namespace streamscope {

/// A slider or a menu for each parameter that has a plain value. They show and change the value
/// that the chosen variant runs with. A control's object name is its parameter's, after "set-".
class ParameterSliders : public QWidget {
  Q_OBJECT

 public:
  explicit ParameterSliders(Document& document);

 private:
  struct Control {
    ParameterRange range;
    std::function<void(int)> show;  ///< Of the value at that place in the range.
  };

  void refresh();
  void rebuild(std::vector<ParameterRange> ranges);
  [[nodiscard]] QWidget* sliderFor(Control& control);
  [[nodiscard]] QWidget* menuFor(Control& control);
  void set(const std::string& name, const std::string& value);

  Document& document_;
  int serial_ = 0;  ///< Of the document that the controls are for.
  int drags_ = 0;   ///< Each is undone by itself.
  std::vector<Control> controls_;
  QWidget* rows_ = nullptr;
};

}  // namespace streamscope
