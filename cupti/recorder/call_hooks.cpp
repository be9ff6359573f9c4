#include "cupti/recorder/call_hooks.h"

#include <algorithm>
#include <array>

#include <cupti.h>

#include "core/base/text.h"
#include "cupti/recorder/cuda_tracing.h"
#include "cupti/recorder/handles.h"
#include "cupti/recorder/recording.h"
#include "cupti/recorder/timed_callback.h"
#include "cupti/tracer/record_decoder.h"

namespace streamscope::recorder {
namespace {

using activity::Records;

/// A call of the driver's, as it begins.
struct Entry {
  Recording& recording;
  const CUpti_CallbackData& call;

  /// The driver reads its arguments from here after the hook, which can so change them.
  template <class Arguments>
  [[nodiscard]] Arguments& arguments() const {
    return *static_cast<Arguments*>(const_cast<void*>(call.functionParams));
  }

  [[nodiscard]] std::optional<activity::StreamKey> keyOf(CUstream stream) const {
    return Handles::instance().keyOf(stream, std::string_view(call.functionName).ends_with("_ptsz"),
                                     call.context);
  }

  void add(activity::CallDetail detail) const {
    detail.correlation = call.correlationId;
    recording.note([&](Records& records) { records.details.push_back(detail); });
  }

  void addRows(std::size_t rows) const {
    if (rows > 1) {
      add({.rows = static_cast<std::uint32_t>(rows)});
    }
  }

  [[nodiscard]] activity::Work callbackIn(CUstream stream) const {
    return {{.kind = OpKind::Callback},
            keyOf(stream).value_or(activity::StreamKey()),
            call.correlationId};
  }
};

void copy2D(const Entry& entry) {
  entry.addRows(entry.arguments<cuMemcpy2D_v2_params>().pCopy->Height);
}

void copy3D(const Entry& entry) {
  const CUDA_MEMCPY3D& copy = *entry.arguments<cuMemcpy3D_v2_params>().pCopy;
  entry.addRows(copy.Height * copy.Depth);
}

void memset2D(const Entry& entry) {
  entry.addRows(entry.arguments<cuMemsetD2D8_v2_params>().Height);
}

#if CUPTI_API_VERSION >= 20  // CUDA 12.2
using SecondPrefetch = cuMemPrefetchAsync_v2_params;
#else
using SecondPrefetch = cuMemPrefetchAsync_params;  // Its name never comes up.
#endif

template <class Arguments>
void prefetch(const Entry& entry) {
  entry.add({.stream = entry.keyOf(entry.arguments<Arguments>().hStream)});
}

void launchGraph(const Entry& entry) {
  const auto& launch = entry.arguments<cuGraphLaunch_params>();
  activity::CallDetail detail{.stream = entry.keyOf(launch.hStream)};
#if CUPTI_API_VERSION >= 22  // CUDA 12.4
  cuptiGetGraphExecId(launch.hGraph, &detail.graph);
#endif
  entry.add(detail);
}

void launchHostFunction(const Entry& entry) {
  auto& launch = entry.arguments<cuLaunchHostFunc_params>();
  TimedCallback::wrap(launch.fn, launch.userData, entry.callbackIn(launch.hStream));
}

void addStreamCallback(const Entry& entry) {
  auto& launch = entry.arguments<cuStreamAddCallback_params>();
  TimedCallback::wrap(launch.callback, launch.userData, entry.callbackIn(launch.hStream));
}

// CUPTI has records of events and syncs, but to ask for either makes every launch dearer.

/// Records count from before the delay, so that a wait for one does not seem to be for nothing.
void useEvent(const Entry& entry, MarkKind kind, CUevent event,
              std::optional<activity::StreamKey> stream) {
  activity::EventUse use = Handles::instance().use(event, kind);
  if (stream && entry.recording.isOn()) {
    use.stream = *stream;
    use.correlation = entry.call.correlationId;
    entry.recording.note([&](Records& records) { records.eventUses.push_back(use); });
  }
}

void recordEvent(const Entry& entry) {
  const auto& record = entry.arguments<cuEventRecord_params>();
  useEvent(entry, MarkKind::Record, record.hEvent, entry.keyOf(record.hStream));
}

void waitForEvent(const Entry& entry) {
  const auto& wait = entry.arguments<cuStreamWaitEvent_params>();
  useEvent(entry, MarkKind::Wait, wait.hEvent, entry.keyOf(wait.hStream));
}

void syncEvent(const Entry& entry) {
  useEvent(entry, MarkKind::HostWait, entry.arguments<cuEventSynchronize_params>().hEvent,
           activity::StreamKey());
}

void syncStream(const Entry& entry) {
  const activity::HostSync sync{entry.keyOf(entry.arguments<cuStreamSynchronize_params>().hStream),
                                entry.call.correlationId};
  entry.recording.note([&](Records& records) { records.hostSyncs.push_back(sync); });
}

void eventMade(const Entry& entry) {
  if (*static_cast<const CUresult*>(entry.call.functionReturnValue) == CUDA_SUCCESS) {
    Handles::instance().eventMade(*entry.arguments<cuEventCreate_params>().phEvent);
  }
}

void destroyEvent(const Entry& entry) {
  Handles::instance().eventDestroyed(entry.arguments<cuEventDestroy_v2_params>().hEvent);
}

struct Hook {
  enum class When : std::uint8_t { EntryIfOn, AnyEntry, AnyExit };

