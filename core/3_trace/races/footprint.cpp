#include "core/3_trace/races/footprint.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

namespace streamscope::races {
namespace {

/// More rows than this are too slow to take one by one, and stay as the GPU gave them.
constexpr std::uint64_t kMostRows = 1 << 20;
/// More ranges than this become a pattern.
constexpr std::size_t kFewRanges = 4;

/// Disjoint, in order, and not crossing a cut.
std::vector<Stripes> rangesOf(const std::vector<Stripes>& pieces, std::span<const Address> cuts) {
  std::vector<std::pair<Address, Address>> rows;
  for (const Stripes& piece : pieces) {
    for (std::uint64_t row = 0; row < piece.rows; ++row) {
      const Address start = piece.offset + row * piece.pitch;
      rows.emplace_back(start, start + piece.width);
    }
  }
  std::ranges::sort(rows);
  std::vector<Stripes> ranges;
  for (auto row = rows.begin(); row != rows.end();) {
    auto [start, end] = *row;
    for (; row != rows.end() && row->first <= end; ++row) {
      end = std::max(end, row->second);
    }
    for (auto cut = std::ranges::upper_bound(cuts, start); cut != cuts.end() && *cut < end; ++cut) {
      ranges.push_back({start, *cut - start});
      start = *cut;
    }
    ranges.push_back({start, end - start});
  }
  return ranges;
}

/// Adds the rows of `next` to `last`, if they go on with it.
bool extend(Stripes& last, const Stripes& next) {
  const Bytes pitch = last.rows == 1 ? next.offset - last.offset : last.pitch;
  if (next.width != last.width || pitch < last.width || (next.rows > 1 && next.pitch != pitch) ||
      next.offset != last.offset + last.rows * pitch) {
    return false;
  }
  last.pitch = pitch;
  last.rows += next.rows;
  return true;
}

void addGroup(Touch touch, std::span<const Stripes> group, Footprint& footprint) {
  if (group.size() <= kFewRanges) {
    for (const Stripes& each : group) {
      footprint.push_back(Access::to(touch, each));
    }
    return;
  }
  Access access{touch, group.front().offset};
  std::vector<Stripes> stripes;
  for (Stripes each : group) {
    access.end = std::max(access.end, each.end());
    each.offset -= access.start;
    if (stripes.empty() || !extend(stripes.back(), each)) {
      stripes.push_back(each);
    }
  }
  access.pattern = std::make_shared<Pattern>(std::move(stripes));
  footprint.push_back(std::move(access));
}

/// Calls `visit` with each part of `access` that may reach into `other`, until it returns true.
bool anyPartNear(const Access& access, const Stripes& other, const auto& visit) {
  if (!access.pattern) {
    return visit(Stripes{access.start, access.end - access.start});
  }
  const std::vector<Stripes>& parts = access.pattern->stripes;
  const Bytes first = other.offset - std::min(other.offset, access.start + access.pattern->longest);
  for (auto part = std::ranges::lower_bound(parts, first, {}, &Stripes::offset);
       part != parts.end() && access.start + part->offset < other.end(); ++part) {
    if (visit(Stripes{access.start + part->offset, part->width, part->rows, part->pitch})) {
      return true;
    }
  }
  return false;
}

bool anyOverlap(const Access& a, const Access& b, const auto& visit) {
  return anyPartNear(a, {b.start, b.end - b.start}, [&](const Stripes& ofA) {
    return anyPartNear(b, ofA,
                       [&](const Stripes& ofB) { return shareAByte(ofA, ofB) && visit(ofA, ofB); });
  });
}

}  // namespace

Pattern::Pattern(std::vector<Stripes> sorted) : stripes(std::move(sorted)) {
  for (const Stripes& each : stripes) {
    longest = std::max(longest, each.end() - each.offset);
    for (const std::uint64_t number : {each.offset, each.width, each.rows, each.pitch}) {
      hash = hash * 1'000'003 + number;
    }
  }
}

Access Access::to(Touch touch, Stripes bytes) {
  Access access{touch, bytes.offset, bytes.end()};
  if (bytes.rows > 1 && bytes.pitch > bytes.width) {
    bytes.offset = 0;
    access.pattern = std::make_shared<Pattern>(std::vector{bytes});
  }
  return access;
}

bool Access::isLike(const Access& other) const {
  return touch == other.touch && isExact == other.isExact &&
         end - start == other.end - other.start &&
         (pattern && other.pattern ? pattern->stripes == other.pattern->stripes
                                   : pattern == other.pattern);
}

void dropOwnHeap(std::vector<Piece>& pieces) {
  Address start = std::numeric_limits<Address>::max();
  Address end = 0;
  for (const Piece& piece : pieces) {
    if (piece.touch == Touch::Free) {
      start = std::min(start, piece.bytes.offset);
      end = std::max(end, piece.bytes.end());
    }
  }
  std::erase_if(pieces, [&](const Piece& piece) {
    return piece.bytes.offset >= start && piece.bytes.end() <= end;
  });
}

Footprint footprintOf(std::vector<Piece> pieces, std::span<const Address> cuts) {
  std::map<Touch, std::pair<std::vector<Stripes>, std::uint64_t>> byTouch;
  for (const Piece& piece : std::exchange(pieces, {})) {
    byTouch[piece.touch].first.push_back(piece.bytes);
    byTouch[piece.touch].second += piece.bytes.rows;
  }
  Footprint footprint;
  for (auto& [touch, own] : byTouch) {
    auto& [stripes, rows] = own;
    if (rows <= kMostRows) {
      stripes = rangesOf(stripes, cuts);
    } else {
      std::ranges::sort(stripes);
    }
    for (auto first = stripes.begin(); first != stripes.end();) {
      const auto cut = std::ranges::upper_bound(cuts, first->offset);
      const auto last = cut == cuts.end() ? stripes.end()
                                          : std::ranges::lower_bound(first, stripes.end(), *cut, {},
                                                                     &Stripes::offset);
      addGroup(touch, {first, last}, footprint);
      first = last;
    }
  }
  // How a kernel reads back its own workspace can vary from run to run, and adds no conflict.
  const Footprint all = footprint;
  std::erase_if(footprint, [&](const Access& read) {
    return read.touch == Touch::Read && std::ranges::any_of(all, [&](const Access& own) {
             return own.touch == Touch::Write && !own.pattern && own.start <= read.start &&
                    read.end <= own.end;
           });
  });
  return footprint;
}

bool overlap(const Access& a, const Access& b) {
  return anyOverlap(a, b, [](const Stripes& /*ofA*/, const Stripes& /*ofB*/) { return true; });
}

Bytes sharedBytes(const Access& a, const Access& b) {
  Bytes shared = 0;
  anyOverlap(a, b, [&](const Stripes& ofA, const Stripes& ofB) {
    shared += streamscope::sharedBytes(ofA, ofB);
    return false;
  });
  return shared;
}

}  // namespace streamscope::races
