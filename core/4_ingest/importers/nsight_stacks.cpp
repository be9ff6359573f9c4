#include "core/4_ingest/importers/nsight_stacks.h"

#include <algorithm>
#include <set>
#include <span>

#include "core/1_base/json.h"
#include "core/1_base/text.h"
#include "core/4_ingest/stacks/frame_tree.h"

namespace streamscope::nsight {
namespace {

/// The rows of one table of call chains.
class Chains {
 public:
  struct Link {
    std::int64_t chain = 0;
    std::uint32_t depth = 0;
    std::optional<std::int32_t> symbol;
    std::int32_t module = 0;
  };

  Chains(Database& database, std::string_view table) {
    database.forEachRow(
        table, {"id", "stackDepth", "symbol", "module", "unresolved", "kernelMode", "specialEntry"},
        [this](const Row& row) {
          if (row.number("kernelMode") == 0 && row.number("specialEntry") == 0) {
            links_.push_back({row.number<std::int64_t>("id"), row.number("stackDepth"),
                              row.number("unresolved") == 0
                                  ? std::optional(row.number<std::int32_t>("symbol"))
                                  : std::nullopt,
                              row.number<std::int32_t>("module")});
          }
        });
    std::ranges::stable_sort(links_, {},
                             [](const Link& link) { return std::pair(link.chain, link.depth); });
  }

  [[nodiscard]] bool empty() const { return links_.empty(); }

  /// With the innermost first.
  std::span<const Link> operator[](std::optional<std::int64_t> chain) const {
    return std::ranges::equal_range(links_, chain.value_or(-1), {}, &Link::chain);
  }

 private:
  std::vector<Link> links_;
};

class StackReader {
 public:
  StackReader(Database& database, const Strings& strings,
              std::map<std::uint32_t, ProcessRecords>& processes)
      : database_(database), strings_(strings), processes_(processes) {}

  /// Each is the payload of a mark that has the thread and the time of its call. Returns false if
  /// they were taken, but the export has left them out.
  bool readPython() {
    bool wereTaken = false;
    database_.forEachRow(
        "NVTX_EVENTS", {"start", "globalTid", "text", "jsonText"}, [&](const Row& row) {
          wereTaken = wereTaken || row.text("text") == "Python Backtrace on CUDA";
          if (activity::Records* records = recordsOf(row);
              records != nullptr && contains(row.text("jsonText"), R"("Frames":)")) {
            python_[keyOf(row)] = addPython(row.text("jsonText"), *records);
            inPython_.insert(records);
          }
        });
    return !wereTaken || !python_.empty();
  }

  void readCalls() {
    const Chains chains(database_, "CUDA_CALLCHAINS");
    if (chains.empty() && python_.empty()) {
      return;
    }
    database_.forEachRow(
        "CUPTI_ACTIVITY_KIND_RUNTIME", {"start", "globalTid", "correlationId", "callchainId"},
        [&](const Row& row) {
          const auto outer = python_.find(keyOf(row));
          activity::Records* const records = recordsOf(row);
          if (const FrameId stack =
                  records == nullptr
                      ? FrameId()
                      : addNative(chains[row.find("callchainId")],
                                  outer == python_.end() ? FrameId() : outer->second, *records)) {
            records->callStacks.push_back({row.number("correlationId"), stack});
          }
        });
  }

  /// `events` are instants or, if they have an end, calls that blocked. The native stack of a
  /// Python program has no line of the user's, so it is of no use.
  void readSamples(std::string_view events, std::string_view chainColumn, std::string_view table) {
    const Chains chains(database_, table);
    if (chains.empty()) {
      return;
    }
    database_.forEachRow(events, {"start", "end", "globalTid", chainColumn}, [&](const Row& row) {
      activity::Records* const records = recordsOf(row);
      const std::span chain = chains[row.find(chainColumn)];
      const Nanos start = timeOf(row).start;
      if (records != nullptr && !inPython_.contains(records) && chain.size() > 1 && start >= 0 &&
          start < kLatestStart) {
        records->samples.push_back({{start, std::max(timeOf(row).end, start + kMillisecond / 2)},
                                    tidOf(row),
                                    addNative(chain, {}, *records)});
      }
    });
  }

 private:
  static constexpr Nanos kLatestStart = std::numeric_limits<Nanos>::max() - kSecond;

  static std::pair<std::int64_t, Nanos> keyOf(const Row& row) {
    return {row.number<std::int64_t>("globalTid"), row.number<Nanos>("start")};
  }

  /// Null for a process that did nothing with CUDA.
  activity::Records* recordsOf(const Row& row) {
    const auto found = processes_.find(pidIn(row, "globalTid"));
    return found == processes_.end() ? nullptr : &found->second.records;
  }

  FrameId addPython(std::string_view payload, activity::Records& records) {
    constexpr int kDeepest = 4;
    const Json root = Json::parse(
        payload,
        [](int depth, Json::parse_event_t /*what*/, Json& /*value*/) { return depth <= kDeepest; },
        false);
    if (!root.is_object() || root.empty() || !root.front().contains("Frames")) {
      return {};
    }
    FrameId stack;
    const Json& frames = root.front()["Frames"];
    for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
      const auto number = [&](const char* name) {
        return frame->contains(name) && (*frame)[name].is_number_unsigned()
                   ? (*frame)[name].get<std::uint32_t>()
                   : 0;
      };
      stack = trees_[&records].add({records.names.intern(strings_[number("Function")]),
                                    records.names.intern(strings_[number("File")]), number("Line"),
                                    stack, FrameLanguage::Python, Author::User},
                                   records);
    }
    return stack;
  }

  /// Under Python's frames go only those that the interpreter has called.
  FrameId addNative(std::span<const Chains::Link> chain, FrameId python,
                    activity::Records& records) {
    const auto end = std::ranges::find_if(chain, [&](const Chains::Link& link) {
      const std::string_view module = strings_[link.module];
      return python && contains(module.substr(module.rfind('/') + 1), "python3");
    });
    FrameId stack = python;
    for (auto link = end; link != chain.begin();) {
      if (--link; link->symbol) {
        stack = trees_[&records].add({records.names.intern(strings_[link->symbol]),
                                      records.names.intern(strings_[link->module]), 0, stack,
                                      FrameLanguage::Native, Author::User},
                                     records);
      }
    }
    return stack;
  }

  Database& database_;
  const Strings& strings_;
  std::map<std::uint32_t, ProcessRecords>& processes_;
  std::map<const activity::Records*, FrameTree> trees_;
  std::set<const activity::Records*> inPython_;
  std::map<std::pair<std::int64_t, Nanos>, FrameId> python_;  ///< By thread and time.
};

}  // namespace

void readStacks(Database& database, const Strings& strings,
                std::map<std::uint32_t, ProcessRecords>& processes, TraceInfo& info) {
  StackReader reader(database, strings, processes);
  if (!reader.readPython()) {
    info.warn(WarningKind::FormatGaps,
              "the export leaves out Python's backtraces; 'nsys export -t sqlite "
              "--include-json=true' keeps them");
  }
  reader.readCalls();
  reader.readSamples("COMPOSITE_EVENTS", "id", "SAMPLING_CALLCHAINS");
  reader.readSamples("OSRT_API", "callchainId", "OSRT_CALLCHAINS");
}

}  // namespace streamscope::nsight
