// libstreamscope-watcher.so: what `check` has CUDA load into a user's program.

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "cupti/watcher/call.h"

namespace streamscope::watcher {
namespace {

struct Function {
  std::once_flag isDescribed;
  const Hook* hook = nullptr;
  CudaFunction described;
  bool hasPerThreadDefault = false;
};

/// What callbacks leave for the end of the call that they are within, whichever that is.
struct Leftovers {
  std::vector<std::pair<CUcontext, CUdevice>> madeContexts;
  std::vector<CUcontext> endedContexts;
  std::vector<Stripes> freed;
  std::vector<std::string_view> unknownKernels;
};

// Only plain values, since CUDA can be called after a thread's destructors have run.
thread_local bool isInHook = false;
thread_local Call* currentCall = nullptr;
thread_local Leftovers* leftovers = nullptr;

Leftovers& leave() {
  leftovers = leftovers != nullptr ? leftovers : new Leftovers;
  return *leftovers;
}

const Function& functionFor(Sanitizer_CallbackId id, std::string_view name) {
  static auto* const kFunctions = new std::array<Function, 2048>;
  Function& function = kFunctions->at(id < kFunctions->size() ? id : 0);
  std::call_once(function.isDescribed, [&] {
    function.described = describeFunction(name);
    const std::string_view plain = name.substr(0, name.find("_pt"));
    function.hasPerThreadDefault = plain != name;
    for (const std::span<const Hook> hooks : {workHooks(), orderHooks(), graphHooks()}) {
      const auto found = std::ranges::find_if(
          hooks, [&](const Hook& hook) { return matchesPattern(plain, hook.pattern); });
      function.hook = found != hooks.end() ? &*found : function.hook;
    }
  });
  return function;
}

/// Memory is freed only once the GPU is done with it, so its next owner starts afresh.
void takeLeftovers(Watcher& watcher) {
  const std::unique_ptr<Leftovers> left(std::exchange(leftovers, nullptr));
  const std::unique_lock held = watcher.lock();
  watcher.catchUp();
  for (CUcontext context : left->endedContexts) {
    watcher.removeContext(context);
  }
  for (const auto& [context, device] : left->madeContexts) {
    watcher.addContext(context, device);
  }
  for (const Stripes& memory : left->freed) {
    watcher.finder.forget(memory.offset, memory.end());
  }
  for (const std::string_view name : left->unknownKernels) {
    watcher.journal.count(name, Coverage::Unknown);
  }
}

void onCall(Watcher& watcher, Sanitizer_CallbackId id, const Sanitizer_CallbackData& data) {
  const Function& function = functionFor(id, data.functionName);
  if (data.callbackSite == SANITIZER_API_ENTER) {
    if (function.hook != nullptr && currentCall == nullptr) {
      if (function.described.waitsFor != WaitsFor::Nothing && watcher.hasThreads) {
        std::this_thread::sleep_until(watcher.delays.endFor(watcher.journal.stackHere()));
      }
      auto* const call =
          new Call{watcher,         &data,       function.described, function.hasPerThreadDefault,
                   ++watcher.calls, spool::now()};
      if (function.hook->before != nullptr) {
        function.hook->before(*call);
        call->beginWork();
      }
      currentCall = call;
    }
    return;
  }
  if (currentCall != nullptr && &currentCall->function == &function.described) {
    const std::unique_ptr<Call> call(std::exchange(currentCall, nullptr));
    call->data = &data;
    if (function.hook->after != nullptr) {
      function.hook->after(*call);
    }
    if (watcher.journal.keepsWork() &&
        (call->succeeded() || function.described.tells != Tells::Query)) {
      call->addToJournal();
    }
  }
  if (leftovers != nullptr) {
    takeLeftovers(watcher);
  }
}

void onMemory(Watcher& watcher, Sanitizer_CallbackId id,
              const Sanitizer_ResourceMemoryData& memory) {
  const bool isOnHost = id == SANITIZER_CBID_RESOURCE_HOST_MEMORY_ALLOC;
  if (isOnHost || id == SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_ALLOC ||
      id == SANITIZER_CBID_RESOURCE_MEMORY_ALLOC_ASYNC) {
    const Memory kind =
        (memory.flags & SANITIZER_MEMORY_FLAG_MANAGED) != 0 ? Memory::Managed : Memory::Device;
    watcher.memory.add(memory.address, memory.size, isOnHost ? Memory::Pinned : kind);
  } else if (id != SANITIZER_CBID_RESOURCE_MEMORY_FREE_ASYNC &&
             (memory.flags & SANITIZER_MEMORY_FLAG_PEER) == 0) {
    watcher.memory.remove(memory.address, memory.size);
    leave().freed.push_back({memory.address, memory.size});
  }
  if (currentCall != nullptr && id >= SANITIZER_CBID_RESOURCE_MEMORY_ALLOC_ASYNC) {
    currentCall->ordered = {memory.address, memory.size};
  }
}

void onResource(Watcher& watcher, Sanitizer_CallbackId id, const void* data) {
  const auto* const context = static_cast<const Sanitizer_ResourceContextData*>(data);
  const auto* const module = static_cast<const Sanitizer_ResourceModuleData*>(data);
  if (id == SANITIZER_CBID_RESOURCE_CONTEXT_CREATION_FINISHED) {
    Probe::addPatches(context->context);
    leave().madeContexts.emplace_back(context->context, context->device);
  } else if (id == SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
    watcher.awaitKernels();
    leave().endedContexts.push_back(context->context);
  } else if (id == SANITIZER_CBID_RESOURCE_MODULE_LOADED) {
    watcher.code.moduleLoaded(*module);
  } else if (id == SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING) {
    watcher.code.moduleUnloaded(module->module);
  } else if (id >= SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_ALLOC &&
             id <= SANITIZER_CBID_RESOURCE_MEMORY_FREE_ASYNC) {
    onMemory(watcher, id, *static_cast<const Sanitizer_ResourceMemoryData*>(data));
  }
}

void arm(const Sanitizer_LaunchData& launch, const void* data) {
  sanitizer().sanitizerSetLaunchCallbackData(launch.hLaunch, launch.function, launch.hStream, data);
}

/// For a launch that no hook has seen.
void leaveUnknown(Watcher& watcher, const Sanitizer_LaunchData& launch) {
  leave().unknownKernels.push_back(
      watcher.code.keep(launch.functionName == nullptr ? "" : launch.functionName));
}

/// Only for kernels: the Sanitizer API gives no size for the copies of a graph.
void onNode(Watcher& watcher, Call& call, const Sanitizer_GraphNodeLaunchData& node) {
  if (node.nodeType != CU_GRAPH_NODE_TYPE_KERNEL) {
    return;
  }
  const Sanitizer_LaunchData& launch = node.launchData;
  const auto number = call.graph->numbers.find(node.node);
  Call::NodeRun* const run =
      number == call.graph->numbers.end() ? nullptr : &call.nodes[number->second];
  if (run == nullptr || !run->plan) {
    leaveUnknown(watcher, launch);
    return arm(launch, launch.context == launch.apiContext ? call.dataOfGraph : nullptr);
  }
  const KernelWatch::Plan& plan = call.plans.each[*run->plan];
  if (!std::exchange(run->isArmed, true) && plan.data != nullptr) {
    call.stream->context->kernels.probe()->addToGraph(call.dataOfGraph, launch.gridId, plan.data);
  }
  arm(launch, plan.isOfOtherContext ? nullptr : call.dataOfGraph);
}

void onWork(Watcher& watcher, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id,
            const void* data) {
  Call* const call = currentCall != nullptr && currentCall->stream ? currentCall : nullptr;
  const Issues issues = call != nullptr ? call->function.issues : Issues::Nothing;
  if (domain == SANITIZER_CB_DOMAIN_LAUNCH && id == SANITIZER_CBID_LAUNCH_BEGIN &&
      issues != Issues::Graph) {
    const auto& launch = *static_cast<const Sanitizer_LaunchData*>(data);
    arm(launch, issues == Issues::Kernel ? call->plans.each.front().data : nullptr);
    if (issues != Issues::Kernel) {
      leaveUnknown(watcher, launch);
    }
  } else if (domain == SANITIZER_CB_DOMAIN_MEMCPY && id == SANITIZER_CBID_MEMCPY_STARTING &&
             issues == Issues::Copy && !call->isBatch) {
    call->transfer.add(*static_cast<const Sanitizer_MemcpyData*>(data), watcher.memory);
  } else if (domain == SANITIZER_CB_DOMAIN_MEMSET && issues == Issues::Memset) {
    call->transfer.add(*static_cast<const Sanitizer_MemsetData*>(data), watcher.memory);
  } else if (domain == SANITIZER_CB_DOMAIN_GRAPHS &&
             id == SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN && issues == Issues::Graph) {
    onNode(watcher, *call, *static_cast<const Sanitizer_GraphNodeLaunchData*>(data));
  }
}

/// The watcher's own calls come here too. Of those, only the loading of the program's code counts.
void SANITIZERAPI onCallback(void* /*ours*/, Sanitizer_CallbackDomain domain,
                             Sanitizer_CallbackId id, const void* data) {
  Watcher* const watcher = Watcher::existing();
  if (watcher == nullptr || Probe::isBeingMade() ||
      (isInHook && domain != SANITIZER_CB_DOMAIN_RESOURCE)) {
    return;
  }
  watcher->hasBeenCalled.store(true, std::memory_order_relaxed);
  const bool wasInHook = std::exchange(isInHook, true);
  if (domain == SANITIZER_CB_DOMAIN_DRIVER_API) {
    onCall(*watcher, id, *static_cast<const Sanitizer_CallbackData*>(data));
  } else if (domain == SANITIZER_CB_DOMAIN_RESOURCE) {
    onResource(*watcher, id, data);
  } else {
    onWork(*watcher, domain, id, data);
  }
  isInHook = wasInHook;
}

/// Returns why it cannot.
std::string subscribe() {
  if (sanitizer().library == nullptr) {
    return std::string("the Sanitizer API could not be loaded: ") +
           std::string(environmentVariable(spool::kSanitizerVariable));
  }
  if (driver().cuCtxRecordEvent == nullptr) {
    return "the driver is too old";
  }
  Sanitizer_SubscriberHandle subscriber = nullptr;
  SanitizerResult result = sanitizer().sanitizerSubscribe(&subscriber, onCallback, nullptr);
  for (const Sanitizer_CallbackDomain domain :
       {SANITIZER_CB_DOMAIN_DRIVER_API, SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CB_DOMAIN_LAUNCH,
        SANITIZER_CB_DOMAIN_MEMCPY, SANITIZER_CB_DOMAIN_MEMSET, SANITIZER_CB_DOMAIN_GRAPHS}) {
    result = result == SANITIZER_SUCCESS ? sanitizer().sanitizerEnableDomain(1, subscriber, domain)
                                         : result;
  }
  const char* name = "an unknown error";
  sanitizer().sanitizerGetResultString(result, &name);
  return result == SANITIZER_SUCCESS ? "" : std::string("the Sanitizer API refused (") + name + ")";
}

}  // namespace
}  // namespace streamscope::watcher

/// Called within `cuInit`.
extern "C" int InitializeInjection() {  // NOLINT(readability-identifier-naming): CUDA looks for it.
  using namespace streamscope::watcher;
  if (Watcher* watcher = Watcher::start()) {
    if (const std::string refusal = subscribe(); !refusal.empty()) {
      const std::unique_lock held = watcher->lock();
      watcher->journal.noteLoss("nothing was checked, as " + refusal);
    }
  }
  return 1;
}
