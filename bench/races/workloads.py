"""Training loops with no race, to measure what checking costs. See compare.py.

Each ends by printing its times and its peak memory as a line of JSON. Start `ddp` with
`torchrun --standalone --local-addr 127.0.0.1 --nproc-per-node 2`.
"""

import argparse
import json
import os
import resource
import statistics
import time
from collections.abc import Callable, Iterator
from itertools import cycle

import torch
import torch.distributed as dist
from torch import nn
from torch.nn.functional import cross_entropy, mse_loss

Batch = list[torch.Tensor]
Step = Callable[[], None]
RANK = int(os.environ.get("RANK", 0))
ROWS = 256
WIDTH = 512
STEPS_PER_SYNC = 10


def prefetch(batches: list[Batch]) -> Iterator[Batch]:
    """Uploads the next batch on a side stream while this one is in use."""
    main, side = torch.cuda.current_stream(), torch.cuda.Stream()

    def upload(batch: Batch) -> Batch:
        with torch.cuda.stream(side):
            return [tensor.to("cuda", non_blocking=True) for tensor in batch]

    ahead = upload(batches[-1])
    for batch in cycle(batches):
        main.wait_stream(side)
        current, ahead = ahead, upload(batch)
        for tensor in current:
            tensor.record_stream(main)
        yield current


def loader(make: Callable[[], Batch]) -> Iterator[Batch]:
    return prefetch([[tensor.pin_memory() for tensor in make()] for _ in range(4)])


def rows() -> Batch:
    return [torch.randn(ROWS, WIDTH), torch.randn(ROWS, WIDTH)]


def network() -> nn.Module:
    blocks = [(nn.Linear(WIDTH, WIDTH), nn.LayerNorm(WIDTH), nn.GELU()) for _ in range(3)]
    layers = [layer for block in blocks for layer in block]
    return nn.Sequential(*layers, nn.Linear(WIDTH, WIDTH)).cuda()


def sgd(model: nn.Module) -> torch.optim.Optimizer:
    return torch.optim.SGD(model.parameters(), lr=1e-3, momentum=0.9)


def training(
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    batches: Iterator[Batch],
    criterion: Callable[[torch.Tensor, torch.Tensor], torch.Tensor] = mse_loss,
    autocast: bool = False,
) -> Step:
    def step() -> None:
        inputs, targets = next(batches)
        optimizer.zero_grad()
        with torch.autocast("cuda", torch.bfloat16, enabled=autocast):
            loss = criterion(model(inputs), targets)
        loss.backward()
        optimizer.step()

    return step


def resnet() -> Step:
    from torchvision.models import resnet50

    def images() -> Batch:
        pixels = torch.randn(64, 3, 224, 224).contiguous(memory_format=torch.channels_last)
        return [pixels, torch.randint(1000, (64,))]

    model = resnet50(weights=None).to("cuda", memory_format=torch.channels_last)
    return training(model, sgd(model), loader(images), cross_entropy, autocast=True)


def transformer() -> Step:
    layer = nn.TransformerEncoderLayer(1024, nhead=16, dim_feedforward=4096, batch_first=True)
    model = nn.TransformerEncoder(layer, 6, enable_nested_tensor=False).cuda()
    batches = loader(lambda: [torch.randn(16, 512, 1024), torch.randn(16, 512, 1024)])
    return training(model, torch.optim.AdamW(model.parameters(), lr=1e-4), batches, autocast=True)


def ddp() -> Step:
    # NCCL refuses two ranks of one host on one GPU.
    os.environ.update(NCCL_HOSTID=f"rank{RANK}", NCCL_SOCKET_IFNAME="lo", NCCL_IB_DISABLE="1")
    torch.cuda.set_device(0)
    dist.init_process_group("nccl")
    model = nn.parallel.DistributedDataParallel(network(), bucket_cap_mb=1)
    return training(model, sgd(model), loader(rows))


def compiled() -> Step:
    model = network()
    return training(torch.compile(model), sgd(model), loader(rows))


def graph() -> Step:
    model, batches = network(), loader(rows)
    optimizer = sgd(model)
    inputs, targets = (tensor.cuda() for tensor in rows())

    def train() -> None:
        optimizer.zero_grad()
        mse_loss(model(inputs), targets).backward()
        optimizer.step()

    side, captured = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):  # The libraries and the momentum must exist before the capture.
        for _ in range(3):
            train()
    optimizer.zero_grad()
    with torch.cuda.graph(captured, stream=side):
        train()
    torch.cuda.current_stream().wait_stream(side)

    # A graph keeps no tensor alive, so the step holds on to all that the capture used.
    def step(_owner: Step = train) -> None:
        for static, fresh in zip((inputs, targets), next(batches), strict=True):
            static.copy_(fresh)
        captured.replay()

    return step


WORKLOADS = {load.__name__: load for load in (resnet, transformer, ddp, compiled, graph)}


def measure(step: Step, steps: int) -> list[float]:
    """Returns the seconds of each step, as the mean of those between two synchronisations."""
    times: list[float] = []
    torch.cuda.synchronize()
    while count := min(STEPS_PER_SYNC, steps - len(times)):
        start = time.perf_counter()
        for _ in range(count):
            step()
        torch.cuda.synchronize()
        times += [(time.perf_counter() - start) / count] * count
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=WORKLOADS)
    parser.add_argument("--steps", type=int, default=100, help="20 or more leaves out the warm-up")
    args = parser.parse_args()
    if args.steps < 1:
        parser.error("--steps must be at least 1")
    if args.name == "ddp" and "RANK" not in os.environ:
        parser.error("start ddp with torchrun")
    torch.manual_seed(RANK)
    step = WORKLOADS[args.name]()
    times = measure(step, args.steps)
    if RANK == 0:
        result = {
            "loop_seconds": sum(times),
            "step_seconds": statistics.median(times[len(times) // 2 :]),
            "peak_rss_mib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        }
        print(json.dumps(result), flush=True)
    if dist.is_initialized():
        dist.destroy_process_group()


if __name__ == "__main__":
    main()
