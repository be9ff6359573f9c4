"""Measures `streamscope explain` on large jobs, beside its peers. See docs/benchmarks.md."""

import argparse
import gzip
import json
import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]
RECORDED = Path(__file__).resolve().parents[2] / "tests/data/jobs/pytorch-ddp-2"
LATE_RANK = 2
STEP = "DistributedDataParallel.forward"
HTA_SCRIPT = """
import sys, time
from hta.trace_analysis import TraceAnalysis
start = time.perf_counter()
print(TraceAnalysis(trace_dir=sys.argv[1]).get_potential_stragglers(), time.perf_counter() - start)
"""


def measure(command: Sequence[str | Path], cores: int = 2) -> tuple[float, float, str]:
    """Returns the seconds, the peak memory in MB, and the output."""
    chosen = sorted(os.sched_getaffinity(0))[:cores]
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        timed = ["taskset", "-c", ",".join(map(str, chosen)), "time", "-f", "%M", "-o", peak.name]
        result = subprocess.run([*timed, *command], check=True, capture_output=True, text=True)
        return time.perf_counter() - start, int(peak.read()) / 1e3, result.stdout


def explain(path: Path, cores: int = 2) -> tuple[float, float]:
    seconds, peak, output = measure(["streamscope", "explain", path], cores)
    if path.is_dir() and f"straggler on rank {LATE_RANK}:" not in output:
        sys.exit(f"explain did not name the late rank of {path}")
    return seconds, peak


def recorded(rank: int) -> Json:
    return dict(json.loads(gzip.decompress((RECORDED / f"rank{rank}.json.gz").read_bytes())))


def repeated_events(document: Json, times: int) -> Iterator[str]:
    """The eight steps again and again, with the marks of steps that the peer needs."""
    period, stride = 1_050_000, 100_000
    events = [each for each in document["traceEvents"] if each["ph"] == "X"]
    starts = [e for e in events if e["name"] == STEP and e["cat"] == "user_annotation"]
    marks = [each | {"dur": 120_000} for each in starts]
    for turn in range(times):
        for number, mark in enumerate(marks, turn * len(marks)):
            mark["name"] = f"ProfilerStep#{number}"
        yield json.dumps(events + marks)[1:-1]
        for event in events + marks:
            event["ts"] += period
            arguments = event.get("args", {})
            for key in arguments.keys() & {"correlation", "External id"}:
                arguments[key] += stride


def write_rank(path: Path, like: int, times: int, job: Json | None) -> None:
    """With no `job`, the file's name gives its rank."""
    document = recorded(like)
    for event in document["traceEvents"]:
        event.get("args", {}).pop("Group size", None)
        # The peer knows NCCL's kernels only by their older names.
        event["name"] = event["name"].replace("ncclDevKernel", "ncclKernel")
    head = {key: document[key] for key in ("schemaVersion", "deviceProperties")}
    with path.open("w") as file:
        file.write(json.dumps(head | ({"distributedInfo": job} if job else {}), indent=1)[:-1])
        for turn, events in enumerate(repeated_events(document, times)):
            file.write((",\n" if turn else ', "traceEvents": [') + events)
        file.write("]}")


def beside_hta(folder: Path, python: str) -> None:
    for rank in range(8):
        job = {"backend": "nccl", "rank": rank, "world_size": 8}
        write_rank(folder / f"rank{rank}.json", LATE_RANK if rank == LATE_RANK else 0, 12, job)
    ours = statistics.median(explain(folder)[0] for _ in range(7))
    outputs = [measure([python, "-c", HTA_SCRIPT, folder])[2].splitlines()[-1] for _ in range(3)]
    theirs = statistics.median(float(each.split()[-1]) for each in outputs)
    size = sum(each.stat().st_size for each in folder.iterdir()) / 1e6
    print(f"{size:.0f} MB: explain {ours:.3f} s, HTA {theirs:.1f} s, {theirs / ours:.0f} times")
    print("HTA names", outputs[0].rpartition(" ")[0])


def scale(folder: Path, counts: list[int]) -> None:
    """All ranks but the late one are links to one file of 100,000 operations."""
    for like in (0, LATE_RANK):
        write_rank(folder / "rank.json", like, 174, None)
        measure(["streamscope", "export", folder / "rank.json", "-o", folder / f"{like}.sstrace"])
    for count in counts:
        job = folder / f"job-{count}"
        job.mkdir()
        for rank in range(count):
            like = rank if rank == LATE_RANK else 0
            (job / f"rank{rank}.sstrace").hardlink_to(folder / f"{like}.sstrace")
        for cores in (2, 1):
            seconds, peak = explain(job, cores)
            print(f"{count} ranks, {cores} cores: {seconds:.1f} s, {peak:.0f} MB", flush=True)


def grow_export(path: Path, size: int) -> None:
    """Doubles the calls and the work of an export of Nsight Systems until it has this size."""
    database = sqlite3.connect(path)
    names = "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'CUPTI_ACTIVITY%'"
    tables = [name for (name,) in database.execute(names)]
    while path.stat().st_size < size:
        extent = "SELECT MAX(end), MAX(correlationId) FROM CUPTI_ACTIVITY_KIND_RUNTIME"
        period, stride = database.execute(extent).fetchone()
        added = {"start": period, "end": period, "correlationId": stride}
        for table in tables:
            columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            cells = ", ".join(f'"{c}" + {added[c]}' if c in added else f'"{c}"' for c in columns)
            database.execute(f"INSERT INTO {table} SELECT {cells} FROM {table}")
        database.commit()
    database.close()


def beside_nsys_ai(folder: Path, export: Path, program: str) -> None:
    copy = Path(shutil.copy(export, folder))
    grow_export(copy, 500 * 10**6)
    size = copy.stat().st_size / 1e6
    ours, peak = statistics.median_high(explain(copy) for _ in range(3))
    theirs, their_peak, _ = measure([program, "summary", copy])  # Later runs use its cache.
    print(f"{size:.0f} MB: explain {ours:.1f} s and {peak:.0f} MB, ", end="")
    print(f"nsys-ai {theirs:.1f} s and {their_peak:.0f} MB, {theirs / ours:.1f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--hta", metavar="PYTHON", help="8 ranks, beside this Python's HTA")
    choice.add_argument("--ranks", type=int, nargs="+", metavar="N", help="jobs of these sizes")
    choice.add_argument("--nsys-ai", nargs=2, metavar=("PROGRAM", "EXPORT.sqlite"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if args.hta:
            beside_hta(Path(name), args.hta)
        elif args.ranks:
            scale(Path(name), args.ranks)
        else:
            beside_nsys_ai(Path(name), Path(args.nsys_ai[1]), args.nsys_ai[0])


if __name__ == "__main__":
    main()
