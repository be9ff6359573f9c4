#include "cupti/recorder/call_hooks.h"

#include <algorithm>
#include <array>

#include "core/2_rules/cuda_functions.h"
#include "core/2_rules/host_blocking.h"
#include "cupti/recorder/cuda_tracing.h"
#include "cupti/recorder/graph_hooks.h"
#include "cupti/recorder/hook.h"
#include "cupti/tracer/cupti_library.h"
#include "cupti/tracer/record_decoder.h"

namespace streamscope::recorder {
namespace {

using activity::Records;

struct Function {
  Hook hook;
  HookGroup group = HookGroup::None;
  bool canBlock = false;
  /// Nothing if its stack is of no use.
  std::optional<Stacks::CallKind> stack;
};

constexpr std::array kProfilerHooks{
    Hook{"cuProfilerStart", nullptr,
         [](const DriverCall& call) { call.recording.onProfilerStart(); }},
    Hook{"cuProfilerStop", [](const DriverCall& call) { call.recording.onProfilerStop(); }},
};

std::optional<Stacks::CallKind> stackKindOf(const CudaFunction& function) {
  if (function.waitsFor != WaitsFor::Nothing || function.tells == Tells::Allocates) {
    return Stacks::CallKind::Slow;
  }
  if (function.issues == Issues::Copy) {
    return Stacks::CallKind::MayBlock;
  }
  return function.takesTurn() ? std::optional(Stacks::CallKind::Quick) : std::nullopt;
}

Function functionNamed(std::string_view name) {
  const CudaFunction described = describeFunction(name);
  Function function{.canBlock = canEverBlock(described), .stack = stackKindOf(described)};
  if (function.stack) {
    const bool isQuick = function.stack == Stacks::CallKind::Quick;
    function.group = isQuick ? HookGroup::ForStacks : HookGroup::ForRecords;
  }
  for (const auto& [hooks, group] : {std::pair(workHooks(), HookGroup::ForRecords),
                                     {eventHooks(), HookGroup::ForRecords},
                                     {handleHooks(), HookGroup::Always},
                                     {graphHooks(), HookGroup::Always},
                                     {kProfilerHooks, HookGroup::Always}}) {
    const auto found = std::ranges::find(hooks, name.substr(0, name.find("_pt")), &Hook::name);
    if (found != hooks.end()) {
      function.hook = *found;
      function.group = group;
    }
  }
  return function;
}

CUpti_SubscriberHandle subscriber = nullptr;
std::array<Function, kMostFunctions> driverFunctions;

void onCall(Recording& recording, const Function& function, const CUpti_CallbackData& call) {
  const bool hasEnded = call.callbackSite == CUPTI_API_EXIT;
  if (const auto run = hasEnded ? function.hook.after : function.hook.before) {
    run({recording, call});
  }
  if (Stacks* stacks = function.stack ? recording.stacks() : nullptr; stacks != nullptr) {
    if (!hasEnded && recording.isOn()) {
      stacks->callBegins(call.correlationId, *function.stack);
    } else if (hasEnded && function.stack != Stacks::CallKind::Quick) {
      stacks->callEnds(call.correlationId);
    }
  }
  if (!function.canBlock) {
    return;
  }
  if (hasEnded) {
    recording.end(call.correlationData);
    recording.expectCall(recording.isOn() ? call.correlationId : 0);
  } else if (recording.isOn()) {
    recording.begin(call.correlationData,
                    [begun = activity::ApiCall{.time = {recording.now(), 0},
                                               .thread = recording.thisThread(),
                                               .correlation = call.correlationId,
                                               .ending = Ending::Unfinished},
                     name = call.functionName](Nanos end, Records& records) {
                      activity::ApiCall& added = records.calls.emplace_back(begun);
                      added.time.end = end;
                      added.name = records.names.intern(withoutVersion(name));
                    });
  }
}

void onResource(Recording& recording, CUpti_CallbackId id, const CUpti_ResourceData& resource) {
  switch (id) {
    case CUPTI_CBID_RESOURCE_STREAM_CREATED:
      return Handles::instance().streamMade(resource.resourceHandle.stream, resource.context);
    case CUPTI_CBID_RESOURCE_STREAM_DESTROY_STARTING:
      return Handles::instance().streamDestroyed(resource.resourceHandle.stream);
    case CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED:
      return onNodeCopied(*static_cast<const CUpti_GraphData*>(resource.resourceDescriptor));
    default:
      return onEdgeMade(recording,
                        *static_cast<const CUpti_GraphData*>(resource.resourceDescriptor));
  }
}

void CUPTIAPI onCallback(void* /*ours*/, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                         const void* data) {
  Recording* const recording = Recording::existing();
  if (recording == nullptr) {
    return;
  }
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API) {
    onCall(*recording, driverFunctions.at(id), *static_cast<const CUpti_CallbackData*>(data));
  } else if (domain == CUPTI_CB_DOMAIN_RESOURCE && id == CUPTI_CBID_RESOURCE_CU_INIT_FINISHED) {
    traceMigrations();
  } else if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    onResource(*recording, id, *static_cast<const CUpti_ResourceData*>(data));
  }
}

}  // namespace

void switchHooks(HookGroup group, bool on) {
  static std::mutex mutex;
  static std::array<bool, 4> isOn{};
  const std::scoped_lock lock(mutex);
  if (std::exchange(isOn.at(static_cast<std::size_t>(group)), on) == on) {
    return;
  }
  for (CUpti_CallbackId id = 1; id < driverFunctions.size(); ++id) {
    if (driverFunctions.at(id).group == group) {
      cupti().cuptiEnableCallback(on ? 1 : 0, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
  }
}

CUptiResult hookCalls() {
  if (const CUptiResult result = cupti().cuptiSubscribe(&subscriber, onCallback, nullptr);
      result != CUPTI_SUCCESS) {
    return result;
  }
  for (CUpti_CallbackId id = 1; id < driverFunctions.size(); ++id) {
    driverFunctions.at(id) = functionNamed(functionName(CUPTI_CB_DOMAIN_DRIVER_API, id));
  }
  switchHooks(HookGroup::Always, true);
  for (const CUpti_CallbackId id :
       {CUPTI_CBID_RESOURCE_CU_INIT_FINISHED, CUPTI_CBID_RESOURCE_STREAM_CREATED,
        CUPTI_CBID_RESOURCE_STREAM_DESTROY_STARTING, CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED,
        CUPTI_CBID_RESOURCE_GRAPHNODE_DEPENDENCY_CREATED}) {
    cupti().cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id);
  }
  return CUPTI_SUCCESS;
}

}  // namespace streamscope::recorder
