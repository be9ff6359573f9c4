"""PyTorch loops with one everyday fault each, and sound ones. See docs/benchmarks.md."""

import random
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, count, cycle

import numpy as np
import torch
import torch._dynamo  # An optimizer would import it later, during this program's turn on the GPU.
from timing import LOOPS, Loop, arguments, loop, measure, turn_on_gpu
from torch import Tensor, nn
from torch.utils.data import DataLoader

ROWS = 4096
FEATURES = 64


def network(layers: int, width: int = 4096, features: int = FEATURES) -> nn.Module:
    model = nn.Sequential(nn.Linear(features, width, device="cuda"))
    for _ in range(layers):
        model.extend([nn.ReLU(), nn.Linear(width, width, device="cuda")])
    return model


def trainer(model: nn.Module) -> Callable[[Tensor], Tensor]:
    """A training step, which returns the loss of each row."""
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)

    def step(batch: Tensor) -> Tensor:
        optimizer.zero_grad()
        losses = model(batch).square().mean(dim=-1)
        losses.mean().backward()
        optimizer.step()
        return losses.detach()

    return step


def random_batch(rows: int = ROWS) -> Tensor:
    return torch.randn(rows, FEATURES, device="cuda")


@loop
def loader(fixed: bool) -> Loop:
    """The training thread makes its own samples. The twin has workers."""

    class Spectrograms:
        def __len__(self) -> int:
            return 10_000

        def __getitem__(self, index: int) -> Tensor:
            sound = np.random.default_rng(index).normal(size=(64, 128))  # slow: host_bound
            spectrum = np.abs(np.fft.rfft(sound)[:, :FEATURES])  # slow: host_bound
            return torch.from_numpy(np.log1p(spectrum)).float()  # slow: host_bound

    step = trainer(network(layers=4))
    batches = DataLoader(Spectrograms(), 64, num_workers=6 if fixed else 0, pin_memory=True)
    for batch in batches:  # slow: host_bound
        step(batch.to("cuda", non_blocking=True))
        yield


@loop
def loss_item(fixed: bool) -> Loop:
    """Reading the loss keeps the host from making the next batch while the GPU works."""
    step = trainer(network(layers=5))
    generator = np.random.default_rng(0)
    history = []
    while True:
        batch = torch.from_numpy(generator.standard_normal((ROWS, FEATURES), np.float32))
        loss = step(batch.pin_memory().to("cuda", non_blocking=True)).mean()
        history.append(loss if fixed else loss.item())  # slow: sync_stall
        yield


@loop
def gradient_items(fixed: bool) -> Loop:
    """Logs the norm of each block of the gradients. The twin leaves the norms on the GPU."""
    model = network(layers=3)
    step, batch = trainer(model), random_batch()
    while True:
        step(batch)
        log = []
        for parameter in model.parameters():
            for block in parameter.grad.chunk(16):
                norm = block.norm()
                log.append(norm if fixed else norm.item())  # slow: sync_stall
        yield


@loop
def boolean_mask(fixed: bool) -> Loop:
    """The loss of each class. A mask's result has a shape that the host must wait for."""
    step, batch = trainer(network(layers=4)), random_batch()
    classes = 48
    while True:
        labels = torch.randint(classes, (ROWS,), device="cuda")
        losses = step(batch)
        totals = []
        for label in range(classes):
            mask = labels == label
            chosen = losses * mask if fixed else losses[mask]  # slow: sync_stall
            totals.append(chosen.sum())
        yield


@loop
def small_uploads(fixed: bool) -> Loop:
    """Uploads a batch sample by sample. The twin uploads it whole."""
    step, batch = trainer(network(layers=1)), random_batch()
    samples = torch.randn(ROWS, FEATURES).pin_memory()
    pieces = 1 if fixed else 512
    pairs = list(zip(batch.chunk(pieces), samples.chunk(pieces), strict=True))
    while True:
        for place, sample in pairs:
            place.copy_(sample, non_blocking=True)  # slow: small_copies
        step(batch)
        yield


@loop
def empty_cache(fixed: bool) -> Loop:
    """Gives the allocator's memory back after every step."""
    step, batch = trainer(network(layers=6, width=2048)), random_batch()
    while True:
        step(batch)
        if not fixed:
            torch.cuda.empty_cache()  # slow: implicit_sync
        yield


