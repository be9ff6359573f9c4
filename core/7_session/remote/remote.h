#pragma once

#include <string>

#include "core/1_base/units.h"

namespace streamscope {

/// A machine that the system's `ssh` reaches.
struct Remote {
  std::string host;  ///< As `ssh` takes it. Empty for this machine.
  /// Whether ssh may ask for a password, or about a new host key, on our terminal.
  bool usesTerminal = true;
  /// Each end gives the other up after so long without a word. It outlasts the minute for which the
  /// window keeps an idle worker.
  Nanos silence = 90 * kSecond;

  explicit operator bool() const { return !host.empty(); }
  bool operator==(const Remote&) const = default;
};

}  // namespace streamscope
