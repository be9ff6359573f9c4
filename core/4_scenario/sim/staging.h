#pragma once

#include <algorithm>

#include "core/4_scenario/profile/profile.h"

namespace streamscope::sim {

/// What it adds to the staging of pageable memory that its rows, of that width, lie apart.
Nanos rowStagingTime(const Profile& profile, Bytes width, Bytes bytes, bool upload);

/// The pieces in which a pageable copy passes through the staging buffers.
class StagedPieces {
 public:
  StagedPieces(const Profile& profile, Bytes total)
      : total_(total),
        size_(std::max(static_cast<Bytes>(profile.stagingBuffer), total / kMostPieces)) {}

  [[nodiscard]] Bytes count() const { return (total_ + size_ - 1) / size_; }
  [[nodiscard]] Bytes sizeOf(Bytes piece) const { return std::min(size_, total_ - piece * size_); }

 private:
  /// Beyond this the pieces grow, or simulating terabytes would take hours.
  static constexpr Bytes kMostPieces = 16'384;

  Bytes total_;
  Bytes size_;
};

}  // namespace streamscope::sim
