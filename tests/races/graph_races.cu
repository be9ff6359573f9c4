// The cases of cuda_races.cu that use graphs. Within a graph, the lines that made the nodes race.
// Otherwise, the launch does.

#include "kit.cuh"

namespace {

cudaGraph_t newGraph() {
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  return graph;
}

cudaGraphExec_t instantiated(cudaGraph_t graph) {
  cudaGraphExec_t runnable = nullptr;
  cudaGraphInstantiate(&runnable, graph);
  return runnable;
}

template <class Work>
cudaGraph_t captured(cudaStream_t stream, const Work& work) {
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  work();
  cudaStreamEndCapture(stream, &graph);
  return graph;
}

cudaGraph_t around(cudaGraph_t child) {
  const cudaGraph_t parent = newGraph();
  cudaGraphNode_t node = nullptr;
  cudaGraphAddChildGraphNode(&node, parent, nullptr, 0, child);
  return parent;
}

cudaGraphNode_t onlyNodeOf(cudaGraph_t graph) {
  cudaGraphNode_t node = nullptr;
  size_t count = 1;
  cudaGraphGetNodes(graph, &node, &count);
  return node;
}

void branches(bool fixed) {
  const Kit kit;
  const cudaGraphExec_t runnable = instantiated(captured(kit.a, [&] {
    fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.y);
    kit.join(kit.a, kit.b);
    fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);  // races: graph_branches
    if (fixed) {
      kit.join(kit.a, kit.b);
    }
    add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);  // races: graph_branches
    kit.join(kit.b, kit.a);
  }));
  for (int i = 0; i < 3; ++i) {
    cudaGraphLaunch(runnable, kit.a);
  }
}

/// One branch reads each word as the other writes it, and just one of the edges is missing. A word
/// must count for the kernel that touched it, also once most launches are foreseen.
void ladder(bool fixed) {
  const Kit kit;
  const cudaGraphExec_t runnable = instantiated(captured(kit.a, [&] {
    for (int rung = 0; rung < 300; ++rung) {
      if (rung == 150) {
        fillPart<<<1, 32, 0, kit.a>>>(kit.z, 1, 1);  // races: graph_ladder
        if (fixed) {
          kit.join(kit.a, kit.b);
        }
        add<<<1, 1, 0, kit.b>>>(kit.y, kit.z);  // races: graph_ladder
      }
      fillPart<<<1, 32, 0, kit.a>>>(kit.x + rung, 1, 1);
      kit.join(kit.a, kit.b);
      add<<<1, 1, 0, kit.b>>>(kit.y + rung, kit.x + rung);
    }
    kit.join(kit.b, kit.a);
  }));
  for (int i = 0; i < 20; ++i) {
    cudaGraphLaunch(runnable, kit.a);
  }
}

/// The event that the other stream waits for lies between the graph's two kernels.
void midway(bool fixed) {
  const Kit kit;
  const cudaGraphExec_t runnable = instantiated(captured(kit.a, [&] {
    fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);
    cudaEventRecordWithFlags(kit.event, kit.a, cudaEventRecordExternal);
    fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.z);
  }));
  cudaGraphLaunch(runnable, kit.a);  // races: graph_midway
  cudaStreamWaitEvent(kit.b, kit.event);
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, fixed ? kit.x : kit.z);  // races: graph_midway
}

/// The update makes the kernel of a child graph write what another stream reads.
void update(bool fixed) {
  const Kit kit;
  const auto graphFilling = [&](float* array) {
    return around(captured(kit.a, [&] { fill<<<kBlocks, kThreads, 0, kit.a>>>(array); }));
  };
  const cudaGraphExec_t runnable = instantiated(graphFilling(kit.z));
  cudaGraphLaunch(runnable, kit.a);
  cudaGraphExecUpdateResultInfo result{};
  cudaGraphExecUpdate(runnable, graphFilling(kit.x), &result);
  cudaGraphLaunch(runnable, kit.a);  // races: graph_update
  if (fixed) {
    kit.join(kit.a, kit.b);
  }
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);  // races: graph_update
}

/// A download lacks its edge from a child graph, and what runs is a clone.
void child(bool fixed) {
  const Kit kit;
  const cudaGraph_t graph = around(captured(kit.a, [&] {
    fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);  // races: graph_child
  }));
  const cudaGraphNode_t in = onlyNodeOf(graph);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {kit.x, kBytes, kBytes, 1};
  copy.dstPtr = {kit.pinned, kBytes, kBytes, 1};
  copy.extent = {kBytes, 1, 1};
  copy.kind = cudaMemcpyDeviceToHost;
  cudaGraphNode_t node = nullptr;
  cudaGraphAddMemcpyNode(&node, graph, &in, fixed ? 1 : 0, &copy);  // races: graph_child
  cudaGraph_t clone = nullptr;
  cudaGraphClone(&clone, graph);
  cudaGraphLaunch(instantiated(clone), kit.a);
}

