#pragma once

#include <optional>
#include <span>

#include "core/4_analysis/findings/finding.h"
#include "core/4_analysis/findings/scope.h"
#include "core/4_analysis/findings/what_if.h"
#include "core/4_analysis/job/job_figures.h"
#include "core/4_analysis/waits/critical_path.h"
#include "core/4_analysis/waits/idle.h"

namespace streamscope::detect {

/// What the earlier stages of the analysis have found.
struct Facts {
  const Trace& trace;
  const Dependencies& graph;
  const Waits& waits;
  const CriticalPath& path;
  const HostTime& host;
  const PackedList<Idle>& idle;
  const Job* job;  ///< Null unless the trace is of several ranks.
  const JobFigures& ofJob;
};

struct Evidence : Facts {
  /// A detector looks only at what is in this.
  Scope scope;
  /// What costs are measured against.
  Nanos wall;
};

/// What a detector has found. With no cases, there is no finding.
struct Detection {
  Finding finding;
  /// What a fix would take away. The finding's cost comes from replaying the trace without it.
  Relief relief;
  /// In place of that, for what a replay of single ranks cannot show.
  std::optional<Nanos> saving;
  /// Where the evidence is only a hint, the finding needs at least this saving.
  Nanos leastSaving = 0;
  /// By default, the wall time.
  std::optional<Nanos> mostSaving;
  /// An earlier kind of finding whose fix is easier. If that gains nearly as much, this one is said
  /// to gain no more, and so comes after it.
  std::optional<FindingKind> yieldsTo;

  void add(const Case& found);
  void add(const Wait& ofOp) { add({OpId(ofOp.waiter), {}, ofOp.time, ofOp.blocker}); }
  [[nodiscard]] std::size_t count() const { return finding.cases.size(); }
};

/// Everything about one kind of finding.
struct Detector {
  FindingKind kind;
  std::string_view title;
  Detection (*find)(const Evidence&);
  /// Puts what `find` found into sentences.
  std::string (*describe)(const Finding&, const Trace&);
  /// In the terms of CUDA's own API. advice.cpp has the terms of frameworks.
  std::string_view advice;
};

/// The host was blocked.
std::span<const Detector> hostDetectors();

/// The GPU was idle, because the host was busy or had waited.
std::span<const Detector> idleDetectors();

/// Launching took longer than running.
std::span<const Detector> launchDetectors();
/// Work took turns on the GPU.
std::span<const Detector> orderDetectors();
/// Data moved slowly.
std::span<const Detector> transferDetectors();
/// Ranks waited for each other, or for their data.
std::span<const Detector> jobDetectors();

const Detector& detectorOf(FindingKind kind);

/// The sync that directly follows a call on its thread, as one does in a framework's blocking copy.
CallId syncAfter(const Evidence& seen, CallId call);

/// Whether there are so many small uploads that they, and not any syncs after them, are the fault.
bool hasManySmallUploads(const Evidence& seen);

/// Whether a kernel is one of those that list the elements which a boolean mask selects.
bool selectsElements(std::string_view kernel);

/// From when the call could have returned to when it did.
Nanos ownTimeOf(const Evidence& seen, CallId id);

/// Adds to `relief` that the call is no longer made, and that the code which led to it is gone.
void dropCall(const Evidence& seen, CallId id, Relief& relief);

/// The same for an operation with its call.
void dropOp(const Evidence& seen, OpId id, Relief& relief);

/// The sum of `valueOf(case)` over the cases of a finding.
template <class ValueOf>
auto sumOver(const Finding& finding, const ValueOf& valueOf) {
  decltype(valueOf(Case())) sum = 0;
  for (const Case each : finding.cases) {
    sum += valueOf(each);
  }
  return sum;
}

inline Bytes bytesOf(const Finding& finding, const Trace& trace) {
  return sumOver(finding, [&](const Case& each) { return trace.ops[each.op].bytes; });
}

}  // namespace streamscope::detect
