#pragma once

#include <algorithm>
#include <map>
#include <set>

#include <gmock/gmock.h>

#include "tests/support/causes.h"
#include "tests/support/support.h"

// What is true of the modes of programs/cuda_program.cu, whoever recorded them and whenever.
namespace streamscope::test {

/// Each mode starts with two kernels that warm it up.
inline constexpr std::uint32_t kWarmUp = 2;

inline void expectCauses(const Trace& trace, const std::string& causes) {
  EXPECT_EQ(causesIn(trace, kWarmUp), causes);
}

/// For each launch of a graph: the first letters of the kinds of its work, in the order of
/// starting.
inline std::vector<std::string> workOfLaunches(const Trace& trace) {
  std::map<CallId, std::map<Nanos, char>> launches;
  for (const OpId id : trace.ops.ids()) {
    if (const Op each = trace.ops[id]; each.graphNode != 0) {
      launches[each.call][each.start] = nameOf(each.kind).front();
    }
  }
  std::vector<std::string> kinds;
  for (const auto& [call, work] : launches) {
    kinds.emplace_back(call ? "" : "no call: ");
    for (const auto& [start, kind] : work) {
      kinds.back() += kind;
    }
  }
  return kinds;
}

inline const std::map<std::string, void (*)(const Trace&)>& truthsOfModes() {
  using testing::Each;
  using testing::SizeIs;
  static const std::map<std::string, void (*)(const Trace&)> kTruths{
      {"tour",
       [](const Trace& trace) {
         expectCauses(trace,
                      "launch, event_wait<0, stream_order<1, stream_order<2, stream_order<3");
       }},
      {"host-nodes",
       [](const Trace& trace) {
         EXPECT_THAT(workOfLaunches(trace), testing::AllOf(SizeIs(6), Each("kck")));
         EXPECT_THAT(causesIn(trace, kWarmUp),
                     testing::StartsWith("launch, graph_edge<0, graph_edge<1, stream_order<2"));
       }},
      {"external-events",
       [](const Trace& trace) {
         expectCauses(trace, "launch, graph_edge<0, event_wait<0, event_wait<0");
       }},
      {"capture-beside",
       [](const Trace& trace) {
         expectCauses(trace, "launch, event_wait<0, stream_order<0, event_wait<2");
       }},
      {"conditional",
       [](const Trace& trace) {
         EXPECT_THAT(workOfLaunches(trace), testing::AllOf(SizeIs(4), Each("kkkkkkkk")));
         EXPECT_THAT(causesIn(trace, kWarmUp), testing::Not(testing::HasSubstr("unknown")));
       }},
      {"context-events",
       [](const Trace& trace) { expectCauses(trace, "launch, event_wait<0, event_wait<1"); }},
      {"wait-value", [](const Trace& trace) { expectCauses(trace, "value_wait?"); }},
      {"write-value",
       [](const Trace& trace) {
         EXPECT_THAT(causesIn(trace, kWarmUp), testing::HasSubstr("value_wait<1"));
         std::vector<Call> queries;
         for (const Call each : trace.calls) {
           if (trace.strings[each.name] == "cudaEventQuery" && each.kind == CallKind::Sync) {
             queries.push_back(each);
           }
         }
         ASSERT_THAT(queries, SizeIs(1));
         EXPECT_GT(queries[0].end - queries[0].start, 5 * kMillisecond);
       }},
      {"together",
       [](const Trace& trace) {
         EXPECT_EQ(trace.ops[OpId(kWarmUp)].placedTogether, 4);
         EXPECT_EQ(trace.ops[OpId(kWarmUp + 1)].placedTogether, 24);
       }},
      {"green",
       [](const Trace& trace) { expectCauses(trace, "launch, sm_resources<0?, event_wait<1"); }},
      {"threads",
       [](const Trace& trace) {
         std::set<ThreadId> threads;
         for (const OpId id : trace.ops.ids()) {
           threads.insert(trace.calls[trace.ops[id].call].thread);
         }
         EXPECT_THAT(threads, SizeIs(4));
       }},
      {"frees", [](const Trace& trace) {
         std::vector<Nanos> times;
         for (const CallId id : trace.calls.ids()) {
           if (const Call each = trace.calls[id]; trace.strings[each.name] == "cudaFree") {
             times.push_back(each.end - each.start);
           }
         }
         EXPECT_THAT(times, testing::ElementsAre(testing::Lt(5 * kMillisecond),
                                                 testing::Gt(10 * kMillisecond)));
       }}};
  return kTruths;
}

}  // namespace streamscope::test
