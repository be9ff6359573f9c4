"""Programs for `record` to record. The first argument picks one, and it is given the rest."""

import os
import sys
import time


def training(memory="pageable", steps="60"):
    """Prints the seconds that the loop took, which uploads a batch of 77 MB in each step."""
    import torch

    model = torch.nn.Sequential(
        torch.nn.Linear(4704, 2048),
        torch.nn.ReLU(),
        torch.nn.Linear(2048, 2048),
        torch.nn.ReLU(),
        torch.nn.Linear(2048, 10),
    ).cuda()
    optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
    batches = [torch.ones(4096, 4704) for _ in range(4)]
    if memory == "pinned":
        batches = [batch.pin_memory() for batch in batches]
    labels = torch.zeros(4096, dtype=torch.long, device="cuda")

    def step(batch):
        with torch.cuda.nvtx.range("forward"):
            loss = torch.nn.functional.cross_entropy(model(batch), labels)
        with torch.cuda.nvtx.range("backward"):
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        return loss.item()

    step(torch.ones(4096, 4704, device="cuda"))
    start = time.perf_counter()
    with torch.cuda.nvtx.range("loop"):
        for i in range(int(steps)):
            step(batches[i % len(batches)].to("cuda", non_blocking=True))
    print(f"seconds in the loop: {time.perf_counter() - start:.4f}")


def profiled(output):
    """Saves PyTorch's own trace, with a wait across streams and a graph."""
    import torch

    side = torch.cuda.Stream()
    x = torch.ones(4096, 4096, device="cuda")
    graph = torch.cuda.CUDAGraph()
    x @ x
    with torch.cuda.graph(graph):
        (x + 1).relu()
    syncs = torch.profiler._ExperimentalConfig(enable_cuda_sync_events=True)
    with torch.profiler.profile(experimental_config=syncs) as profile:
        with torch.profiler.record_function("step"):
            y = x @ x
            side.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(side):
                y.sum().item()
            graph.replay()
            torch.cuda.synchronize()
    profile.export_chrome_trace(output)
    for _ in range(50):
        x.sum().item()


def rank():
    import torch

    x = torch.ones(4096, 4096).cuda()
    torch.distributed.init_process_group("gloo")
    x @ x
    torch.distributed.barrier()
    for _ in range(10 * (1 + int(os.environ["RANK"]))):
        x @ x
    torch.cuda.synchronize()


def with_cupy():
    import cupy
    import numpy

    with cupy.cuda.Stream(non_blocking=True):
        x = cupy.asarray(numpy.ones(1 << 22, dtype="float32"))
        for _ in range(10):
            x = x * 2 + 1
        print(float(x[0]))


def with_jax():
    import jax
    import numpy

    step = jax.jit(lambda x: jax.numpy.tanh(x) * 2 + 1)
    x = jax.device_put(numpy.ones(1 << 22, dtype="float32"))
    for _ in range(10):
        x = step(x)
    print(numpy.asarray(x)[0])


def eager_in_turns():
    """Like `cuda-program launch-in-turns`, for a small model whose pace PyTorch itself sets."""
    import torch

    layer = torch.nn.TransformerEncoderLayer(64, 4, 128)
    model = torch.nn.TransformerEncoder(layer, 6, enable_nested_tensor=False).cuda().eval()
    x = torch.ones(8, 1, 64, device="cuda")
    while True:
        start = time.perf_counter()
        with torch.no_grad():
            for _ in range(50):
                model(x)
        torch.cuda.synchronize()
        print(f"microseconds a pass: {(time.perf_counter() - start) / 50 * 1e6:.1f}", flush=True)
        cpu = int(input())
        if cpu < 0:
            return
        os.sched_setaffinity(0, {cpu})


if __name__ == "__main__":
    PROGRAMS = {
        f.__name__: f for f in (training, profiled, rank, with_cupy, with_jax, eager_in_turns)
    }
    PROGRAMS[sys.argv[1]](*sys.argv[2:])
