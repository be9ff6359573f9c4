#include "ui/composer/parameter_sliders.h"

#include <QComboBox>
#include <QFormLayout>
#include <QSlider>

#include "core/4_scenario/document/variants.h"
#include "ui/common/qt_text.h"
#include "ui/common/when_shown.h"
#include "ui/common/widgets.h"

namespace streamscope {
namespace {

int placeOf(const ParameterRange& range, const Node& parameters) {
  const auto found = std::ranges::find(range.values, parameters[range.name].text);
  return found == range.values.end() ? -1 : static_cast<int>(found - range.values.begin());
}

}  // namespace

ParameterSliders::ParameterSliders(Document& document) : document_(document) {
  tightLayout<QVBoxLayout>(this)->setContentsMargins(0, 8, 0, 0);
  whenShown(*this, [this] { refresh(); }).on(document, &Document::changed);
}

void ParameterSliders::refresh() {
  Node parameters;
  std::vector<ParameterRange> ranges;
  try {
    parameters = chosenParameters(document_.scenario(), document_.choices());
    ranges = parameterRanges(document_.scenario(), document_.choices());
  } catch (const Error& /*saidByTheComposer*/) {
    ranges.clear();
  }
  setEnabled(!document_.isDraft());
  // A slider's stops must not shift under the hand, so they stay while they hold its value.
  const auto canBeKept = [&](const Control& control, const ParameterRange& range) {
    return control.range.name == range.name && placeOf(control.range, parameters) >= 0 &&
           (range.isNumeric || std::ranges::is_permutation(control.range.values, range.values));
  };
  if (std::exchange(serial_, document_.serial()) != document_.serial() ||
      !std::ranges::equal(controls_, ranges, canBeKept)) {
    rebuild(std::move(ranges));
  }
  for (const Control& control : controls_) {
    control.show(placeOf(control.range, parameters));
  }
}

void ParameterSliders::rebuild(std::vector<ParameterRange> ranges) {
  if (rows_ != nullptr) {
    rows_->hide();
    rows_->deleteLater();
  }
  controls_.clear();
  rows_ = new QWidget;
  auto* form = tightLayout<QFormLayout>(rows_, 6);
  form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  for (ParameterRange& range : ranges) {
    Control& control = controls_.emplace_back(Control{std::move(range)});
    form->addRow(toQt(control.range.name),
                 control.range.isNumeric ? sliderFor(control) : menuFor(control));
  }
  layout()->addWidget(rows_);
  rows_->show();
}

QWidget* ParameterSliders::sliderFor(Control& control) {
  const ParameterRange& range = control.range;
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setObjectName("set-" + toQt(range.name));
  slider->setAccessibleName(toQt(range.name));
  slider->setRange(0, static_cast<int>(range.values.size()) - 1);
  slider->setPageStep(4);
  ignoreWheelUnlessFocused(*slider);
  QLabel* value = plainLabel({});
  value->setWordWrap(false);
  value->setFixedWidth(fontMetrics().horizontalAdvance("0.000MiB"));
  control.show = [slider, value, values = range.values](int place) {
    const QSignalBlocker quiet(slider);
    slider->setValue(place);
    value->setText(toQt(values.at(place)));
    slider->setAccessibleDescription(value->text());
  };
  connect(slider, &QSlider::sliderPressed, this, [this] { ++drags_; });
  connect(slider, &QSlider::valueChanged, this,
          [this, range](int place) { set(range.name, range.values.at(place)); });

  auto* row = new QWidget;
  auto* line = tightLayout<QHBoxLayout>(row, 8);
  line->addWidget(slider, 1);
  line->addWidget(value);
  return row;
}

QWidget* ParameterSliders::menuFor(Control& control) {
  const ParameterRange& range = control.range;
  auto* menu = new QComboBox;
  menu->setObjectName("set-" + toQt(range.name));
  menu->setAccessibleName(toQt(range.name));
  menu->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  ignoreWheelUnlessFocused(*menu);
  for (const std::string& value : range.values) {
    menu->addItem(oneLine(value));
  }
  control.show = [menu](int place) { menu->setCurrentIndex(place); };
  connect(menu, &QComboBox::activated, this, [this, range](int place) {
    ++drags_;
    set(range.name, range.values.at(place));
  });
  return menu;
}

void ParameterSliders::set(const std::string& name, const std::string& value) {
  Choices choices = document_.choices();
  document_.edit(
      tr("Change %1").arg(toQt(name)),
      [&](Scenario& scenario) { setParameter(scenario, choices, name, value); },
      QStringLiteral("slide %1 %2").arg(drags_).arg(toQt(name)));
  if (dropOverride(choices, name)) {
    document_.choose(choices);
  }
}

}  // namespace streamscope
