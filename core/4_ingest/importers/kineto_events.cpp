#include "core/4_ingest/importers/kineto_events.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <vector>

#include <simdjson.h>

namespace streamscope::kineto {
namespace {

namespace json = simdjson::ondemand;
static_assert(kJsonPadding >= simdjson::SIMDJSON_PADDING);

Kind kindOf(std::string_view category) {
  using Entry = std::pair<std::string_view, Kind>;
  constexpr std::array kKinds{Entry{"cpu_op", Kind::Operator},
                              Entry{"cuda_runtime", Kind::Call},
                              Entry{"kernel", Kind::Kernel},
                              Entry{"gpu_memcpy", Kind::Copy},
                              Entry{"gpu_memset", Kind::Memset},
                              Entry{"cuda_driver", Kind::Call},
                              Entry{"cuda_sync", Kind::Sync},
                              Entry{"user_annotation", Kind::Annotation},
                              Entry{"overhead", Kind::Overhead},
                              Entry{"Operator", Kind::Operator},
                              Entry{"Runtime", Kind::Call},
                              Entry{"Kernel", Kind::Kernel},
                              Entry{"Memcpy", Kind::Copy},
                              Entry{"Memset", Kind::Memset},
                              Entry{"cuda_event", Kind::EventRecord},
                              Entry{"python_function", Kind::PythonCall}};
  const auto* found = std::ranges::find(kKinds, category, &Entry::first);
  return found == kKinds.end() ? Kind::Unused : found->second;
}

/// A number's text, or a string's without its quotes.
std::string_view tokenOf(json::value& value) {
  std::string_view token = value.raw_json_token();
  if (token.starts_with('"')) {
    token.remove_prefix(1);
    return token.substr(0, token.find('"'));
  }
  return token;
}

/// Also from a string, in decimal or as "0x1f".
std::int64_t wholeOf(json::value value) {
  const std::string_view token = tokenOf(value);
  const bool isHex = token.starts_with("0x");
  std::int64_t number = -1;
  std::from_chars(token.begin() + (isHex ? 2 : 0), token.end(), number, isHex ? 16 : 10);
  return number;
}

/// A thread can go by any word.
std::int64_t idOf(json::value value) {
  const std::int64_t number = wholeOf(value);
  return static_cast<std::uint32_t>(number != -1 ? number
                                                 : std::hash<std::string_view>()(tokenOf(value)));
}

std::int64_t productOf(json::value value) {
  constexpr std::int64_t kMost = std::numeric_limits<std::int32_t>::max();
  if (value.type() != json::json_type::array) {
    return wholeOf(value);
  }
  std::int64_t product = 1;
  for (json::value factor : value.get_array()) {
    product = std::min(product * std::clamp<std::int64_t>(wholeOf(factor), 0, kMost), kMost);
  }
  return product;
}

std::string_view textOf(json::value value) {
  const std::string_view raw = value.raw_json_token();
  std::string_view text;
  if (value.type() == json::json_type::string &&
      value.get_string().get(text) != simdjson::SUCCESS) {
    return raw;  // With half a surrogate pair, say.
  }
  return text;
}

/// Their keys start with a capital, except for "dtype".
void readOfCollective(json::raw_json_string key, json::value& value, Event::Collective& of) {
  using Of = Event::Collective;
  for (const auto& [name, text] : {std::pair("Collective name", &Of::name),
                                   {"Process Group Name", &Of::group},
                                   {"Process Group Ranks", &Of::ranks},
                                   {"dtype", &Of::type}}) {
    if (key == name) {
      of.*text = textOf(value);
      return;
    }
  }
  for (const auto& [name, number] : {std::pair("Group size", &Of::groupSize),
                                     {"In msg nelems", &Of::elementsIn},
                                     {"Out msg nelems", &Of::elementsOut},
                                     {"Src Rank", &Of::source},
                                     {"Dst Rank", &Of::destination}}) {
    of.*number = key == name ? wholeOf(value) : of.*number;
  }
}

void readArguments(json::object arguments, Event& event) {
  for (json::field field : arguments) {
    const json::raw_json_string key = field.key();
    const auto take = [&](std::string_view name, std::int64_t& number, auto read) {
      const bool matches = key == name;
      number = matches ? read(field.value()) : number;
      return matches;
    };
    if (key == "name") {
      event.givenName = textOf(field.value());
    } else if (std::isupper(static_cast<unsigned char>(*key.raw())) != 0 || key == "dtype") {
      if (event.kind == Kind::Kernel || event.kind == Kind::Unused) {  // `cat` can come later.
        readOfCollective(key, field.value(), event.collective);
      }
    } else {
      std::ignore =
          take("correlation", event.correlation, wholeOf) ||
          take("device", event.device, wholeOf) || take("stream", event.stream, wholeOf) ||
          take("bytes", event.bytes, wholeOf) || take("size", event.bytes, wholeOf) ||
          take("grid", event.blocks, productOf) || take("block", event.threads, productOf) ||
          take("registers per thread", event.registers, wholeOf) ||
          take("shared memory", event.sharedMemory, wholeOf) ||
          take("channel", event.channel, wholeOf) ||
          take("channel_type", event.channelType, wholeOf) ||
          take("priority", event.priority, wholeOf) || take("graph id", event.graph, wholeOf) ||
          take("event_id", event.recordedEvent, wholeOf) ||
          take("wait_on_stream", event.awaitedStream, wholeOf) ||
          take("wait_on_cuda_event_record_corr_id", event.awaitedRecord, wholeOf) ||
          take("wait_on_cuda_event_id", event.awaitedEvent, wholeOf);
    }
  }
}

/// Members come in any order. It leaves off as soon as the event is seen to be of no use.
bool readEvent(json::object object, Event& event) {
  bool isInstant = false;
  for (json::field field : object) {
    const json::raw_json_string key = field.key();
    json::value& value = field.value();
    if (key == "ph") {
      const std::string_view phase = tokenOf(value);
      isInstant = phase == "i" || phase == "I";
      if (phase != "X" && phase != "M" && !isInstant) {
        return false;
      }
      event.kind = phase == "M" ? Kind::Name : event.kind;
    } else if (key == "cat" && event.kind != Kind::Name) {
      event.kind = kindOf(tokenOf(value));
    } else if (key == "name") {
      event.name = textOf(value);
    } else if (key == "pid") {
      event.pid = wholeOf(value);
    } else if (key == "tid") {
      event.tid = idOf(value);
    } else if (key == "ts") {
      event.start = nanosFromMicroseconds(tokenOf(value));
    } else if (key == "dur") {
      event.duration = nanosFromMicroseconds(tokenOf(value));
    } else if (key == "args" && event.kind != Kind::Operator && event.kind != Kind::PythonCall &&
               value.type() == json::json_type::object) {
      readArguments(value.get_object(), event);
    }
  }
  return isInstant ? event.kind == Kind::EventRecord : event.kind != Kind::Unused;
}

/// Sets `events` to those that are of use. Returns whether the batch is valid JSON.
bool parseBatch(std::string_view batch, json::parser& parser, std::vector<Event>& events) {
  events.clear();
  try {
    if (parser.capacity() < batch.size() &&
        parser.allocate(2 * batch.size()) != simdjson::SUCCESS) {
      throw std::bad_alloc();
    }
    json::document document = parser.iterate(batch, batch.size() + kJsonPadding);
    for (json::value value : document.get_array()) {
      if (!readEvent(value.get_object(), events.emplace_back())) {
        events.pop_back();
      }
    }
    // Anything more means that the batch went on past the end of the events.
    return document.current_location().error() == simdjson::OUT_OF_BOUNDS;
  } catch (const simdjson::simdjson_error& /*invalid*/) {
    return false;
  }
}

}  // namespace

std::optional<Nanos> nanosFromMicroseconds(std::string_view number) {
  constexpr Nanos kMost = std::numeric_limits<Nanos>::max() / kMicrosecond / 2;
  Nanos whole = 0;
  auto [next, error] = std::from_chars(number.begin(), number.end(), whole);
  if (error != std::errc() || std::abs(std::max(whole, -kMost)) >= kMost) {
    return std::nullopt;
  }
  Nanos tenths = 0;  // Of a nanosecond, to round by.
  if (next != number.end() && *next == '.') {
    for (Nanos place = 1000; ++next != number.end() && *next >= '0' && *next <= '9'; place /= 10) {
      tenths += (*next - '0') * place;
    }
  }
  const auto isEnd = [&](const char* at) {
    return std::all_of(at, number.end(), [](unsigned char c) { return c <= ' '; });
  };
  if (!isEnd(next)) {       // An exponent, if it is a number at all.
    long double value = 0;  // Which holds 19 digits, on the machines that matter.
    const auto [end, fault] = std::from_chars(number.begin(), number.end(), value);
    return fault == std::errc() && isEnd(end) && std::abs(value) < kMost
               ? std::optional<Nanos>(std::llround(value * kMicrosecond))
               : std::nullopt;
  }
  return whole * kMicrosecond + (number.starts_with('-') ? -1 : 1) * ((tenths + 5) / 10);
}

EventFile forEachEvent(InputStream& input, const std::function<void(const Event&)>& visit) {
  json::parser parser;
  std::vector<Event> events;
  return readEvents(input, [&](std::string_view batch) {
    if (!parseBatch(batch, parser, events)) {
      return false;
    }
    std::ranges::for_each(events, std::cref(visit));
    return true;
  });
}

}  // namespace streamscope::kineto
