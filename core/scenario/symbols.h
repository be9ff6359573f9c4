#pragma once

#include <vector>

#include "core/base/name_table.h"
#include "core/scenario/field_reader.h"
#include "core/scenario/program.h"
#include "core/scenario/scenario.h"

namespace streamscope {

/// Declares a scenario's settings, streams, buffers and events in a program, and resolves the
/// fields that name them.
class Symbols {
 public:
  Symbols(const Scenario& scenario, Scope& scope, Program& program);

  [[nodiscard]] Index<program::Stream> defaultStream() const;
  /// The stream in the field `stream`.
  [[nodiscard]] Index<program::Stream> stream(const FieldReader& fields) const;
  /// The event in the field `event`, declared at its first mention.
  Index<program::Event> event(const FieldReader& fields);
  /// Likewise for a record, whose `timing` must agree with the event's other records.
  Index<program::Event> recordedEvent(const FieldReader& fields);

  [[nodiscard]] program::Region region(const Node& node) const;
  [[nodiscard]] const program::Buffer& bufferOf(const program::Region& region) const {
    return program_.buffers[region.buffer.value()];
  }

 private:
  void declareStreams(const Node& declaration);
  void declareBuffers(const Node& declaration);
  [[nodiscard]] Index<program::Buffer> buffer(const Node& name) const;

  Scope& scope_;
  Program& program_;
  NameTable<Index<program::Stream>> streams_;
  NameTable<Index<program::Buffer>> buffers_;
  NameTable<Index<program::Event>> events_;
  std::vector<bool> recorded_;
};

/// Refuses any GPU but the first in the field `device`.
void requireFirstDevice(const FieldReader& fields);

}  // namespace streamscope
