#pragma once

#include <map>
#include <vector>

#include "core/4_scenario/expand/field_reader.h"
#include "core/4_scenario/program/program.h"

namespace streamscope {

/// Counts the values that streams write to flags and wait for. A stream waits on one word of
/// memory, and a write replaces that word, so this refuses a flag whose signals would not add up.
/// Each method throws a `ScenarioError` at `fields`, the step that uses the flag.
class FlagUses {
 public:
  explicit FlagUses(Program& program) : program_(program) {}

  void signalFromHost(Index<program::Flag> flag, const FieldReader& fields);
  void signalFromKernel(Index<program::Flag> flag, const FieldReader& fields);
  /// `call` has its stream and its thread.
  program::WriteValue write(Index<program::Flag> flag, const program::Call& call,
                            const FieldReader& fields);
  program::WaitValue wait(Index<program::Flag> flag, const program::Call& call,
                          const FieldReader& fields);

 private:
  using Issuer = std::pair<Index<program::Stream>, Index<program::Thread>>;
  struct Uses {
    bool byKernel = false;
    std::map<Issuer, std::uint32_t> writes;
    std::map<Index<program::Stream>, std::uint32_t> waits;
  };

  void check(Index<program::Flag> flag, const FieldReader& fields);

  Program& program_;
  std::map<Index<program::Flag>, Uses> uses_;
};

}  // namespace streamscope
