// The recorder is built from this too, and so it uses no library.

#include "core/3_trace/records/spool.h"

#include <algorithm>
#include <chrono>
#include <cstring>

namespace streamscope::spool {
namespace {

using Count = std::uint64_t;

template <class Visit, class AnyBatch>
void forEachListOf(AnyBatch& batch, const Visit& visit) {
  activity::forEachList(visit, batch.records);
  forEachRawList(visit, batch.stacks);
}

/// Changes with the size of any kind of record.
Count layoutStamp() {
  static const Count kStamp = [] {
    Count stamp = sizeof(Batch::Facts);
    const Batch none;
    forEachListOf(none, [&](const auto& list) { stamp = stamp * 131 + sizeof(list[0]); });
    return stamp;
  }();
  return kStamp;
}

template <class T>
void putValue(const T& value, std::string& out) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class List>
void putList(const List& list, std::string& out) {
  static_assert(std::is_trivially_copyable_v<typename List::value_type>);
  putValue(Count{list.size()}, out);
  out.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof(list[0]));
}

class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool isSound() const { return isSound_; }

  template <class T>
  T value() {
    T value{};
    take(&value, sizeof value);
    return value;
  }

  template <class List>
  void list(List& list) {
    const auto count = value<Count>();
    isSound_ = isSound_ && count <= rest_.size() / sizeof(list[0]);
    list.resize(isSound_ ? count : 0);
    take(list.data(), list.size() * sizeof(list[0]));
  }

 private:
  void take(void* to, std::size_t bytes) {
    isSound_ = isSound_ && bytes <= rest_.size();
    if (isSound_ && bytes > 0) {
      std::memcpy(to, rest_.data(), bytes);
      rest_.remove_prefix(bytes);
    }
  }

  std::string_view rest_;
  bool isSound_ = true;
};

Count checksumOf(std::string_view bytes) {
  return std::hash<std::string_view>()(bytes) ^ layoutStamp();
}

constexpr std::size_t kHeader = 2 * sizeof(Count);  // The length, and the checksum of the rest.

}  // namespace

Batch lastingPartOf(const Batch& batch) {
  const activity::Records& all = batch.records;
  Batch lasting{.facts = batch.facts,
                .processName = batch.processName,
                .host = batch.host,
                .records = {.streams = all.streams,
                            .contexts = all.contexts,
                            .gpus = all.gpus,
                            .threads = all.threads,
                            .communicators = all.communicators},
                .stacks = {.modules = batch.stacks.modules, .frames = batch.stacks.frames}};
  lasting.facts.stoppedAt = 0;
  const auto keep = [&](StringId& name) { name = lasting.records.names.intern(all.names[name]); };
  std::ranges::for_each(lasting.records.gpus, keep,
                        [](auto& gpu) -> auto& { return gpu.device.name; });
  std::ranges::for_each(lasting.records.threads, keep, &activity::Thread::name);
  std::ranges::for_each(lasting.records.communicators, keep, &activity::Communicator::name);
  std::ranges::for_each(lasting.stacks.modules, keep, &RawStacks::Module::path);
  for (RawStacks::Frame& frame : lasting.stacks.frames) {
    keep(frame.known.function);
    keep(frame.known.file);
  }
  return lasting;
}

std::string encode(const Batch& batch) {
  const activity::Records& records = batch.records;
  std::size_t count = records.dropped;
  forEachListOf(batch, [&](const auto& list) { count += list.size(); });
  if (count == 0 && batch.facts.pid == 0 && batch.facts.cuptiVersion == 0 &&
      batch.facts.stoppedAt == 0 && batch.loss.empty()) {
    return {};
  }
  std::string out(kHeader, '\0');
  putValue(batch.facts, out);
  putList(batch.processName, out);
  putList(batch.host, out);
  putList(batch.loss, out);
  putValue(Count{records.dropped}, out);
  putValue(Count{records.names.size()}, out);
  for (const StringId id : Indices<std::string>(records.names.size())) {
    putList(records.names[id], out);
  }
  forEachListOf(batch, [&](const auto& list) { putList(list, out); });
  const std::array<Count, 2> header{out.size(), checksumOf(std::string_view(out).substr(kHeader))};
  std::memcpy(out.data(), header.data(), kHeader);
  return out;
}

std::optional<std::size_t> lengthOf(std::string_view bytes) {
  Cursor cursor(bytes);
  const auto length = cursor.value<Count>();
  return cursor.isSound() ? std::optional(length) : std::nullopt;
}

std::optional<Batch> decode(std::string_view bytes) {
  Cursor cursor(bytes);
  const auto header = cursor.value<std::array<Count, 2>>();
  if (!cursor.isSound() || header[1] != checksumOf(bytes.substr(kHeader))) {
    return std::nullopt;
  }
  Batch batch{cursor.value<Batch::Facts>()};
  cursor.list(batch.processName);
  cursor.list(batch.host);
  cursor.list(batch.loss);
  batch.records.dropped = cursor.value<Count>();
  std::string name;
  for (auto names = cursor.value<Count>(); names > 0 && cursor.isSound(); --names) {
    cursor.list(name);
    batch.records.names.intern(name);
  }
  forEachListOf(batch, [&](auto& list) { cursor.list(list); });
  return cursor.isSound() ? std::optional(std::move(batch)) : std::nullopt;
}

Nanos now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace streamscope::spool
