"""Measures a loop of workloads.py plain, under `streamscope check` and under its peers.

Prints a Markdown table. The ratio is of the time per step. The largest process may be the tool's
own. The first run of `compiled` also fills the compiler's cache for the others.
"""

import argparse
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

TOOLS = ("plain", "check", "memcheck", "torch")
TORCHRUN = "-m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc-per-node 2".split()
COLUMNS = (
    "Tool",
    "Wall (s)",
    "Loop (s)",
    "Step (ms)",
    "Ratio to plain",
    "Peak RSS (MiB)",
    "Largest process (MiB)",
    "Exit code",
    "Notes",
)


@dataclass
class Outcome:
    seconds: float
    code: int
    largest_mib: float


def workload(name: str, steps: int) -> list[str]:
    script = str(Path(__file__).with_name("workloads.py"))
    launcher = TORCHRUN if name == "ddp" else []
    return [sys.executable, *launcher, script, name, "--steps", str(steps)]


def prefix(tool: str, streamscope: str, report: Path) -> list[str]:
    if tool == "check":
        return [streamscope, "check", "--report", str(report), "--"]
    if tool == "memcheck":
        toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
        sanitizer = shutil.which("compute-sanitizer") or str(toolkit / "bin/compute-sanitizer")
        # Its backtraces keep Python's frames, and so their tensors, until the GPU is full.
        options = "--tool memcheck --target-processes all --error-exitcode 1 --show-backtrace no"
        return [sanitizer, *options.split()]
    return ["env", "TORCH_CUDA_SANITIZER=1"] if tool == "torch" else []


def stop(process: subprocess.Popen[bytes]) -> None:
    """Asks first, since torchrun's ranks are in groups of their own and only it ends them."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
        deadline = time.monotonic() + 35  # torchrun kills its ranks after 30 s.
        while time.monotonic() < deadline:
            process.poll()
            os.killpg(process.pid, 0)  # Fails once the group is empty.
            time.sleep(0.1)
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def execute(command: list[str], out: Path, err: Path, timeout: float) -> Outcome | None:
    """Returns None after a time-out."""
    start = time.perf_counter()
    with out.open("w") as stdout, err.open("w") as stderr:
        process = subprocess.Popen(command, stdout=stdout, stderr=stderr, start_new_session=True)
    try:
        while time.perf_counter() - start < timeout:
            ended, status, usage = os.wait4(process.pid, os.WNOHANG)
            if ended:
                process.returncode = os.waitstatus_to_exitcode(status)
                seconds = time.perf_counter() - start
                return Outcome(seconds, process.returncode, usage.ru_maxrss / 1024)
            time.sleep(0.02)
        return None
    finally:
        if process.returncode is None:
            stop(process)


def lines_of(log: Path) -> list[str]:
    return log.read_text(errors="replace").splitlines()


def read_result(out: Path) -> dict[str, float]:
    """compute-sanitizer writes to the same output."""
    results = [line for line in lines_of(out) if line.startswith('{"loop_seconds"')]
    return dict(json.loads(results[-1])) if results else {}


def findings(report: Path) -> str:
    try:
        document = json.loads(report.read_text())
    except (OSError, ValueError):
        return "no report"
    kernels = ", ".join(f"{count} {kind}" for kind, count in document["kernels"].items())
    return f"problems: {len(document['problems'])}; kernels: {kernels}"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_failure(tool: str, reason: str) -> None:
    print_row(tool, *["-"] * (len(COLUMNS) - 2), reason)


def compare(args: argparse.Namespace, tools: list[str], folder: Path) -> None:
    report, out, err = folder / "report.json", folder / "stdout", folder / "stderr"
    plain = None
    for tool in tools:
        command = prefix(tool, args.streamscope, report) + workload(args.name, args.steps)
        if not shutil.which(command[0]):
            print_failure(tool, f"{command[0]} was not found")
            continue
        outcome = execute(command, out, err, args.timeout)
        if outcome is None or outcome.code != 0:
            for line in lines_of(out)[-10:] + lines_of(err)[-30:]:
                print(f"{tool}: {line}", file=sys.stderr)
        if outcome is None:
            print_failure(tool, f"timed out after {args.timeout:g} s")
            continue
        figures = ["-"] * 4
        notes = [findings(report)] if tool == "check" else []
        if result := read_result(out):
            step = result["step_seconds"]
            plain = step if tool == "plain" else plain
            figures = [
                f"{result['loop_seconds']:.2f}",
                f"{step * 1e3:.3f}",
                f"{step / plain:.2f}" if plain else "-",
                f"{result['peak_rss_mib']:.0f}",
            ]
        else:
            notes.append("the loop did not finish")
        wall, largest = f"{outcome.seconds:.1f}", f"{outcome.largest_mib:.0f}"
        print_row(tool, wall, *figures, largest, str(outcome.code), "; ".join(notes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streamscope")
    parser.add_argument("name", help="a workload")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--tools", default=",".join(TOOLS), help="default: %(default)s")
    parser.add_argument("--timeout", type=float, default=120, metavar="S", help="for each tool")
    args = parser.parse_args()
    asked = args.tools.split(",")
    if unknown := set(asked) - set(TOOLS):
        parser.error(f"unknown tools: {', '.join(sorted(unknown))}")
    print_row(*COLUMNS)
    print_row(*["---"] * len(COLUMNS))
    with tempfile.TemporaryDirectory() as folder:
        compare(args, [tool for tool in TOOLS if tool in asked], Path(folder))


if __name__ == "__main__":
    main()
