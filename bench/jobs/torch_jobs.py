"""Jobs of several ranks, with or without a straggler. See docs/benchmarks.md.

Start it with torchrun. Ranks that outnumber the GPUs share them. The jobs that are named run one
after the other, and each is captured between cudaProfilerStart and cudaProfilerStop, or by
PyTorch's profiler. A comment `late` marks the line of each fault.
"""

import argparse
import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import count, islice
from pathlib import Path

import torch
import torch.distributed as dist
from torch import nn
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard

Loop = Iterator[None]
RANK = int(os.environ["RANK"])
RANKS = int(os.environ["WORLD_SIZE"])
WIDTH = 512
DELAY = 0.05
WARM_UP = 3
TIMED = 12


def delay(is_late: bool, seconds: float = DELAY) -> None:
    if is_late:
        time.sleep(seconds)  # late


def network() -> nn.Sequential:
    return nn.Sequential(*(nn.Linear(WIDTH, WIDTH, device="cuda") for _ in range(2)))


def train(model: nn.Module, before_step: Callable[[int], None]) -> Loop:
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
    batch = torch.randn(256, WIDTH, device="cuda")
    for step in count():
        before_step(step)
        optimizer.zero_grad()
        loss = model(batch).square().mean()
        loss.backward()
        optimizer.step()
        loss.item()
        yield


def data_parallel() -> nn.Module:
    return nn.parallel.DistributedDataParallel(network(), bucket_cap_mb=1)


def ddp(late: int) -> Loop:
    return train(data_parallel(), lambda _: delay(late == RANK))


def moving(_late: int) -> Loop:
    """Another rank is late in each step."""
    return train(data_parallel(), lambda step: delay(step % RANKS == RANK))


def fsdp(late: int) -> Loop:
    model, mesh = network(), init_device_mesh("cuda", (RANKS,))
    for module in (*model, model):
        fully_shard(module, mesh=mesh)
    return train(model, lambda _: delay(late == RANK))


def pipeline(late: int) -> Loop:
    """Each rank is a stage, with two micro-batches."""
    stage, parts = network(), 2
    optimizer = torch.optim.SGD(stage.parameters(), lr=1e-3)
    is_first, is_last = RANK == 0, RANK == RANKS - 1
    while True:
        passes = []
        for _ in range(parts):
            inputs = torch.randn(64, WIDTH, device="cuda")
            if not is_first:
                dist.recv(inputs, RANK - 1)
            outputs = stage(inputs.requires_grad_())
            torch.cuda.synchronize()
            delay(late == RANK, DELAY / parts)
            if not is_last:
                dist.send(outputs.detach(), RANK + 1)
            passes.append((inputs, outputs))
        for inputs, outputs in passes:
            gradient = torch.ones_like(outputs)
            if not is_last:
                dist.recv(gradient, RANK + 1)
            outputs.backward(gradient)
            if not is_first:
                dist.send(inputs.grad, RANK - 1)
        optimizer.step()
        optimizer.zero_grad()
        yield


def groups(late: int) -> Loop:
    """Pairs exchange activations, and others reduce, so a delay passes through a third rank."""
    mesh = init_device_mesh("cuda", (RANKS // 2, 2))
    model, batch = network(), torch.randn(256, WIDTH, device="cuda")
    exchanged = torch.empty_like(batch)
    while True:
        delay(late == RANK)
        with torch.no_grad():
            dist.all_to_all_single(exchanged, model(batch), group=mesh.get_group(1))
            outputs = model(exchanged)
        dist.all_reduce(outputs, group=mesh.get_group(0))
        dist.broadcast(batch, 0)
        outputs.sum().item()
        yield


def hang(late: int) -> Loop:
    """The late rank stops for good."""
    return train(data_parallel(), lambda step: delay(late == RANK and step == 10, 3600))


JOBS = {job.__name__: job for job in (ddp, moving, fsdp, pipeline, groups, hang)}


def measure(steps: Loop, profiler: AbstractContextManager[object]) -> int:
    """Returns the mean time of a step in nanoseconds."""
    with profiler:
        for _ in islice(steps, WARM_UP):
            pass
        torch.cuda.synchronize()
        start = time.perf_counter_ns()
        for _ in islice(steps, TIMED):
            pass
        torch.cuda.synchronize()
        return (time.perf_counter_ns() - start) // TIMED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="+", metavar="JOB[-LATE_RANK]", help=", ".join(JOBS))
    parser.add_argument("--profile", type=Path, metavar="FOLDER", help="use PyTorch's own profiler")
    args = parser.parse_args()
    if torch.cuda.device_count() < RANKS:  # NCCL refuses two ranks of one host on one GPU.
        os.environ.update(NCCL_HOSTID=f"rank{RANK}", NCCL_SOCKET_IFNAME="lo", NCCL_IB_DISABLE="1")
    torch.cuda.set_device(int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
    dist.init_process_group("nccl")
    for name in args.jobs:
        job, _, late = name.partition("-")
        steps = JOBS[job](int(late or -1))
        next(steps)  # It makes its communicators.
        dist.barrier()
        if args.profile:
            profiler = torch.profiler.profile()
            mean = measure(steps, profiler)
            (args.profile / name).mkdir(parents=True, exist_ok=True)
            profiler.export_chrome_trace(str(args.profile / name / f"rank{RANK}.json.gz"))
        else:
            mean = measure(steps, torch.cuda.profiler.profile())
        if RANK == 0:
            print(json.dumps({"job": name, "mean_ns": mean}), flush=True)
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
