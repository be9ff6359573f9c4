#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/2_rules/cuda_terms.h"
#include "core/2_rules/stripes.h"

/// Finds the races of a running program, from its calls and the memory that its work touches. This
/// is built into the library that `check` loads into the program, and so it uses no library.
namespace streamscope::races {

using Address = std::uint64_t;

/// Some of the bytes of a range, counted from its start.
struct Pattern {
  explicit Pattern(std::vector<Stripes> sorted);

  std::vector<Stripes> stripes;
  Bytes longest = 0;  ///< The longest span of any of them.
  std::size_t hash = 0;
};

struct Access {
  Touch touch = Touch::Read;
  Address start = 0;
  Address end = 0;
  bool isExact = true;  ///< Otherwise the operation may touch only a part of it, or none.
  std::shared_ptr<const Pattern> pattern;  ///< Null if it is of every byte.

  static Access to(Touch touch, Stripes bytes);
  /// Whether it is the same but for its place.
  [[nodiscard]] bool isLike(const Access& other) const;
};

/// All the memory that an operation touches.
using Footprint = std::vector<Access>;

/// What a GPU reports of a kernel, in no order.
struct Piece {
  Touch touch = Touch::Read;
  Stripes bytes;
};

/// Takes out the part of the device's heap in which a kernel called `malloc`, since the heap hands
/// a freed block to any other kernel. Pieces that are `Free` give the ends of its blocks.
void dropOwnHeap(std::vector<Piece>& pieces);

/// Joins the pieces into a few accesses, none of which crosses any of the sorted `cuts`. The same
/// bytes give the same accesses, however they were divided. O(n log n).
Footprint footprintOf(std::vector<Piece> pieces, std::span<const Address> cuts);

bool overlap(const Access& a, const Access& b);
Bytes sharedBytes(const Access& a, const Access& b);

}  // namespace streamscope::races
