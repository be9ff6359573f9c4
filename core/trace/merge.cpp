#include "core/trace/merge.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/base/error.h"

namespace streamscope {
namespace {

/// Makes the cells of one trace's rows refer to where their targets will be in `whole`.
class Renumber {
 public:
  Renumber(const Trace& part, Trace& whole)
      : part_(part),
        whole_(whole),

        devices_(whole.devices.size()),
        threads_(whole.threads.size()),
        streams_(whole.streams.size()),
        calls_(whole.calls.size()),
        marks_(whole.marks.size()) {
    for (const CallId id : whole.calls.ids()) {
      graphs_ = std::max(graphs_, whole.calls[id].graph);
    }
    for (const ThreadId id : whole.threads.ids()) {
      processes_ = std::max(processes_, whole.threads[id].process + 1);
    }
  }

  template <class Row>
  void append(const Table<Row>& from, Table<Row>& to) {
    for (const auto id : from.ids()) {
      Row row = from[id];
      forEachField(row, [&](std::string_view /*name*/, auto& cell) { adjust(cell); });
      if constexpr (requires { row.graph; }) {
        row.graph += row.graph == 0 ? 0 : graphs_;
      }
      if constexpr (requires { row.process; }) {  // Simulations have none, and machines reuse them.
        row.process += processes_;
      }
      to.add(row);
    }
  }

 private:
  template <class Target>
  static void shift(Index<Target>& id, std::size_t by) {
    id = id ? Index<Target>(id.value() + by) : id;
  }
  void adjust(StringId& id) { id = whole_.strings.intern(part_.strings[id]); }
  void adjust(DeviceId& id) const { shift(id, devices_); }
  void adjust(ThreadId& id) const { shift(id, threads_); }
  void adjust(StreamId& id) const { shift(id, streams_); }
  void adjust(CallId& id) const { shift(id, calls_); }
  void adjust(MarkId& id) const { shift(id, marks_); }
  static void adjust(StepId& id) { id = {}; }
  static void adjust(CallPosition& id) { id = {}; }
  static void adjust(auto& /*value*/) {}

  const Trace& part_;
  Trace& whole_;

  std::size_t devices_;
  std::size_t threads_;
  std::size_t streams_;
  std::size_t calls_;
  std::size_t marks_;
  std::uint32_t graphs_ = 0;
  std::uint32_t processes_ = 0;
};

}  // namespace

Trace merge(std::span<const Trace> traces) {
  Trace whole;
  whole.info.title = fmt::format("{} traces, each from its own start", traces.size());
  for (const Trace& part : traces) {
    const bool simulated = part.info.source == SourceKind::Simulated;
    if (&part != traces.data() && simulated != (whole.info.source == SourceKind::Simulated)) {
      throw Error(Fault::BadInput,
                  "simulated and measured traces cannot be taken as one; 'streamscope compare' "
                  "sets them side by side");
    }
    whole.info.source = std::max(whole.info.source, part.info.source);
    std::ranges::copy(part.info.warnings, std::back_inserter(whole.info.warnings));
    Renumber renumber(part, whole);
    forEachTable(part, [&]<class Row>(std::string_view /*name*/, const Table<Row>& from) {
      forEachTable(whole, [&]<class Other>(std::string_view /*name*/, Table<Other>& to) {
        if constexpr (std::is_same_v<Row, Other>) {
          renumber.append(from, to);
        }
      });
    });
  }
  return whole;
}

}  // namespace streamscope
