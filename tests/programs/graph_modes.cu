// The modes of cuda_program.cu that launch graphs. One that finds a graph changed exits with 1.

#include <cstdlib>

#include "kit.cuh"

namespace {

cudaGraphExec_t readyToLaunch(cudaGraph_t graph) {
  cudaGraphExec_t ready = nullptr;
  cudaGraphInstantiate(&ready, graph);
  return ready;
}

cudaGraph_t endCapture(cudaStream_t stream) {
  cudaGraph_t captured = nullptr;
  cudaStreamEndCapture(stream, &captured);
  return captured;
}

/// A fork and a join, with a callback in one branch, launched three times.
void graph() {
  const Kit kit;
  cudaStreamBeginCapture(kit.blocking, cudaStreamCaptureModeGlobal);
  spin<0><<<1, 1, 0, kit.blocking>>>(kMs);
  kit.join(kit.blocking, kit.urgent);
  cudaLaunchHostFunc(kit.urgent, nap, nullptr);
  spin<1><<<1, 1, 0, kit.urgent>>>(kMs);
  cudaMemcpyAsync(kit.device, kit.pinned, kSize, cudaMemcpyDefault, kit.blocking);
  kit.join(kit.urgent, kit.blocking);
  spin<0><<<1, 1, 0, kit.blocking>>>(kMs);
  cudaGraphExec_t ready = readyToLaunch(endCapture(kit.blocking));
  for (int i = 0; i < 3; ++i) {
    cudaGraphLaunch(ready, kit.blocking);
  }
}

void count(void* counter) {
  nap(nullptr);
  ++*static_cast<int*>(counter);
}

/// A kernel, a callback and a kernel, added last to first. Returns the callback's node.
cudaGraphNode_t build(cudaGraph_t& graph, int& counter) {
  unsigned long long time = kMs;
  void* arguments[] = {&time};
  const cudaKernelNodeParams kernel{reinterpret_cast<void*>(spin<0>), 1, 1, 0, arguments, nullptr};
  const cudaHostNodeParams callback{count, &counter};
  cudaGraphNode_t nodes[3] = {};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&nodes[2], graph, nullptr, 0, &kernel);
  cudaGraphAddHostNode(&nodes[1], graph, nullptr, 0, &callback);
  cudaGraphAddKernelNode(&nodes[0], graph, nullptr, 0, &kernel);
#if CUDART_VERSION >= 13000
  cudaGraphAddDependencies(graph, nodes, nodes + 1, nullptr, 2);
#else
  cudaGraphAddDependencies(graph, nodes, nodes + 1, 2);
#endif
  return nodes[1];
}

/// Launches that six times: twice as built, as a clone, with another callback, after an update, and
/// as a child graph.
void hostNodes() {
  const Kit kit;
  int counters[3] = {};
  cudaGraph_t built = nullptr;
  cudaGraph_t clone = nullptr;
  cudaGraph_t other = nullptr;
  cudaGraph_t parent = nullptr;
  cudaGraphNode_t node = build(built, counters[0]);
  cudaGraphClone(&clone, built);
  cudaGraphExec_t ready = readyToLaunch(built);
  cudaGraphExec_t cloned = readyToLaunch(clone);
  cudaGraphLaunch(ready, kit.urgent);
  cudaGraphLaunch(ready, kit.urgent);
  cudaGraphLaunch(cloned, kit.urgent);
  cudaStreamSynchronize(kit.urgent);

  cudaHostNodeParams callback{count, &counters[1]};
  cudaGraphExecHostNodeSetParams(ready, node, &callback);
  cudaGraphLaunch(ready, kit.urgent);
  cudaStreamSynchronize(kit.urgent);

  build(other, counters[2]);
  cudaGraphExecUpdateResultInfo result{};
  cudaGraphExecUpdate(ready, other, &result);
  cudaGraphLaunch(ready, kit.urgent);

  cudaGraphNode_t child = nullptr;
  cudaGraphCreate(&parent, 0);
  cudaGraphAddChildGraphNode(&child, parent, nullptr, 0, built);
  cudaGraphLaunch(readyToLaunch(parent), kit.urgent);
  cudaStreamSynchronize(kit.urgent);

  cudaGraphHostNodeGetParams(node, &callback);
  if (callback.fn != count || callback.userData != &counters[0] || counters[0] != 4 ||
      counters[1] != 1 || counters[2] != 1) {
    std::exit(1);
  }
}

