#pragma once

#include <cstdint>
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
  [[nodiscard]] std::int64_t streamCount() const { return streamCount_; }
  std::string anyStream() { return fmt::format("s{}", below(streamCount_)); }

  std::string buffer(std::string_view memory, std::int64_t kibibytes) {
    std::string name = fmt::format("{}{}", memory, bufferCount_++);
    buffers_ += fmt::format("  {}: {{memory: {}, size: {}KiB}}\n", name, memory, kibibytes);
    return name;
  }

  template <class... Arguments>
  void step(std::string_view kind, fmt::format_string<Arguments...> fields,
            Arguments&&... arguments) {
    line(fmt::format("- {}: {{{}}}", kind,
                     fmt::format(fields, std::forward<Arguments>(arguments)...)));
  }

  /// A step that holds others, which `body` adds. `field` is its one other field.
  void block(std::string_view kind, std::string_view field, const auto& body) {
    line(fmt::format("- {}:", kind));
    nest(4, [&] {
      line(field);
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
  std::int64_t bufferCount_ = 0;
  int indent_ = 2;
};

// One for each `Family`.
void drawContention(Draft& draft);
void drawPipeline(Draft& draft);
void drawOrdering(Draft& draft);
void drawQueues(Draft& draft);
void drawMemory(Draft& draft);

void drawMixture(Draft& draft);

}  // namespace streamscope::accuracy
