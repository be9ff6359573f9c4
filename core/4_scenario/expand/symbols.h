#pragma once

#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/1_base/name_table.h"
#include "core/4_scenario/document/scenario.h"
#include "core/4_scenario/expand/block_cache.h"
#include "core/4_scenario/expand/communicators.h"
#include "core/4_scenario/expand/field_reader.h"
#include "core/4_scenario/program/program.h"

namespace streamscope {

/// Declares a scenario's settings, threads, streams, buffers, events and flags in a program, and
/// resolves the fields that name them.
class Symbols {
 public:
  /// Where the steps being resolved stand.
  struct Place {
    Index<program::Thread> thread = program::kMainThread;
    /// Set inside a graph or a batch, where it is the default stream.
    Index<program::Stream> enclosingStream;
  };

  Symbols(const Scenario& scenario, Scope& scope, Program& program);

  Place place;
  Communicators communicators;
  BlockCache cache;

  /// The one reader of these fields, made at the first call.
  const FieldReader& readerOf(const Node& fields, const FormSpec& form) const {
    return readers_.try_emplace(&fields, fields, form, scope_).first->second;
  }
  void forgetReaders() { readers_.erase(readers_.begin(), readers_.end()); }

  /// The `position`th thread that the present one starts.
  Index<program::Thread> childThread(std::size_t position);

  Index<program::Stream> defaultStream();
  /// The stream in the field `stream`.
  Index<program::Stream> stream(const FieldReader& fields);
  /// The event in the field `event`, declared at its first mention.
  Index<program::Event> event(const FieldReader& fields);
  /// Likewise for a record, whose `timing` and GPU must agree with the event's other records.
  Index<program::Event> recordedEvent(const FieldReader& fields);
  /// The flag in a field, declared at its first mention; none if the field is absent.
  Index<program::Flag> flag(const FieldReader& fields, std::string_view name);
  /// The GPU in the field `device`, which the program then needs.
  std::uint32_t device(const FieldReader& fields);

  [[nodiscard]] Index<program::Buffer> buffer(const Node& name) const;
  /// That of a cached buffer is in the block that the buffer has now.
  [[nodiscard]] program::Region region(const Node& node) const;
  [[nodiscard]] const program::Buffer& bufferOf(const program::Region& region) const {
    return program_[region.buffer];
  }
  /// Returns whether it was registered before.
  bool setRegistered(Index<program::Buffer> buffer, bool registered);

 private:
  /// Adds `item` under the declaration's name, or under each of its numbered names.
  template <class Item>
  void declare(const Node& declaration, const FieldReader& fields, Item item, std::size_t limit,
               std::vector<Item>& items, NameTable<Index<Item>>& names);
  void declareStreams(const Node& declaration);
  void joinGreenContext(program::Stream& stream, const FieldReader& fields);
  void declareBuffers(const Node& declaration);
  Index<program::Stream> perThreadStream();

  Scope& scope_;
  Program& program_;
  NameTable<Index<program::Stream>> streams_;
  std::map<std::pair<std::string, std::uint32_t>, Index<program::GreenContext>> greenContexts_;
  NameTable<Index<program::Buffer>> buffers_;
  NameTable<Index<program::Event>> events_;
  NameTable<Index<program::Flag>> flags_;
  std::map<std::pair<Index<program::Thread>, std::size_t>, Index<program::Thread>> children_;
  std::map<Index<program::Thread>, Index<program::Stream>> perThreadStreams_;
  mutable std::unordered_map<const Node*, FieldReader> readers_;
  std::vector<bool> recorded_;
  std::vector<bool> registered_;
};

}  // namespace streamscope
