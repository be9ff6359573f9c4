"""CuPy programs for `check` to check.

Run it with CASE and `racy` or `fixed`, or with nothing to list the cases. A comment with the case's
name marks the two lines that race. See verdicts.py.
"""

import sys

COUNT = 1 << 20


def streams():
    return [cupy.cuda.Stream(non_blocking=True) for _ in range(2)]


def vectors(count):
    """Also loads the cases' kernels, since loading one may wait for the whole device."""
    made = [cupy.empty(COUNT, cupy.float32) for _ in range(count)]
    for vector in made:
        vector.fill(1)
        cupy.add(vector, vector, out=vector)
    cupy.cuda.Device().synchronize()
    return made


def missing_event(fixed):
    first, second = streams()
    x, y = vectors(2)
    with first:
        x.fill(3)  # races: missing_event
    if fixed:
        second.wait_event(first.record())
    with second:
        cupy.add(x, y, out=y)  # races: missing_event


# After https://github.com/cupy/cupy/issues/8068
def pool_reuse(fixed):
    first, second = streams()
    with first:
        x, y = vectors(2)
    address = x.data.ptr
    with second:
        cupy.add(x, y, out=y)  # races: pool_reuse
    if fixed:
        first.wait_event(second.record())
    del x
    with first:
        z = cupy.empty(COUNT, cupy.float32)
        z.fill(3)  # races: pool_reuse
    assert fixed or z.data.ptr == address, "the pool did not reuse the block"


def early_get(fixed):
    first, second = streams()
    host = cupyx.empty_pinned(COUNT, cupy.float32)
    (x,) = vectors(1)
    with first:
        x.fill(3)  # races: early_get
    if fixed:
        second.wait_event(first.record())
    x.get(stream=second, out=host, blocking=False)  # races: early_get
    second.synchronize()  # The pinned array must outlive the copy.


def libraries(_fixed):
    """No race: each library sets itself up on the default stream, as it is first used."""
    for stream in streams():
        with stream:
            x = cupy.random.rand(512, 512, dtype=cupy.float32)
            cupy.fft.fft2(x)
            cupy.fft.rfft(x.ravel()[:1000])
            cupy.linalg.inv(x @ x)
            stream.synchronize()


CASES = {case.__name__: case for case in (missing_event, pool_reuse, early_get, libraries)}

if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            print(*CASES, sep="\n")
        case [name, "racy" | "fixed" as mode] if name in CASES:
            import cupy
            import cupyx

            CASES[name](mode == "fixed")
            cupy.cuda.Device().synchronize()
        case _:
            sys.exit("arguments: [CASE racy|fixed]")
