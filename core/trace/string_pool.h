#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/index.h"
#include "core/base/name_table.h"

namespace streamscope {

/// None stands for the empty string.
using StringId = Index<std::string>;

/// Holds each distinct name once.
class StringPool {
 public:
  StringId intern(std::string_view text) {
    if (text.empty()) {
      return {};
    }
    if (const auto known = ids_.find(text); known != ids_.end()) {
      return known->second;
    }
    strings_.emplace_back(text);
    return ids_.emplace(text, strings_.size() - 1).first->second;
  }

  /// Valid until the next `intern`.
  std::string_view operator[](StringId id) const {
    return id ? strings_[id.value()] : std::string_view();
  }

  [[nodiscard]] std::size_t size() const { return strings_.size(); }

 private:
  std::vector<std::string> strings_;
  NameTable<StringId> ids_;
};

}  // namespace streamscope
