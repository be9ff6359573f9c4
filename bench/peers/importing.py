"""Measures `streamscope explain` on a PyTorch trace beside its peers. See docs/benchmarks.md."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def median_seconds(work: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def explain(trace: Path) -> int:
    """Returns the peak memory of the process, in bytes."""
    process = subprocess.Popen(["streamscope", "explain", trace], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"explain failed on {trace}")
    return usage.ru_maxrss * 1024


def holistic_trace_analysis(folder: Path) -> None:
    from hta.trace_analysis import TraceAnalysis

    analysis = TraceAnalysis(trace_dir=str(folder))
    rank = next(iter(analysis.t.traces))
    if analysis.critical_path_analysis(rank=rank, annotation="", instance_id=None) is None:
        raise SystemExit("Holistic Trace Analysis found no critical path")


def write_repeated(trace: Path, output: Path, size: int) -> None:
    """Repeats a trace's events, later each time and with new ids, until the file has this size."""
    document = json.loads(trace.read_bytes())
    events = [event for event in document.pop("traceEvents") if event.get("ph") == "X"]
    period = max(e["ts"] + e["dur"] for e in events) - min(e["ts"] for e in events)
    stride = 1 + max(event.get("args", {}).get("correlation", 0) for event in events)
    with output.open("w") as file:
        file.write(json.dumps(document)[:-1] + ', "traceEvents": [' + json.dumps(events)[1:-1])
        while file.tell() < size:
            for event in events:
                event["ts"] += period
                if "correlation" in event.get("args", {}):
                    event["args"]["correlation"] += stride
            file.write(",\n" + json.dumps(events)[1:-1])
        file.write("]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", type=Path, help="PyTorch's JSON, not compressed")
    parser.add_argument("--grow", type=int, metavar="MB", help="measure memory at this size")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copy = folder / "trace.json"
        if args.grow:
            write_repeated(args.trace, copy, args.grow * 10**6)
            print(f"file {copy.stat().st_size / 1e6:.0f} MB, peak {explain(copy) / 1e6:.0f} MB")
            return
        shutil.copy(args.trace, copy)
        text = copy.read_text()
        print(f"explain {median_seconds(lambda: explain(copy), 11):.4f} s")
        print(f"json.loads {median_seconds(lambda: json.loads(text), 11):.4f} s", flush=True)
        print(f"HTA {median_seconds(lambda: holistic_trace_analysis(folder), 3):.2f} s")


if __name__ == "__main__":
    main()
