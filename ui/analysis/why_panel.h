#pragma once

#include <memory>
#include <optional>

#include "core/5_timeline/explanation.h"
#include "ui/common/text_panel.h"

namespace streamscope {

/// Says in sentences why the selection waited, with a link to each thing that held it. With nothing
/// selected, it says where the time of an iteration or of the critical path went.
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
  /// These add to `links_`.
  QString htmlOf(const Phrase& phrase);
  QString htmlOf(const std::vector<Paragraph>& paragraphs);

  std::shared_ptr<const TimelineModel> model_;
  std::optional<Item> selected_;
  std::vector<Item> links_;  ///< By the numbers that the text's links have.
};

}  // namespace streamscope
