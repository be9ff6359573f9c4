#include "cupti/recorder/call_hooks.h"

#include <algorithm>
#include <array>

#include <cupti.h>

#include "core/base/text.h"
#include "cupti/recorder/cuda_tracing.h"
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

  [[nodiscard]] activity::StreamKey keyOf(CUstream stream) const {
    const bool perThread =
        stream == CU_STREAM_PER_THREAD ||
        (stream == nullptr && std::string_view(call.functionName).ends_with("_ptsz"));
    const bool isDefault = perThread || stream == CU_STREAM_LEGACY;
    activity::StreamKey key;
    cuptiGetContextId(call.context, &key.context);
    cuptiGetStreamIdEx(call.context, isDefault ? nullptr : stream, perThread ? 1 : 0, &key.stream);
    return key;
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
    return {{.kind = OpKind::Callback}, keyOf(stream), call.correlationId};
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

struct Hook {
  void (*onEntry)(const Entry&) = nullptr;
  bool canBlock = false;
};

/// A function's variants for per-thread default streams have the same arguments, as far as they are
/// read here, and so have those with Async.
Hook hookFor(std::string_view name) {
  using Named = std::pair<std::string_view, void (*)(const Entry&)>;
  constexpr std::array kHooks {
    Named{"cuMemcpy2D_v2", copy2D}, Named{"cuMemcpy2DUnaligned_v2", copy2D},
        Named{"cuMemcpy2DAsync_v2", copy2D}, Named{"cuMemcpy3D_v2", copy3D},
        Named{"cuMemcpy3DAsync_v2", copy3D}, Named{"cuMemsetD2D8_v2", memset2D},
        Named{"cuMemsetD2D8Async", memset2D},
        Named{"cuMemPrefetchAsync", prefetch<cuMemPrefetchAsync_params>},
#if CUPTI_API_VERSION >= 20  // CUDA 12.2
        Named{"cuMemPrefetchAsync_v2", prefetch<cuMemPrefetchAsync_v2_params>},
#endif
        Named{"cuGraphLaunch", launchGraph}, Named{"cuLaunchHostFunc", launchHostFunction}, Named {
      "cuStreamAddCallback", addStreamCallback
    }
  };
  const auto* found = std::ranges::find(kHooks, name.substr(0, name.find("_pt")), &Named::first);
  return {found == kHooks.end() ? nullptr : found->second, contains(name, "Synchronize") ||
                                                               contains(name, "Memcpy") ||
                                                               name.starts_with("cuMemFree")};
}

std::array<Hook, CUPTI_DRIVER_TRACE_CBID_SIZE> hooks;

void onCall(Recording& recording, const Hook& hook, const CUpti_CallbackData& call) {
  if (call.callbackSite == CUPTI_API_EXIT) {
    TimedCallback::endWrapping();
    if (hook.canBlock) {
      recording.end(call.correlationData);
      recording.expectCall(recording.isOn() ? call.correlationId : 0);
    }
    return;
  }
  if (recording.isOn() && hook.onEntry != nullptr) {
    hook.onEntry({recording, call});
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
void onResource(Recording& recording, CUpti_CallbackId id, const CUpti_ResourceData& resource) {
  if (id == CUPTI_CBID_RESOURCE_CU_INIT_FINISHED) {
    return traceMigrations();
  }
  const auto& graph = *static_cast<const CUpti_GraphData*>(resource.resourceDescriptor);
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
    if (hook.onEntry != nullptr || hook.canBlock) {
      cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
  }
  for (const CUpti_CallbackId id :
       {CUPTI_CBID_RESOURCE_CU_INIT_FINISHED, CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED,
        CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED, CUPTI_CBID_RESOURCE_GRAPHNODE_DEPENDENCY_CREATED}) {
    cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id);
  }
  return CUPTI_SUCCESS;
}

}  // namespace streamscope::recorder