/// One graph records an event between two kernels. A stream waits for that, and so does another
/// graph. The event has an older record too, which neither is for.
void externalEvents() {
  const Kit kit;
  cudaStream_t third = nullptr;
  cudaStreamCreateWithFlags(&third, cudaStreamNonBlocking);
  cudaEventRecord(kit.event, kit.urgent);
  cudaStreamBeginCapture(kit.blocking, cudaStreamCaptureModeGlobal);
  spin<0><<<1, 1, 0, kit.blocking>>>(5 * kMs);
  cudaEventRecordWithFlags(kit.event, kit.blocking, cudaEventRecordExternal);
  spin<0><<<1, 1, 0, kit.blocking>>>(5 * kMs);
  cudaGraphExec_t producer = readyToLaunch(endCapture(kit.blocking));
  cudaStreamBeginCapture(third, cudaStreamCaptureModeGlobal);
  cudaStreamWaitEvent(third, kit.event, cudaEventWaitExternal);
  spin<1><<<1, 1, 0, third>>>(kMs);
  cudaGraphExec_t consumer = readyToLaunch(endCapture(third));

  cudaGraphLaunch(producer, kit.blocking);
  cudaStreamWaitEvent(kit.urgent, kit.event);
  spin<1><<<1, 1, 0, kit.urgent>>>(kMs);
  cudaGraphLaunch(consumer, third);
}

/// Real work and events in two streams, while a third is captured; another thread ends that.
void captureBeside() {
  const Kit kit;
  cudaStream_t captured = nullptr;
  cudaStreamCreateWithFlags(&captured, cudaStreamNonBlocking);
  cudaStreamBeginCapture(captured, cudaStreamCaptureModeRelaxed);
  spin<0><<<1, 1, 0, captured>>>(kMs);
  spin<0><<<1, 1, 0, kit.blocking>>>(5 * kMs);
  kit.join(kit.blocking, kit.urgent);
  spin<1><<<1, 1, 0, kit.urgent>>>(kMs);
  std::thread([&] { endCapture(captured); }).join();
  spin<0><<<1, 1, 0, kit.blocking>>>(5 * kMs);
  kit.join(kit.blocking, kit.urgent);
  spin<1><<<1, 1, 0, kit.urgent>>>(kMs);
}

#if CUDART_VERSION >= 12040
__global__ void goRound(cudaGraphConditionalHandle again, int* rounds) {
  cudaGraphSetConditional(again, ++*rounds % 3 != 0);
}

/// A kernel, a loop of three rounds of two kernels, and a kernel. It is launched twice with a sync
/// between, and then twice with none.
void conditional() {
  const Kit kit;
  cudaMemset(kit.device, 0, sizeof(int));
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  cudaGraphNodeParams loop{cudaGraphNodeTypeConditional};
  cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1, cudaGraphCondAssignDefault);
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;

  unsigned long long time = kMs;
  void* arguments[] = {&time};
  const cudaKernelNodeParams kernel{reinterpret_cast<void*>(spin<0>), 1, 1, 0, arguments, nullptr};
  cudaGraphNode_t nodes[3] = {};
  cudaGraphAddKernelNode(&nodes[0], graph, nullptr, 0, &kernel);
#if CUDART_VERSION >= 13000
  cudaGraphAddNode(&nodes[1], graph, &nodes[0], nullptr, 1, &loop);
#else
  cudaGraphAddNode(&nodes[1], graph, &nodes[0], 1, &loop);
#endif
  cudaGraphAddKernelNode(&nodes[2], graph, &nodes[1], 1, &kernel);
  cudaStreamBeginCaptureToGraph(kit.urgent, loop.conditional.phGraph_out[0], nullptr, nullptr, 0,
                                cudaStreamCaptureModeGlobal);
  spin<1><<<1, 1, 0, kit.urgent>>>(kMs);
  goRound<<<1, 1, 0, kit.urgent>>>(loop.conditional.handle, reinterpret_cast<int*>(kit.device));
  endCapture(kit.urgent);

  cudaGraphExec_t ready = readyToLaunch(graph);
  for (int i = 0; i < 4; ++i) {
    cudaGraphLaunch(ready, kit.urgent);
    if (i < 2) {
      cudaDeviceSynchronize();
    }
  }
}
#endif

}  // namespace

Modes graphModes() {
  Modes modes{{"graph", graph},
              {"host-nodes", hostNodes},
              {"external-events", externalEvents},
              {"capture-beside", captureBeside}};
#if CUDART_VERSION >= 12040
  modes["conditional"] = conditional;
#endif
  return modes;
}
