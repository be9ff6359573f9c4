#pragma once

#include <map>
#include <vector>

#include "core/4_scenario/check/work.h"

namespace streamscope::check {

/// Binds waits to records. A wait takes its event's latest record at the time of the call, which
/// between threads is known only as far as the threads are ordered.
class EventBook {
 public:
  EventBook(std::size_t events, Observer& observer) : events_(events), observer_(observer) {}

  /// `host` is the clock of the calling thread, whose chain stands for it.
  void record(Index<program::Event> event, const Clock& host, const WorkPtr& work,
              bool keepEarlier);
  /// Null if there is no record to wait for.
  WorkPtr bind(Index<program::Event> event, const Clock& host, CallPosition wait);

 private:
  /// One thread's dealings with one event.
  struct Uses {
    History records;
    Clock lastRecord;
    std::uint32_t waitTick = 0;  ///< The time of its last wait that found a record.
    CallPosition wait;
    std::uint32_t waitedChain = 0;  ///< The chain of the record which that wait found.
  };

  std::vector<std::map<std::uint32_t, Uses>> events_;
  Observer& observer_;
};

}  // namespace streamscope::check
