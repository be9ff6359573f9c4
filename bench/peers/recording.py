"""Measures `streamscope record` beside Nsight Systems, on a GPU. See docs/benchmarks.md."""

import argparse
import json
import os
import shutil
import signal
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Command = list[str]


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Launcher:
    """A program that times one turn of launches whenever it is asked, and stays alive."""

    def __init__(self, command: Command) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, text=True, start_new_session=True
        )
        self.answer()

    def answer(self) -> float:
        for line in self.process.stdout or []:
            words, _, number = line.partition(": ")
            if "microseconds a " in words:
                return float(number)
        sys.exit(f"{self.process.args!r} ended early")

    def turn(self, cpu: int) -> float:
        print(cpu, file=self.process.stdin, flush=True)
        return self.answer()

    def close(self) -> None:
        """Its trace is not wanted, and would take long to save."""
        print(-1, file=self.process.stdin, flush=True)
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Profilers:
    """Both profilers, writing to one folder."""

    def __init__(self, nsys: str, importer: str | None, folder: Path) -> None:
        self.nsys = nsys
        self.importer = importer
        self.trace = str(folder / "ours.sstrace")
        self.stem = str(folder / "theirs")

    def ours(self, program: Command, *options: str) -> Command:
        return ["streamscope", "record", "-o", self.trace, *options, "--", *program]

    def theirs(self, program: Command, apis: str = "cuda,nvtx") -> Command:
        options = "--cuda-graph-trace=node -s none --cpuctxsw=none -f true".split()
        return [self.nsys, "profile", "-t", apis, *options, "-o", self.stem, *program]

    def their_database(self, program: Command, apis: str = "cuda,nvtx") -> str:
        """What `nsys stats` has to make before it can report."""
        Path(self.stem + ".nsys-rep").unlink(missing_ok=True)
        output_of(self.theirs(program, apis))
        if self.importer:  # Its exit code can be an error's when it has written the report.
            subprocess.run([self.importer, "-i", self.stem + ".qdstrm"], capture_output=True)
        database = self.stem + ".sqlite"
        export = [self.nsys, "export", "-t", "sqlite", "-f", "true", "-o", database]
        output_of([*export, self.stem + ".nsys-rep"])
        return database


def medians(rounds: int, ways: dict[str, Callable[[], float]]) -> dict[str, float]:
    """The ways take turns, as a machine's speed drifts by more than they differ."""
    samples = [{name: way() for name, way in ways.items()} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in samples) for name in ways}


def in_turns(commands: dict[str, Command], rounds: int) -> list[dict[str, float]]:
    """Within a round, all launch on one CPU, one after the other. Only rounds are compared."""
    with ThreadPoolExecutor(len(commands)) as pool:
        launchers = dict(zip(commands, pool.map(Launcher, commands.values()), strict=True))
    if "after_capture" in launchers:
        pid = str(launchers["after_capture"].process.pid)
        capture = subprocess.Popen(["streamscope", "capture", pid, "--duration", "1s"])
        while capture.poll() is None:
            launchers["after_capture"].turn(0)
    cpus = sorted(os.sched_getaffinity(0))
    turns = [
        {name: launcher.turn(cpus[i % len(cpus)]) for name, launcher in launchers.items()}
        for i in range(rounds)
    ]
    for launcher in launchers.values():
        launcher.close()
    return turns


def quartiles(values: Iterable[float]) -> str:
    low, middle, high = statistics.quantiles(values)
    return f"{middle:.3f} ({low:.3f} to {high:.3f})"


def overhead(profilers: Profilers, program: Command, rounds: int) -> None:
    ways = {
        "alone": program,
        "nsys": profilers.theirs(program),
        "no_stacks": profilers.ours(program, "--stacks", "none"),
        "record": profilers.ours(program),
        "all_stacks": profilers.ours(program, "--stacks", "all"),
        "gpu_only": profilers.ours(program, "--gpu-only"),
        "on_demand": profilers.ours(program, "--on-demand"),
        "after_capture": profilers.ours(program, "--on-demand"),
    }
    turns = in_turns(ways, rounds)
    print(program[-1], "| µs | added | of the peer's added | of alone | of no_stacks")
    for name in ways:
        print(
            name,
            f"{statistics.median(turn[name] for turn in turns):.2f}",
            f"{statistics.median(turn[name] - turn['alone'] for turn in turns):.2f}",
            quartiles((t[name] - t["alone"]) / (t["nsys"] - t["alone"]) for t in turns),
            quartiles(turn[name] / turn["alone"] for turn in turns),
            quartiles(turn[name] / turn["no_stacks"] for turn in turns),
            sep=" | ",
            flush=True,
        )


def time_to_report(profilers: Profilers, program: Command, rounds: int) -> dict[str, float]:
    return medians(
        rounds,
        {
            "alone": lambda: seconds_for(lambda: output_of(program)),
            "record": lambda: seconds_for(lambda: output_of(profilers.ours(program))),
            "nsys": lambda: seconds_for(lambda: profilers.their_database(program)),
        },
    )


def counts(profilers: Profilers, program: Command) -> dict[str, list[int]]:
    """Kernels and copies. The peer's are counted in its own tables, not by our importer."""
    output_of(profilers.ours(program))
    ours = json.loads(output_of(["streamscope", "explain", profilers.trace, "--json"]))["summary"]
    # With NVTX traced too, the peer's importer stops at JAX's ranges and keeps no kernels.
    database = sqlite3.connect(profilers.their_database(program, apis="cuda"))
    present = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    theirs = [
        database.execute(f"SELECT COUNT(*) FROM {table}").fetchone()[0] if table in present else 0
        for table in ("CUPTI_ACTIVITY_KIND_KERNEL", "CUPTI_ACTIVITY_KIND_MEMCPY")
    ]
    database.close()
    return {"record": [ours["kernels"], ours["copies"]], "nsys": theirs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of cuda-program and frameworks.py")
    parser.add_argument("--nsys", default=shutil.which("nsys") or "nsys")
    parser.add_argument("--importer", help="QdstrmImporter, if nsys cannot run it by itself")
    parser.add_argument("--rounds", type=int, default=32)
    parser.add_argument("--overhead-only", action="store_true")
    args = parser.parse_args()
    cuda = [str(args.programs.resolve() / "cuda-program")]
    python = [sys.executable, str(args.programs.resolve() / "frameworks.py")]
    with tempfile.TemporaryDirectory() as folder:
        profilers = Profilers(args.nsys, args.importer, Path(folder))
        overhead(profilers, [*cuda, "launch-in-turns"], args.rounds)
        overhead(profilers, [*python, "eager_in_turns"], args.rounds)
        if args.overhead_only:
            return
        for mode in ("pipeline", "launches"):
            print("s to report", mode, time_to_report(profilers, [*cuda, mode], 3), flush=True)
        frameworks = [[*python, name] for name in ("training", "with_cupy", "with_jax")]
        for program in ([*cuda, "graph"], *frameworks):
            print("kernels, copies", program[-1], counts(profilers, program), flush=True)


if __name__ == "__main__":
    main()
