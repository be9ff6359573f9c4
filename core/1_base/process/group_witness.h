#pragma once

#include <sys/types.h>

#include "core/1_base/descriptor.h"

namespace streamscope {

/// Tells a signal that was sent to this process alone from one that its whole group got, which the
/// kernel does not. It keeps an idle child in the group, on which signals stay pending.
class GroupWitness {
 public:
  GroupWitness() { start(); }
  GroupWitness(const GroupWitness&) = delete;
  GroupWitness& operator=(const GroupWitness&) = delete;
  ~GroupWitness() { stop(); }

  /// Ask once for each signal that comes.
  bool alsoGot(int signal);

 private:
  void start();
  void stop();

  pid_t pid_ = 0;
  Descriptor lifeline_;         ///< The child ends when this closes.
  unsigned long long got_ = 0;  ///< A bit for each signal that has yet to be asked about.
};

}  // namespace streamscope