  std::string_view name;
  void (*run)(const Entry&) = nullptr;
  When when = When::EntryIfOn;
  bool canBlock = false;

  [[nodiscard]] bool isDue(CUpti_ApiCallbackSite site, bool isOn) const {
    return run != nullptr && (site == CUPTI_API_EXIT) == (when == When::AnyExit) &&
           (isOn || when != When::EntryIfOn);
  }
};

/// A function's variants for per-thread default streams have the same arguments, as far as they are
/// read here, and so have those with Async or WithFlags.
constexpr std::array kHooks{
    Hook{"cuMemcpy2D_v2", copy2D},
    Hook{"cuMemcpy2DUnaligned_v2", copy2D},
    Hook{"cuMemcpy2DAsync_v2", copy2D},
    Hook{"cuMemcpy3D_v2", copy3D},
    Hook{"cuMemcpy3DAsync_v2", copy3D},
    Hook{"cuMemsetD2D8_v2", memset2D},
    Hook{"cuMemsetD2D8Async", memset2D},
    Hook{"cuMemPrefetchAsync", prefetch<cuMemPrefetchAsync_params>},
    Hook{"cuMemPrefetchAsync_v2", prefetch<SecondPrefetch>},
    Hook{"cuGraphLaunch", launchGraph},
    Hook{"cuLaunchHostFunc", launchHostFunction},
    Hook{"cuStreamAddCallback", addStreamCallback},
    Hook{"cuEventCreate", eventMade, Hook::When::AnyExit},
    Hook{"cuEventDestroy_v2", destroyEvent, Hook::When::AnyEntry},
    Hook{"cuEventRecord", recordEvent, Hook::When::AnyEntry},
    Hook{"cuEventRecordWithFlags", recordEvent, Hook::When::AnyEntry},
    Hook{"cuStreamWaitEvent", waitForEvent},
    Hook{"cuEventSynchronize", syncEvent},
    Hook{"cuStreamSynchronize", syncStream},
};

Hook hookFor(std::string_view name) {
  const auto* found = std::ranges::find(kHooks, name.substr(0, name.find("_pt")), &Hook::name);
  Hook hook = found == kHooks.end() ? Hook() : *found;
  hook.canBlock =
      contains(name, "Synchronize") || contains(name, "Memcpy") || name.starts_with("cuMemFree");
  return hook;
}

std::array<Hook, CUPTI_DRIVER_TRACE_CBID_SIZE> hooks;

void onCall(Recording& recording, const Hook& hook, const CUpti_CallbackData& call) {
  if (hook.isDue(call.callbackSite, recording.isOn())) {
    hook.run({recording, call});
  }
  if (call.callbackSite == CUPTI_API_EXIT) {
    TimedCallback::endWrapping();
    if (hook.canBlock) {
      recording.end(call.correlationData);
      recording.expectCall(recording.isOn() ? call.correlationId : 0);
    }
    return;
  }
  if (recording.isOn() && hook.canBlock) {
    recording.begin(call.correlationData,
                    [begun = activity::ApiCall{.time = {recording.now(), 0},
                                               .thread = recording.thisThread(),
                                               .correlation = call.correlationId,
                                               .ending = Ending::Unfinished},
                     name = call.functionName](Nanos end, Records& records) {
                      activity::ApiCall& added = records.calls.emplace_back(begun);
                      added.time.end = end;
                      added.name = records.names.intern(activity::withoutVersion(name));
                    });
  }
}

std::uint64_t idOf(CUgraphNode node) {
  std::uint64_t id = 0;
  cuptiGetGraphNodeId(node, &id);
  return id;
}

/// What is launched is a copy of the graph that was built, with ids of its own, and edges too.
void onGraphNode(Recording& recording, CUpti_CallbackId id, const CUpti_GraphData& graph) {
  const std::uint64_t node = idOf(graph.node);
  if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED) {
    TimedCallback::nodeMade(node);
  } else if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED) {
    TimedCallback::nodeCopied(idOf(graph.originalNode), node);
  } else if (const std::uint64_t earlier = idOf(graph.dependency);
             graphOfNode(earlier) == graphOfNode(node)) {
    recording.note([&](Records& records) {
      records.graphEdges.push_back({graphOfNode(node), numberOfNode(earlier), numberOfNode(node)});
    });
  }
}

