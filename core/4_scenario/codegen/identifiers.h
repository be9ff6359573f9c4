#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/1_base/name_table.h"
#include "core/4_scenario/codegen/listing.h"
#include "core/4_scenario/program/program.h"

// A scenario's names are anyone's text. These make them safe to put in source code.
namespace streamscope::codegen {

/// For a `//` comment.
std::string commentText(std::string_view text);
/// With its quotation marks.
std::string stringLiteral(std::string_view text);
/// `name` without the number that it ends in, if any.
std::string_view stemOf(std::string_view name);

/// The global variables of an exported program. Numbered names, such as s0 and s1, become arrays.
class Identifiers {
 public:
  explicit Identifiers(const Program& program);

  const Code& operator[](Index<program::Stream> id) const { return streams_[id.value()]; }
  const Code& operator[](Index<program::Buffer> id) const { return buffers_[id.value()]; }
  const Code& operator[](Index<program::Event> id) const { return events_[id.value()]; }
  const Code& operator[](Index<program::Flag> id) const { return flags_[id.value()]; }
  [[nodiscard]] const Code& stopwatch(std::string_view timer) const {
    return stopwatches_[timerNumbers_.find(timer)->second];
  }
  /// Each timer's name once, in the order written.
  [[nodiscard]] const std::vector<std::string>& timers() const { return timers_; }

  /// A valid identifier like `wanted`, which no other has.
  std::string claim(std::string_view wanted);
  [[nodiscard]] const std::string& declarations() const { return declarations_; }

 private:
  /// Returns how to refer to each. An empty name gets no variable.
  std::vector<Code> declare(std::string_view type, const std::vector<std::string>& names);

  std::set<std::string> taken_;
  std::string declarations_;
  std::vector<Code> streams_;
  std::vector<Code> buffers_;
  std::vector<Code> events_;
  std::vector<Code> flags_;
  std::vector<std::string> timers_;
  NameTable<std::size_t> timerNumbers_;
  std::vector<Code> stopwatches_;
};

}  // namespace streamscope::codegen
