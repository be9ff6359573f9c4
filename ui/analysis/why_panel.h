#pragma once

#include <memory>
#include <optional>

#include "core/5_timeline/timeline_model.h"
#include "ui/common/text_panel.h"

namespace streamscope {

/// Says in sentences why the selection waited, with a link to each thing that held it. With nothing
/// selected, it says where the critical path's time went.
class WhyPanel : public TextPanel {
  Q_OBJECT

 public:
  WhyPanel();

  void present(std::shared_ptr<const TimelineModel> model, const std::optional<Item>& selected);

 signals:
  void followed(const std::optional<Item>& item);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void refresh();
  [[nodiscard]] QString explain(const Item& item);
  [[nodiscard]] QString listWaits(const Item& item);
  [[nodiscard]] QString explainRun();
  [[nodiscard]] QString row(Cause cause, const QString& html) const;
  [[nodiscard]] QString link(const std::optional<Item>& item, std::string_view text);

  std::shared_ptr<const TimelineModel> model_;
  std::optional<Item> selected_;
  std::vector<Item> links_;  ///< By the numbers that the text's links have.
};

}  // namespace streamscope
