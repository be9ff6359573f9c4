#include "core/4_scenario/expand/symbols.h"

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/2_rules/gpu_limits.h"
#include "core/4_scenario/program/limits.h"
#include "core/4_scenario/syntax/scenario_error.h"

namespace streamscope {
namespace {

using namespace program;

constexpr Index<program::Stream> kLegacyStream(0);
constexpr Index<program::Stream> kPerThreadStream(1);

constexpr std::size_t kBuiltInStreams = 2;

/// Errors come to name their declaration, since the composer has no line numbers to go by.
void forEachDeclaration(const Node& section, std::string_view noun, const auto& visit) {
  for (const Node& declaration : section.children) {
    try {
      visit(declaration);
    } catch (const ScenarioError& error) {
      ScenarioError::Place place = error.place();
      place.declaration = {std::string(noun), declaration.key};
      throw ScenarioError(std::move(place),
                          fmt::format("in the {} '{}', {}", noun, declaration.key, error.cause()));
    }
  }
}

void readShape(const FieldReader& fields, Bytes room, Region& region) {
  if (!fields.has("width") && !fields.has("rows") && !fields.has("pitch")) {
    region.width = fields.has("size") ? fields.number("size") : room;
    return;
  }
  for (const std::string_view needed : {"width", "rows"}) {
    if (!fields.has(needed)) {
      fields.fail(needed, "a 2D region needs both 'width' and 'rows'");
    }
  }
  if (fields.has("size")) {
    fields.fail("size", "give either 'size', or 'width' and 'rows'");
  }
  region.width = fields.number("width");
  region.rows = fields.number("rows");
  region.pitch = fields.has("pitch") ? fields.number("pitch") : region.width;
  if (region.pitch < region.width) {
    fields.fail("pitch", fmt::format("must be at least the width, {} bytes", region.width));
  }
}

bool fits(const Region& region, Bytes room) {
  return region.width > 0 && region.width <= room &&
         (!region.is2D() || region.rows - 1 <= (room - region.width) / region.pitch);
}

}  // namespace

Symbols::Symbols(const Scenario& scenario, Scope& scope, Program& program)
    : communicators(program), cache(program), scope_(scope), program_(program) {
  const FieldReader settings(scenario.fields["settings"], settingsForm(), scope);
  const bool perThread = settings.choice("default_stream") == "per_thread";
  program.settings = {.perThreadDefault = perThread,
                      .connections = static_cast<int>(settings.number("connections")),
                      .launchBlocking = settings.truth("launch_blocking")};

  program.profile = FieldReader(scenario.fields, scenarioForm(), scope).text("profile");
  for (const Node& figure : scenario.fields["machine"].children) {
    program.machine.emplace_back(figure.key, figure.text);
  }
  program.threads = {{"main thread"}};
  program.streams = {{perThread ? "legacy" : "default", StreamKind::Legacy},
                     {perThread ? "default" : "per_thread", StreamKind::PerThread}};
  perThreadStreams_ = {{kMainThread, kPerThreadStream}};
  for (const std::string_view keyword : builtInStreams()) {
    // These have no fixed index, as what they stand for depends on the place.
    streams_.emplace(keyword, Index<program::Stream>());
  }
  forEachDeclaration(scenario.fields["streams"], "stream",
                     [this](const Node& each) { declareStreams(each); });
  forEachDeclaration(scenario.fields["buffers"], "buffer",
                     [this](const Node& each) { declareBuffers(each); });
  registered_.resize(program.buffers.size());
}

template <class Item>
void Symbols::declare(const Node& declaration, const FieldReader& fields, Item item,
                      std::size_t limit, std::vector<Item>& items, NameTable<Index<Item>>& names) {
  const bool numbered = fields.has("count");
  const std::int64_t count = numbered ? fields.number("count") : 1;
  const bool isOnEach = sameIgnoringCase(fields.text("device"), "each");
  if (isOnEach && (!numbered || count > std::int64_t{limits::kDevices})) {
    fields.fail("device", fmt::format("'each' needs a 'count' of at most {}", limits::kDevices));
  }
  const std::uint32_t shared = isOnEach ? 0 : device(fields);
  for (std::uint32_t i = 0; i < count; ++i) {
    item.name = numbered ? declaration.key + std::to_string(i) : declaration.key;
    item.device = isOnEach ? i : shared;
    program_.devices = std::max(program_.devices, item.device + 1);
    if (!names.try_emplace(item.name, items.size()).second) {
      throw ScenarioError(declaration.keyAt, "the name '{}' is taken", item.name);
    }
    if (items.size() >= limit) {
      throw ScenarioError(declaration.keyAt, "'{}' is past the limit on how many there can be",
                          item.name);
    }
    items.push_back(item);
  }
}

void Symbols::declareStreams(const Node& declaration) {
  const FieldReader fields(declaration, streamForm(), scope_);
  const program::Stream stream{
      .kind = fields.truth("non_blocking") ? StreamKind::NonBlocking : StreamKind::Blocking,
      .priority = static_cast<int>(fields.number("priority"))};
  const std::size_t first = program_.streams.size();
  declare(declaration, fields, stream, limits::kStreams + kBuiltInStreams, program_.streams,
          streams_);
  for (program::Stream& declared : std::span(program_.streams).subspan(first)) {
    joinGreenContext(declared, fields);
  }
}

void Symbols::joinGreenContext(program::Stream& stream, const FieldReader& fields) {
  const auto sms = static_cast<std::uint32_t>(fields.number("sms"));
  if (fields.has("green_context") && !fields.has("sms")) {
    fields.fail("green_context", "needs 'sms', to say how many SMs it has");
  }
  if (sms == 0) {
    return;
  }
  if (sms % kSmsInGroup != 0) {
    fields.fail("sms", fmt::format("must be a multiple of {}, not {}", kSmsInGroup, sms));
  }
  if (fields.has("non_blocking") && stream.kind == StreamKind::Blocking) {
    fields.fail("non_blocking", "a stream of a green context is always non-blocking");
  }
  const std::string name = fields.has("green_context") ? fields.text("green_context") : stream.name;
  const auto [known, isNew] =
      greenContexts_.try_emplace({name, stream.device}, program_.greenContexts.size());
  if (isNew) {
    program_.greenContexts.push_back({name, sms, stream.device});
  }
  if (const std::uint32_t earlier = program_[known->second].sms; earlier != sms) {
    fields.fail("sms", fmt::format("must be {}, as for the other streams of '{}'", earlier, name));
  }
  stream.kind = StreamKind::NonBlocking;
  stream.greenContext = known->second;
}

void Symbols::declareBuffers(const Node& declaration) {
  const FieldReader fields(declaration, bufferForm(), scope_);
  const Buffer item{.memory = enumFromName<Memory>(fields.choice("memory")).value_or(Memory{}),
                    .size = static_cast<Bytes>(fields.number("size")),
                    .allocatedByStep = fields.truth("cached"),
                    .isCached = fields.truth("cached")};
  if (item.isCached && item.memory != Memory::Device) {
    fields.fail("cached", "the caching allocator has only device memory");
  }
  declare(declaration, fields, item, limits::kBuffers, program_.buffers, buffers_);
}

std::uint32_t Symbols::device(const FieldReader& fields) {
  const Value& given = fields.value("device");
  if (given.type() != Value::Type::Whole || given.asWhole() < 0 ||
      given.asWhole() >= std::int64_t{limits::kDevices}) {
    fields.fail("device", fmt::format("must be a GPU's number, from 0 to {}, not '{}'",
                                      limits::kDevices - 1, elided(given.asText(), 60)));
  }
  const auto number = static_cast<std::uint32_t>(given.asWhole());
  program_.devices = std::max(program_.devices, number + 1);
  return number;
}

Index<program::Thread> Symbols::childThread(std::size_t position) {
  const auto [entry, added] =
      children_.try_emplace({place.thread, position}, program_.threads.size());
  if (added) {
    const std::string stem =
        place.thread == kMainThread ? "thread " : program_[place.thread].name + ".";
    program_.threads.push_back({stem + std::to_string(position + 1)});
  }
  return entry->second;
}

Index<program::Stream> Symbols::perThreadStream() {
  const auto [entry, added] = perThreadStreams_.try_emplace(place.thread, program_.streams.size());
  if (added) {
    program_.streams.push_back(
        {fmt::format("{} ({})", program_[kPerThreadStream].name, program_[place.thread].name),
         StreamKind::PerThread});
  }
  return entry->second;
}

Index<program::Stream> Symbols::defaultStream() {
  if (place.enclosingStream) {
    return place.enclosingStream;
  }
  return program_.settings.perThreadDefault ? perThreadStream() : kLegacyStream;
}

Index<program::Stream> Symbols::stream(const FieldReader& fields) {
  const std::string name = fields.text("stream");
  if (const auto found = streams_.find(name); found != streams_.end() && found->second) {
    return found->second;
  }
  if (sameIgnoringCase(name, "default")) {
    return defaultStream();
  }
  if (sameIgnoringCase(name, "legacy")) {
    return kLegacyStream;
  }
  if (sameIgnoringCase(name, "per_thread")) {
    return perThreadStream();
  }
  std::vector<std::string_view> known = namesOf(program_.streams, &program::Stream::name);
  known.resize(known.size() + 1 - perThreadStreams_.size());  // Other threads' own cannot be named.
  const std::string advice =
      known.size() == kBuiltInStreams ? "; declare it among the streams" : suggestion(name, known);
  fields.fail("stream", fmt::format("no stream is called '{}'{}", name, advice));
}

Index<Event> Symbols::event(const FieldReader& fields) {
  const auto [entry, added] = events_.try_emplace(fields.text("event"), program_.events.size());
  if (added) {
    program_.events.push_back({entry->first});
    recorded_.push_back(false);
  }
  return entry->second;
}

Index<Event> Symbols::recordedEvent(const FieldReader& fields) {
  const Index<Event> index = event(fields);
  Event& known = program_.events[index.value()];
  const bool timing = fields.truth("timing");
  if (recorded_[index.value()] && known.timing != timing) {
    fields.fail("timing", fmt::format("an earlier record of '{}' says otherwise, and CUDA fixes "
                                      "this when it creates the event",
                                      known.name));
  }
  const std::uint32_t gpu = program_[stream(fields)].device;
  if (recorded_[index.value()] && known.device != gpu) {
    fields.fail("stream",
                fmt::format("'{}' was recorded on GPU {} before, and an event belongs to one GPU",
                            known.name, known.device));
  }
  recorded_[index.value()] = true;
  known.timing = timing;
  known.device = gpu;
  return index;
}

Index<Flag> Symbols::flag(const FieldReader& fields, std::string_view name) {
  if (fields.node(name).empty()) {
    return {};
  }
  const auto [entry, added] = flags_.try_emplace(fields.text(name), program_.flags.size());
  if (added) {
    program_.flags.push_back({entry->first});
  }
  return entry->second;
}

bool Symbols::setRegistered(Index<Buffer> buffer, bool registered) {
  const bool before = registered_[buffer.value()];
  registered_[buffer.value()] = registered;
  return before;
}

Index<Buffer> Symbols::buffer(const Node& name) const {
  if (const auto found = buffers_.find(name.text);
      found != buffers_.end() && name.text.find('$') == std::string::npos) {
    return found->second;
  }
  const std::string text = scope_.valueOf(name).asText();
  if (const auto found = buffers_.find(text); found != buffers_.end()) {
    return found->second;
  }
  const std::string advice =
      program_.buffers.empty()
          ? "; declare it among the buffers"
          : suggestion(text,
                       namesOf(std::span(program_.buffers).first(buffers_.size()), &Buffer::name));
  throw ScenarioError(name.at, "no buffer is called '{}'{}", text, advice);
}

Region Symbols::region(const Node& node) const {
  const FieldReader& fields = readerOf(node, regionForm());
  Region region{.buffer = buffer(node.isScalar() ? node : fields.node("buffer")),
                .offset = static_cast<Bytes>(fields.number("offset"))};
  const Buffer& whole = bufferOf(region);
  region.memory = registered_[region.buffer.value()] ? Memory::Pinned : whole.memory;
  const Bytes room = whole.size - std::min(region.offset, whole.size);
  readShape(fields, room, region);
  if (!fits(region, room)) {
    throw ScenarioError(node.at,
                        "the region at offset {} runs past the end of '{}', which has "
                        "{} bytes",
                        region.offset, whole.name, whole.size);
  }
  if (whole.isCached) {
    region.buffer = cache.blockOf(region.buffer);
  }
  if (!region.buffer) {
    throw ScenarioError(
        node.at, "'{}' is cached, so it has memory only from an 'alloc' to a 'free'", whole.name);
  }
  return region;
}

}  // namespace streamscope
