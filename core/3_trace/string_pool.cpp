#include "core/3_trace/string_pool.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace streamscope {

StringId StringPool::intern(std::string_view text) {
  if (text.empty()) {
    return {};
  }
  if (size() >= slots_.size() / 2) {
    grow();
  }
  const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(text));
  for (std::size_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (!slot.id) {
      slot = {hash, StringId(size())};
      text_ += text;
      starts_.push_back(text_.size());
    }
    if (slot.hash == hash && (*this)[slot.id] == text) {
      return slot.id;
    }
  }
}

void StringPool::grow() {
  std::vector<Slot> larger(std::max<std::size_t>(slots_.size() * 2, 64));
  for (const Slot& slot : slots_) {
    std::size_t at = slot.hash;
    while (slot.id && larger[at & (larger.size() - 1)].id) {
      ++at;
    }
    if (slot.id) {
      larger[at & (larger.size() - 1)] = slot;
    }
  }
  slots_ = std::move(larger);
}

}  // namespace streamscope
