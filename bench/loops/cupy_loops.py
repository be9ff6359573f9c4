"""CuPy loops with one everyday fault each, and a sound one. See docs/benchmarks.md."""

import cupy as cp
from timing import LOOPS, Loop, arguments, loop, measure, turn_on_gpu


def wave(size: int) -> cp.ndarray:
    return cp.sin(cp.arange(size, dtype=cp.float32))


@loop
def springs(fixed: bool) -> Loop:
    """Each frame takes many short steps on small arrays. The twin replays a CUDA graph."""
    with cp.cuda.Stream(non_blocking=True) as stream:
        position, velocity = wave(4096), wave(4096)

        def frame(x: cp.ndarray, v: cp.ndarray) -> None:
            for _ in range(80):
                v -= 0.01 * x  # slow: launch_bound
                x += 0.01 * v  # slow: launch_bound
            cp.clip(x, -1, 1, out=x)

        if fixed:
            frame(position, velocity)  # A capture can neither compile nor allocate.
            stream.begin_capture()
            frame(position, velocity)
            graph = stream.end_capture()
        while True:
            graph.launch() if fixed else frame(position, velocity)
            yield


@loop
def convergence(fixed: bool) -> Loop:
    """A solver asks after every sweep whether it has converged. The twin asks after every 50."""
    relax = cp.ElementwiseKernel(
        "raw float32 old, int32 sweep",
        "float32 value, raw int32 last_change",
        """value = 0.5f * (old[i] + old[i + 2]);
           if (fabsf(value - old[i + 1]) > 1e-9f && last_change[0] != sweep) {
             last_change[0] = sweep;
           }""",
        "relax",
    )
    heat, spare, source = (wave(6 << 20) for _ in range(3))
    last_change = cp.zeros(1, cp.int32)
    interval = 50 if fixed else 1
    while True:
        heat += source
        for sweep in range(1, 51):
            relax(heat, sweep, spare[1:-1], last_change)
            heat, spare = spare, heat
            if sweep % interval == 0 and last_change.item() != sweep:  # slow: sync_stall
                break
        yield


@loop
def sound_diffusion(_fixed: bool) -> Loop:
    """Reaction and diffusion on a large grid."""
    u = wave(8192 * 8192).reshape(8192, 8192)
    while True:
        inner = u[1:-1, 1:-1]
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        inner += 0.1 * (around - 3 * inner - inner * inner * inner)
        yield


def main() -> None:
    args = arguments(__doc__).parse_args()
    with turn_on_gpu():
        measure(LOOPS[args.name](args.fixed), cp.cuda.runtime.deviceSynchronize)


if __name__ == "__main__":
    main()
