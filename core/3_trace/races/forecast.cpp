#include "core/3_trace/races/forecast.h"

#include <algorithm>
#include <utility>

namespace streamscope::races {
namespace {

constexpr std::size_t kMostRules = 64;
constexpr std::uint32_t kMostMisfits = 3;
constexpr std::uint64_t kMostSightingsNeeded = 1 << 20;

Access moved(Access access, Address by) {
  access.start += by;
  access.end += by;
  return access;
}

/// The blocks of a paged cache are larger, and other streams may write those that are skipped.
constexpr Bytes kSmallGap = 4096;

bool isScattered(const Access& access) {
  constexpr std::size_t kLeastStripes = 64;
  if (!access.pattern || access.pattern->stripes.size() < kLeastStripes) {
    return false;
  }
  Bytes end = 0;
  return std::ranges::all_of(access.pattern->stripes, [&](const Stripes& each) {
    return each.offset < std::exchange(end, std::max(end, each.end())) + kSmallGap &&
           each.pitch < each.width + kSmallGap;
  });
}

bool areNear(const Access& a, const Access& b) {
  const auto distance = [](Address x, Address y) { return std::max(x, y) - std::min(x, y); };
  return a.touch == b.touch && distance(a.start, b.start) < kSmallGap &&
         distance(a.end, b.end) < kSmallGap;
}

}  // namespace

Forecast::Rule::Rule(const Arguments& arguments, const Footprint& footprint, bool widens)
    : words(arguments.words), masks(words.size(), ~0U) {
  for (const Access& access : footprint) {
    Address base = 0;
    std::vector<std::size_t> anchors;
    for (const Arguments::Pointer& pointer : arguments.pointers) {
      if (base <= pointer.address && pointer.address <= access.start &&
          access.start < pointer.allocation.end) {
        anchors.resize(std::exchange(base, pointer.address) == pointer.address ? anchors.size()
                                                                               : 0);
        anchors.push_back(pointer.word);
      }
    }
    const bool isWidened = widens && isScattered(access);
    const Access kept = isWidened ? Access{access.touch, access.start, access.end, false} : access;
    parts.push_back({moved(kept, -base), std::move(anchors), isWidened});
  }
}

bool Forecast::Rule::appliesTo(const Words& others) const {
  if (others.size() != words.size()) {
    return false;
  }
  for (std::size_t word = 0; word < words.size(); ++word) {
    if (((words[word] ^ others[word]) & masks[word]) != 0) {
      return false;
    }
  }
  return std::ranges::all_of(parts, [&](const Part& part) {
    return std::ranges::all_of(part.anchors, [&](std::size_t word) {
      return addressAt(others, word) != 0 &&
             addressAt(others, word) == addressAt(others, part.anchors.front());
    });
  });
}

bool Forecast::Rule::absorb(const Rule& other) {
  if (other.parts.size() != parts.size() || other.words.size() != words.size()) {
    return false;
  }
  std::vector<bool> isTaken(parts.size());
  std::vector<Part> common;
  for (const Part& own : parts) {
    Part both = own;
    const auto match = std::ranges::find_if(other.parts, [&](const Part& theirs) {
      const bool isSame =
          own.isWidened && theirs.isWidened
              ? areNear(own.access, theirs.access)
              : own.access.start == theirs.access.start && own.access.isLike(theirs.access);
      if (isTaken[&theirs - other.parts.data()] || !isSame) {
        return false;
      }
      both.anchors.clear();
      std::ranges::set_intersection(own.anchors, theirs.anchors, std::back_inserter(both.anchors));
      return !both.anchors.empty() || own.anchors == theirs.anchors;
    });
    if (match == other.parts.end()) {
      return false;
    }
    isTaken[match - other.parts.begin()] = true;
    both.access.start = std::min(own.access.start, match->access.start);
    both.access.end = std::max(own.access.end, match->access.end);
    common.push_back(std::move(both));
  }
  parts = std::move(common);
  for (std::size_t word = 0; word < words.size(); ++word) {
    masks[word] = words[word] == other.words[word] ? masks[word] : 0;
  }
  for (const Part& part : parts) {
    for (const std::size_t word : part.anchors) {
      masks[word] = masks[word + 1] = masks[word] & masks[word + 1];
    }
  }
  ++sightings;
  return true;
}

std::optional<Footprint> Forecast::of(const Words& words) const {
  const auto rule =
      std::ranges::find_if(rules_, [&](const Rule& each) { return each.appliesTo(words); });
  if (rule == rules_.end() || rule->sightings < sightingsNeeded_) {
    return std::nullopt;
  }
  Footprint footprint;
  footprint.reserve(rule->parts.size());
  for (const Part& part : rule->parts) {
    footprint.push_back(
        moved(part.access, part.anchors.empty() ? 0 : addressAt(words, part.anchors.front())));
  }
  return footprint;
}

void Forecast::learn(const Arguments& arguments, const Footprint& footprint) {
  Rule seen(arguments, footprint, widens_);
  auto absorbing = rules_.end();
  for (auto rule = rules_.begin(); rule != rules_.end();) {
    const bool applies = rule->appliesTo(seen.words);
    if ((applies || absorbing == rules_.end()) && rule->absorb(seen)) {
      absorbing = absorbing == rules_.end() ? rule : absorbing;
    } else if (applies) {
      sightingsNeeded_ = std::min(2 * sightingsNeeded_, kMostSightingsNeeded);
      rule = rules_.erase(rule);
      continue;
    }
    ++rule;
  }
  misfits_ = absorbing == rules_.end() ? misfits_ + 1 : 0;
  if (misfits_ == kMostMisfits && !std::exchange(widens_, true)) {
    rules_.clear();
    sightingsNeeded_ = Forecast().sightingsNeeded_;
    return;
  }
  if (absorbing != rules_.end()) {
    rules_.splice(rules_.begin(), rules_, absorbing);
    return;
  }
  rules_.push_front(std::move(seen));
  if (rules_.size() > kMostRules) {
    rules_.pop_back();
  }
}

}  // namespace streamscope::races
