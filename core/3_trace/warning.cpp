#include "core/3_trace/warning.h"

#include <algorithm>
#include <set>

namespace streamscope {

std::vector<std::string> textsOf(std::span<const Warning> warnings) {
  std::vector<std::string> texts;
  std::ranges::transform(warnings, std::back_inserter(texts), &Warning::text);
  return texts;
}

StoredWarnings StoredWarnings::of(std::span<const Warning> warnings) {
  StoredWarnings stored{textsOf(warnings)};
  for (const Warning& warning : warnings) {
    stored.kinds.emplace_back(nameOf(warning.kind));
    if (warning.isLoss()) {
      stored.losses.push_back(warning.text);
    }
  }
  return stored;
}

std::vector<Warning> StoredWarnings::restored() const {
  std::set<std::string_view> unseenLosses(losses.begin(), losses.end());
  std::vector<Warning> warnings;
  for (const std::string& text : texts) {
    const std::string name = kinds.size() == texts.size() ? kinds[warnings.size()] : "";
    Warning& warning = warnings.emplace_back(
        Warning{enumFromName<WarningKind>(name).value_or(WarningKind::Other), text});
    if (unseenLosses.erase(text) > 0 && !warning.isLoss()) {
      warning.kind = WarningKind::OtherLoss;
    }
  }
  for (const std::string_view loss : unseenLosses) {
    warnings.push_back({WarningKind::OtherLoss, std::string(loss)});
  }
  return warnings;
}

}  // namespace streamscope