/// The second launch uploads to another array than the first.
void movedCopy(bool fixed) {
  const Kit kit;
  const cudaGraph_t graph = captured(
      kit.a, [&] { cudaMemcpyAsync(kit.z, kit.pinned, kBytes, cudaMemcpyDefault, kit.a); });
  const cudaGraphExec_t runnable = instantiated(graph);
  cudaGraphLaunch(runnable, kit.a);
  cudaGraphExecMemcpyNodeSetParams1D(runnable, onlyNodeOf(graph), fixed ? kit.z : kit.x, kit.pinned,
                                     kBytes, cudaMemcpyDefault);
  cudaGraphLaunch(runnable, kit.a);                    // races: graph_moved_copy
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);  // races: graph_moved_copy
}

/// The memset is made to reach the word that the kernel writes, or else to end just before it.
void grownMemset(bool fixed) {
  const Kit kit;
  const cudaGraph_t graph = captured(kit.a, [&] { cudaMemsetAsync(kit.x, 0, 4, kit.a); });
  const cudaGraphExec_t runnable = instantiated(graph);
  const cudaMemsetParams grown{kit.x, 0, 0, 1, fixed ? 64U : 68U, 1};
  cudaGraphExecMemsetNodeSetParams(runnable, onlyNodeOf(graph), &grown);
  cudaGraphLaunch(runnable, kit.a);                 // races: graph_grown_memset
  fillPart<<<1, 32, 0, kit.b>>>(kit.x + 16, 1, 1);  // races: graph_grown_memset
}

void volume(bool fixed) {
  const Kit kit;
  const cudaMemcpy3DParms copy = kit.downloadOfCorners();
  const cudaGraph_t graph = captured(kit.a, [&] { cudaMemcpy3DAsync(&copy, kit.a); });
  cudaGraphLaunch(instantiated(graph), kit.a);                                // races: graph_volume
  fillPart<<<1, 32, 0, kit.b>>>(kit.endOfCorners() - (fixed ? 0 : 1), 1, 1);  // races: graph_volume
}

void earlyFree(bool fixed) {
  const Kit kit;
  const cudaGraphExec_t runnable = instantiated(captured(kit.a, [&] {
    float* scratch = nullptr;
    cudaMallocAsync(&scratch, kBytes, kit.a);
    fill<<<kBlocks, kThreads, 0, kit.a>>>(scratch);
    kit.join(kit.a, kit.b);
    add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, scratch);  // races: graph_early_free
    if (fixed) {
      kit.join(kit.b, kit.a);
    }
    cudaFreeAsync(scratch, kit.a);  // races: graph_early_free
    kit.join(kit.b, kit.a);
  }));
  cudaGraphLaunch(runnable, kit.a);
  cudaGraphLaunch(runnable, kit.a);
}

/// Only the twin switches off the nodes that would race.
void disabled(bool fixed) {
  const Kit kit;
  for (const bool isKernel : {false, true}) {
    const cudaGraph_t graph = captured(kit.a, [&] {
      if (isKernel) {
        fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x);
      } else {
        cudaMemsetAsync(kit.x, 0, kBytes, kit.a);
      }
    });
    const cudaGraphExec_t runnable = instantiated(graph);
    cudaGraphNodeSetEnabled(runnable, onlyNodeOf(graph), fixed ? 0 : 1);
    cudaGraphLaunch(runnable, kit.a);  // races: graph_disabled
  }
  add<<<kBlocks, kThreads, 0, kit.b>>>(kit.y, kit.x);  // races: graph_disabled
}

/// No race: the launches of one graph are in order.
void relaunch(bool /*fixed*/) {
  const Kit kit;
  const cudaGraphExec_t runnable =
      instantiated(captured(kit.a, [&] { fill<<<kBlocks, kThreads, 0, kit.a>>>(kit.x); }));
  cudaGraphLaunch(runnable, kit.a);
  cudaGraphLaunch(runnable, kit.b);
}

}  // namespace

Cases graphCases() {
  return {{"graph_branches", branches},
          {"graph_ladder", ladder},
          {"graph_midway", midway},
          {"graph_update", update},
          {"graph_child", child},
          {"graph_moved_copy", movedCopy},
          {"graph_grown_memset", grownMemset},
          {"graph_volume", volume},
          {"graph_early_free", earlyFree},
          {"graph_disabled", disabled},
          {"graph_relaunch", relaunch}};
}