@loop
def decoding(fixed: bool) -> Loop:
    """A transformer makes one token in each iteration. The twin replays a CUDA graph."""
    width, context, words = 512, 128, 4096
    torch.set_grad_enabled(False)
    with torch.device("cuda"):
        embedding, head = nn.Embedding(words, width), nn.Linear(width, words)
        norm = nn.LayerNorm(width)
        layers = [
            (nn.Linear(width, 3 * width), network(1, width, width), torch.zeros(2, context, width))
            for _ in range(16)
        ]
        token, position = torch.tensor([0]), torch.tensor([0])

    def decode() -> None:
        x = embedding(token)
        for project, feed_forward, cache in layers:
            qkv = project(norm(x)).view(3, 1, width)  # slow: launch_bound
            keys, values = cache.index_copy_(1, position, qkv[1:])  # slow: launch_bound
            x = x + (qkv[0] @ keys.T).softmax(dim=-1) @ values  # slow: launch_bound
            x = x + feed_forward(norm(x))  # slow: launch_bound
        token.copy_(head(x).argmax(dim=-1))
        position.add_(1)

    if fixed:
        decode()  # Libraries cannot start up during a capture.
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            decode()
    while True:
        graph.replay() if fixed else decode()
        yield


@loop
def offloading(fixed: bool) -> Loop:
    """Uploads each layer's weights just before their use. The twin does so on a side stream."""
    layers = [torch.zeros(4096, 4096, pin_memory=True) for _ in range(4)]
    slots = [(torch.empty(4096, 4096, device="cuda"), torch.cuda.Event()) for _ in range(2)]
    batch = torch.randn(3 * ROWS, 4096, device="cuda")
    main, side = torch.cuda.current_stream(), torch.cuda.Stream()
    while True:
        x = batch
        for weights, (slot, free) in zip(layers, cycle(slots)):
            if fixed:
                side.wait_event(free)
                with torch.cuda.stream(side):
                    slot.copy_(weights, non_blocking=True)
                main.wait_stream(side)
            else:
                slot.copy_(weights, non_blocking=True)  # slow: single_stream
            x = (x @ slot).relu_()
            if fixed:
                free.record()
        x.argmax(dim=-1)
        yield


@loop
def pageable_batches(fixed: bool) -> Loop:
    """Large batches come from ordinary memory. The twin pins them."""
    step = trainer(network(layers=1, features=2048))
    batches = [torch.ones(ROWS, 2048, pin_memory=fixed) for _ in range(4)]
    for batch in cycle(batches):
        on_gpu = batch.to("cuda", non_blocking=True)  # slow: pageable_copy
        step(on_gpu)
        yield


@loop
def checkpoint(fixed: bool) -> Loop:
    """Saves the weights after every tenth step. In the twin, two other processes write them."""
    model = network(layers=2, width=2048)
    step, batch = trainer(model), random_batch(4 * ROWS)
    snapshots = [[torch.empty(p.shape).share_memory_() for p in model.parameters()] for _ in "ab"]
    for saved in chain(*snapshots):
        torch.cuda.cudart().cudaHostRegister(saved.data_ptr(), saved.nbytes, 0)
    writing: dict[int, Future[None]] = {}
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(2) as writers:
        for number in count(1):
            step(batch)
            if number % 10 == 5:
                turn = number // 10 % 2
                snapshot, file = snapshots[turn], f"{folder}/{turn}.pt"
                if turn in writing:
                    writing[turn].result()
                for saved, parameter in zip(snapshot, model.parameters(), strict=True):
                    saved.copy_(parameter.detach())
                if fixed:
                    writing[turn] = writers.submit(torch.save, snapshot, file)
                else:
                    torch.save(snapshot, file)  # slow: host_bound
            yield


@loop
def sound_accumulation(_fixed: bool) -> Loop:
    """Epochs of steps that each add up three gradients, and a validation between epochs."""
    model = network(layers=2)
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    batches = [random_batch() for _ in range(3)]
    while True:
        with torch.no_grad():
            model(batches[0]).square().mean().item()
        for _ in range(20):
            for batch in batches:
                model(batch).square().mean().backward()
            optimizer.step()
            optimizer.zero_grad()
            yield


@loop
def sound_shapes(_fixed: bool) -> Loop:
    """Batches of changing lengths, from pinned memory."""
    step = trainer(network(layers=3))
    batches = [torch.randn(rows, FEATURES).pin_memory() for rows in range(6144, 3000, -768)]
    shuffler = random.Random(0)
    while True:
        for batch in batches:
            step(batch.to("cuda", non_blocking=True))
            yield
        shuffler.shuffle(batches)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--profile", metavar="OUT.json.gz", help="use PyTorch's own profiler")
    args = parser.parse_args()
    torch.set_float32_matmul_precision("high")
    with turn_on_gpu():
        profiler = torch.profiler.profile(with_stack=True) if args.profile else None
        measure(LOOPS[args.name](args.fixed), torch.cuda.synchronize, profiler)
    if profiler:
        profiler.export_chrome_trace(args.profile)
        with turn_on_gpu():  # Exit while the next program starts up, not while it is timed.
            pass


if __name__ == "__main__":
    main()