void onResource(Recording& recording, CUpti_CallbackId id, const CUpti_ResourceData& resource) {
  switch (id) {
    case CUPTI_CBID_RESOURCE_CU_INIT_FINISHED:
      return traceMigrations();
    case CUPTI_CBID_RESOURCE_STREAM_CREATED:
      return Handles::instance().streamMade(resource.resourceHandle.stream, resource.context);
    case CUPTI_CBID_RESOURCE_STREAM_DESTROY_STARTING:
      return Handles::instance().streamDestroyed(resource.resourceHandle.stream);
    default:
      return onGraphNode(recording, id,
                         *static_cast<const CUpti_GraphData*>(resource.resourceDescriptor));
  }
}

void CUPTIAPI onCallback(void* /*ours*/, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                         const void* data) {
  Recording* const recording = Recording::existing();
  if (recording != nullptr && domain == CUPTI_CB_DOMAIN_RESOURCE) {
    onResource(*recording, id, *static_cast<const CUpti_ResourceData*>(data));
  } else if (recording != nullptr && domain == CUPTI_CB_DOMAIN_DRIVER_API && id < hooks.size()) {
    onCall(*recording, hooks.at(id), *static_cast<const CUpti_CallbackData*>(data));
  }
}

}  // namespace

CUptiResult hookCalls() {
  CUpti_SubscriberHandle subscriber = nullptr;
  if (const CUptiResult result = cuptiSubscribe(&subscriber, onCallback, nullptr);
      result != CUPTI_SUCCESS) {
    return result;
  }
  for (CUpti_CallbackId id = 1; id < hooks.size(); ++id) {
    const Hook& hook = hooks.at(id) = hookFor(functionName(CUPTI_CB_DOMAIN_DRIVER_API, id));
    if (hook.run != nullptr || hook.canBlock) {
      cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
  }
  for (const CUpti_CallbackId id :
       {CUPTI_CBID_RESOURCE_CU_INIT_FINISHED, CUPTI_CBID_RESOURCE_STREAM_CREATED,
        CUPTI_CBID_RESOURCE_STREAM_DESTROY_STARTING, CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED,
        CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED, CUPTI_CBID_RESOURCE_GRAPHNODE_DEPENDENCY_CREATED}) {
    cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id);
  }
  return CUPTI_SUCCESS;
}

}  // namespace streamscope::recorder
