"""PyTorch programs for `check` to check.

Run it with CASE and `racy` or `fixed`, or with nothing to list the cases. A comment with the case's
name marks the two lines that race. See verdicts.py.
"""

import sys

COUNT = 1 << 20


def vectors(count):
    made = [torch.ones(COUNT, device="cuda") for _ in range(count)]
    torch.cuda.synchronize()
    return made


def matrices(count):
    return torch.randn(count, 2048, 2048, device="cuda", dtype=torch.bfloat16)


def streams():
    return torch.cuda.current_stream(), torch.cuda.Stream()


def warm_up(stream, work):
    """A library's first call may wait for the whole device, which would hide a race."""
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        work()
    torch.cuda.synchronize()


# After https://github.com/ROCm/pytorch/issues/3194
def missing_wait(fixed):
    main, side = streams()
    host = torch.ones(COUNT, pin_memory=True)
    x, y = vectors(2)
    with torch.cuda.stream(side):
        x.copy_(host, non_blocking=True)  # races: missing_wait
    if fixed:
        main.wait_stream(side)
    y.add_(x)  # races: missing_wait


# After https://github.com/meta-pytorch/torchrec/pull/4231
def block_reuse(fixed):
    _, side = streams()
    x, y = vectors(2)
    address = x.data_ptr()
    with torch.cuda.stream(side):
        y.add_(x)  # races: block_reuse
    if fixed:
        x.record_stream(side)
    del x
    z = torch.full((COUNT,), 3.0, device="cuda")  # races: block_reuse
    assert fixed or z.data_ptr() == address, "the allocator did not reuse the block"


def early_download(fixed):
    main, side = streams()
    host = torch.empty(COUNT, pin_memory=True)
    (x,) = vectors(1)
    x.mul_(2)  # races: early_download
    if fixed:
        side.wait_stream(main)
    with torch.cuda.stream(side):
        host.copy_(x, non_blocking=True)  # races: early_download


def prefetcher(fixed):
    """A step waits for its upload, but the next upload does not wait for the step."""
    main, side = streams()
    batches = [torch.ones(COUNT, pin_memory=True) for _ in range(8)]
    staging, total = vectors(2)
    for batch in batches:
        with torch.cuda.stream(side):
            staging.copy_(batch, non_blocking=True)  # races: prefetcher
        main.wait_stream(side)
        total.add_(staging)  # races: prefetcher
        if fixed:
            side.wait_stream(main)


def convolution(fixed):
    main, side = streams()
    images = torch.randn(8, 64, 56, 56, device="cuda")
    weight = torch.randn(64, 64, 3, 3, device="cuda")
    warm_up(side, lambda: torch.conv2d(images, weight, padding=1))
    images.mul_(2)  # races: convolution
    if fixed:
        side.wait_stream(main)
    with torch.cuda.stream(side):
        torch.conv2d(images, weight, padding=1)  # races: convolution


def product_reads(fixed):
    main, side = streams()
    x, weight, y = matrices(3)
    warm_up(side, lambda: torch.mm(x, weight, out=y))
    x.mul_(2)  # races: product_reads
    if fixed:
        side.wait_stream(main)
    with torch.cuda.stream(side):
        torch.mm(x, weight, out=y)  # races: product_reads


def product_writes(fixed):
    main, side = streams()
    x, weight, y, total = matrices(4)
    warm_up(side, lambda: torch.mm(x, weight, out=y))
    with torch.cuda.stream(side):
        torch.mm(x, weight, out=y)  # races: product_writes
    if fixed:
        main.wait_stream(side)
    total.add_(y)  # races: product_writes


def graph_input(fixed):
    main, side = streams()
    static, following, y = vectors(3)
    graph = torch.cuda.CUDAGraph()
    warm_up(side, lambda: y.add_(static))
    with torch.cuda.graph(graph):
        y.add_(static)
    graph.replay()  # races: graph_input
    if fixed:
        side.wait_stream(main)
    with torch.cuda.stream(side):
        static.copy_(following)  # races: graph_input
    torch.cuda.synchronize()  # The graph must outlive its replay.


def random_graph(_fixed):
    """No race: the replay follows the capture at once, as it does in PyTorch's manual."""
    (x,) = vectors(1)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        x.uniform_()
    graph.replay()
    torch.cuda.synchronize()


def neighbours(_fixed):
    """No race: two streams work side by side in the same blocks, and share only a weight."""
    pair = streams()
    small = [torch.ones(5, device="cuda") for _ in range(8)]
    split, woven = vectors(2)
    halves = split[:1001], split[1001:]
    inputs, outputs, (weight,) = matrices(2), matrices(2), matrices(1)
    for stream in pair:
        warm_up(stream, lambda: torch.mm(inputs[0], weight, out=outputs[0]))
    for i, stream in enumerate(pair):
        with torch.cuda.stream(stream):
            for tensor in (*small[i::2], halves[i], woven[i::2]):
                tensor.mul_(2)
            torch.mm(inputs[i], weight, out=outputs[i])


CASES = {
    case.__name__: case
    for case in (
        missing_wait,
        block_reuse,
        early_download,
        prefetcher,
        convolution,
        product_reads,
        product_writes,
        graph_input,
        random_graph,
        neighbours,
    )
}

if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            print(*CASES, sep="\n")
        case [name, "racy" | "fixed" as mode] if name in CASES:
            import torch

            CASES[name](mode == "fixed")
            torch.cuda.synchronize()
        case _:
            sys.exit("arguments: [CASE racy|fixed]")
