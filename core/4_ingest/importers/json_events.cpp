#include "core/4_ingest/importers/json_events.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "core/1_base/file_limits.h"
#include "core/1_base/frames.h"
#include "core/1_base/units.h"
#include "core/4_ingest/importers/json_repair.h"

namespace streamscope {
namespace {

/// A batch and the parser's index of it fit in a core's own cache.
constexpr std::size_t kBatchBytes = std::size_t{192} << 10;

class EventReader {
 public:
  EventReader(InputStream& input, const EventBatchParser& parse) : input_(input), parse_(parse) {}

  EventFile run() {
    file_.hasEvents = copyOutline(true);
    while (file_.hasEvents && !readBatch()) {
    }
    if (file_.hasEvents && !file_.isCut) {
      copyOutline(false);
    } else if (file_.hasEvents) {
      file_.outline += depth_ > 0 ? "}" : "";
    }
    file_.isCut = file_.isCut || input_.isDamaged();
    return std::move(file_);
  }

 private:
  [[nodiscard]] std::string_view unread() const { return {buffer_.data() + first_, end_ - first_}; }

  /// Reads more, and at least as much again as is waiting. False at the end.
  bool refill() {
    const std::size_t waiting = end_ - first_;
    if (waiting > limits::kTraceValueBytes) {
      throw LimitError("it has a value of over {}, which is the limit",
                       formatBytes(limits::kTraceValueBytes));
    }
    const std::size_t wanted = std::max(kBatchBytes, waiting);
    buffer_.resize(std::max(buffer_.size(), 1 + waiting + wanted + kJsonPadding));
    std::copy_n(buffer_.data() + first_, first_ > 1 ? waiting : 0, buffer_.data() + 1);
    first_ = 1;  // Which leaves room for a batch's bracket.
    const std::size_t got = input_.read(buffer_.data() + 1 + waiting, wanted);
    end_ = 1 + waiting + got;
    return got > 0;
  }

  /// Copies what surrounds the events, up to their start or to the file's end. Returns whether it
  /// came to them.
  bool copyOutline(bool seekEvents) {
    std::string& outline = file_.outline;
    std::size_t lastString = 0;
    while (first_ < end_ || refill()) {
      const char c = buffer_[first_];
      if (!seekEvents && depth_ == 0 && (c == '{' || c == '[')) {
        refuseJoinedTraces();
      }
      if (c == '[' && seekEvents &&
          (depth_ == 0 || std::string_view(outline).substr(lastString) == "\"traceEvents\":")) {
        outline += "[]";
        ++first_;
        return true;
      }
      if (c == '"' || c == '[' || (c == '{' && depth_ > 0)) {
        lastString = outline.size();
        const auto length = (c == '"' ? copyJsonString : copyJsonCollection)(unread(), outline);
        first_ += length.value_or(0);
        if (!length && !refill()) {
          break;
        }
        continue;
      }
      copyOneCharacter();
      if (outline.size() > limits::kTraceValueBytes) {
        break;
      }
    }
    return false;
  }

  void copyOneCharacter() {
    const char c = buffer_[first_++];
    depth_ = c == '{' || (c != '}' && depth_ > 0) ? 1 : 0;
    if (c > ' ' && c <= '~') {  // Neither space nor a byte order mark.
      copyJsonPunctuation(c, file_.outline);
    }
  }

  /// Returns whether the events are over.
  bool readBatch() {
    const bool more = refill();
    return (!more || !parseToGuessedEnd()) && parseCarefully(more);
  }

  /// Up to the last "}, {".
  bool parseToGuessedEnd() {
    const std::string_view text = unread();
    for (std::size_t brace = text.rfind('{'); brace < text.size() && brace > 2;
         brace = text.rfind('{', brace - 1)) {
      const std::size_t comma = text.find_last_not_of(kJsonSpace, brace - 1);
      if (comma < text.size() && comma > 0 && text[comma] == ',' && text[comma - 1] == '}') {
        buffer_[first_ - 1] = '[';
        buffer_[first_ + comma] = ']';
        const bool parsed = parse_({buffer_.data() + first_ - 1, comma + 2});
        buffer_[first_ + comma] = ',';
        first_ += parsed ? brace : 0;
        return parsed;
      }
    }
    return false;
  }

  /// Returns whether the events are over.
  bool parseCarefully(bool moreMayCome) {
    std::string events;
    std::vector<std::size_t> ends;
    bool closed = false;
    while (first_ < end_ && !closed) {
      if (buffer_[first_] != '{') {
        closed = buffer_[first_++] == ']';
      } else if (const auto length = copyJsonCollection(unread(), events)) {
        first_ += *length;
        ends.push_back(events.size());
        events += ',';
      } else {
        break;
      }
    }
    if (!ends.empty() && !parseCopy({events.data(), ends.back()})) {
      std::size_t start = 0;
      for (const std::size_t end : ends) {
        file_.unreadable += parseCopy({events.data() + start, end - start}) ? 0 : 1;
        start = end + 1;
      }
    }
    file_.isCut = !closed && !moreMayCome;
    return closed || file_.isCut;
  }

  bool parseCopy(std::string_view events) {
    const std::string padded = fmt::format("[{}]{:{}}", events, "", kJsonPadding);
    return parse_({padded.data(), events.size() + 2});
  }

  InputStream& input_;
  const EventBatchParser& parse_;
  EventFile file_;
  std::string buffer_ = " ";
  std::size_t first_ = 1;
  std::size_t end_ = 1;
  int depth_ = 0;  ///< 1 within the outer object.
};

}  // namespace

void refuseJoinedTraces() {
  throw FormatError(
      "it holds several traces joined into one file, as by 'cat' or 'jq -s'; give the file of each "
      "rank or process instead, as in 'streamscope explain rank0.json rank1.json'");
}

EventFile readEvents(InputStream& input, const EventBatchParser& parse) {
  return EventReader(input, parse).run();
}

}  // namespace streamscope
