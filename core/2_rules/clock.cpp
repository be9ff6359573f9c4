#include "core/2_rules/clock.h"

#include <algorithm>

namespace streamscope::check {

std::vector<std::uint32_t>& Clock::writable(std::size_t size) {
  if (others_.use_count() != 1) {
    others_ = std::make_shared<std::vector<std::uint32_t>>(others_ ? *others_
                                                                   : std::vector<std::uint32_t>());
  }
  others_->resize(std::max(others_->size(), size));
  return *others_;
}

void Clock::advanceTo(Epoch next) {
  if (next.chain != own_.chain && own_.tick != 0) {
    writable(own_.chain + 1)[own_.chain] = own_.tick;
  }
  own_ = next;
}

void Clock::join(const Clock& other) {
  if (other.others_ && other.others_ != others_) {
    const std::vector<std::uint32_t>& theirs = *other.others_;
    std::vector<std::uint32_t>& mine = writable(theirs.size());
    std::ranges::transform(theirs, mine, mine.begin(),
                           [](auto a, auto b) { return std::max(a, b); });
    own_.tick = std::max(own_.tick, own_.chain < theirs.size() ? theirs[own_.chain] : 0);
  }
  if (const auto [chain, tick] = other.own_; !covers(other.own_)) {
    (chain == own_.chain ? own_.tick : writable(chain + 1)[chain]) = tick;
  }
}

}  // namespace streamscope::check
