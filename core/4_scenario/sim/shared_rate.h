#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "core/4_scenario/sim/agenda.h"

namespace streamscope::sim {

/// A bandwidth that transfers share evenly, except that none exceeds its own limit. Rates are in
/// bytes per nanosecond.
class SharedRate {
 public:
  static constexpr double kUnlimited = std::numeric_limits<double>::infinity();

  SharedRate(Agenda& agenda, double capacity) : agenda_(agenda), capacity_(capacity) {}

  [[nodiscard]] auto transfer(double bytes, double limit = kUnlimited) {
    return Parking{bytes <= 0, [=, this](std::coroutine_handle<> task) {
                     add({bytes, limit, 0, task});
                   }};
  }

  /// While `other` is busy too, this has only `share` of its capacity.
  void yieldTo(SharedRate& other, double share);

 private:
  struct Flow {
    double left;
    double limit;
    double rate;
    std::coroutine_handle<> task;
  };

  void add(const Flow& flow);
  /// Applies `change` to the flows as they now stand, and shares the bandwidth out anew.
  void update(const std::function<void()>& change);
  Task finishAfter(Nanos delay, std::uint64_t plan);

  Agenda& agenda_;
  double capacity_;
  SharedRate* rival_ = nullptr;
  double shareBesideRival_ = 1;
  std::vector<Flow> flows_;  ///< By their limits, lowest first.
  Nanos updatedAt_ = 0;
  std::uint64_t plan_ = 0;  ///< Counts the updates; one voids the plans before it.
};

}  // namespace streamscope::sim
