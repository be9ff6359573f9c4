#pragma once

#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "bench/accuracy/dice.h"

namespace streamscope::accuracy {

/// A scenario being drawn. Arguments are evaluated in no fixed order, so a call may make one draw.
class Draft : public Dice {
 public:
  using Dice::Dice;

  void setting(std::string_view name, const auto& value) {
    settings_ += fmt::format("  {}: {}\n", name, value);
  }

  /// Declares a stream, and returns its name: s0, s1 and so on.
  std::string stream(bool nonBlocking, std::int64_t priority = 0) {
    streams_ += fmt::format("  s{}: {{non_blocking: {}, priority: {}}}\n", streamCount_,
                            nonBlocking, priority);
    return fmt::format("s{}", streamCount_++);
  }
  /// Likewise in a green context of its own. `anyStream` never gives it.
  std::string greenStream(std::int64_t sms) {
    std::string name = unusedName("green");
    streams_ += fmt::format("  {}: {{sms: {}}}\n", name, sms);
    return name;
  }
  std::string unusedName(std::string_view stem) { return fmt::format("{}{}", stem, nameCount_++); }
  [[nodiscard]] std::int64_t streamCount() const { return streamCount_; }
  std::string anyStream() { return fmt::format("s{}", below(streamCount_)); }

  std::string buffer(std::string_view memory, std::int64_t kibibytes, bool cached = false) {
    std::string name = unusedName(memory);
    buffers_ += fmt::format("  {}: {{memory: {}, size: {}KiB{}}}\n", name, memory, kibibytes,
                            cached ? ", cached: true" : "");
    return name;
  }

  template <class... Arguments>
  void step(std::string_view kind, fmt::format_string<Arguments...> fields,
            Arguments&&... arguments) {
    line(fmt::format("- {}: {{{}}}", kind,
                     fmt::format(fields, std::forward<Arguments>(arguments)...)));
  }

  /// A step that holds others, which `body` adds. `fields` has a line for each of its own fields.
  void block(std::string_view kind, std::string_view fields, const auto& body) {
    line(fmt::format("- {}:", kind));
    nest(4, [&] {
      for (const auto field : std::views::split(fields, '\n')) {
        line({field.begin(), field.end()});
      }
      line(kind == "threads" ? "each:" : "steps:");
      nest(2, body);
    });
  }
  void repeat(std::int64_t times, const auto& body) {
    block("repeat", fmt::format("times: {}", times), body);
  }
  void threads(std::int64_t count, const auto& body) {
    block("threads", "label: workers", [&] {
      for (std::int64_t thread = 0; thread < count; ++thread) {
        line("-");
        nest(2, [&] { body(thread); });
      }
    });
  }

  [[nodiscard]] std::string text(std::string_view title) const {
    return fmt::format("title: {}\nsettings:\n{}streams:\n{}buffers:\n{}steps:\n{}", title,
                       settings_, streams_, buffers_, steps_);
  }

 private:
  void line(std::string_view text) { steps_ += fmt::format("{:{}}{}\n", "", indent_, text); }
  void nest(int depth, const auto& body) {
    indent_ += depth;
    body();
    indent_ -= depth;
  }

  std::string settings_;
  std::string streams_;
  std::string buffers_;
  std::string steps_;
  std::int64_t streamCount_ = 0;
  std::int64_t nameCount_ = 0;
  int indent_ = 2;
};

// One for each `Family`.
void drawContention(Draft& draft);
void drawPipeline(Draft& draft);
void drawOrdering(Draft& draft);
void drawQueues(Draft& draft);
void drawMemory(Draft& draft);
void drawPlacement(Draft& draft);
void drawInference(Draft& draft);

/// A few steps of one of the kinds that those two have, on streams that are declared already.
void addLaunchFeature(Draft& draft);

void drawMixture(Draft& draft);

}  // namespace streamscope::accuracy
