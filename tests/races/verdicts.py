"""Runs each case under `streamscope check`, racy and fixed, and judges the reports. Needs a GPU.

A racy case must give the pair of its first marked line and each later one, and no other.
Any other run must be clean.
"""

import argparse
import importlib.util
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from gpu import skip_without_gpu

HERE = Path(__file__).resolve().parent
MARK = re.compile(r"(?://|#) races: (\w+)$")
TIMEOUT = 120


@dataclass
class Run:
    case: str
    mode: str
    command: list
    expected: (
        set  # Of pairs. A pair is a frozenset of "file:line", with one if a line races itself.
    )


def marks(sources):
    found = {}
    for source in sources:
        for number, line in enumerate(source.read_text().splitlines(), 1):
            if match := MARK.search(line):
                found.setdefault(match[1], []).append(f"{source.name}:{number}")
    return found


def pairs_of(lines):
    return {frozenset((lines[0], other)) for other in lines[1:] or lines}


def runs_of(family, sources, program):
    cases = subprocess.check_output(program, text=True).split()
    marked = marks(sources)
    for case, lines in marked.items():
        if case not in cases:
            sys.exit(f"{', '.join(lines)}: {case} is no case")
    for case in cases:
        for mode in ("racy", "fixed"):
            expected = pairs_of(marked[case]) if mode == "racy" and case in marked else set()
            yield Run(f"{family}.{case}", mode, [*program, case, mode], expected)


def all_runs(binary):
    yield from runs_of("cuda", HERE.glob("*.cu"), [binary.resolve()])
    for module in ("torch", "cupy"):
        source = HERE / f"{module}_races.py"
        if importlib.util.find_spec(module):
            yield from runs_of(module, [source], [sys.executable, source])
        else:
            print(f"skipped {source.name}: {module} is not installed", flush=True)


def execute(command, log):
    """Returns the exit code, or None after a time-out."""
    with log.open("w") as file:
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=file, start_new_session=True
        )
    try:
        return process.wait(TIMEOUT)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)  # The checked program must end too.
        process.wait()
        return None


def read_problems(report):
    try:
        return json.loads(report.read_text())["problems"]
    except (OSError, ValueError, KeyError):
        return None


def pair_of(problem):
    return frozenset(
        f"{Path(site.get('file', '')).name}:{site.get('line', 0)}"
        for site in problem.get("sites", [])
    )


def describe(pairs):
    return "; ".join(sorted(" and ".join(sorted(pair)) or "no site" for pair in pairs)) or "no race"


def judge(run, streamscope, folder):
    """Returns whether the verdict is right, and the text to print."""
    report, log = (folder / f"{run.case}.{run.mode}.{suffix}" for suffix in ("json", "stderr"))
    report.unlink(missing_ok=True)
    start = time.perf_counter()
    code = execute([streamscope, "check", "--report", report, "--", *run.command], log)
    seconds = time.perf_counter() - start
    problems = read_problems(report)
    found = {pair_of(problem) for problem in problems or []}
    expected_code = 1 if run.expected else 0
    is_right = code == expected_code and problems is not None and found == run.expected
    certainty = {"certain" if problem.get("certain") else "possible" for problem in problems or []}
    text = f"{'ok' if is_right else 'WRONG':5} {run.case:22} {run.mode:5} {seconds:5.1f} s"
    if certainty:
        text += "  " + " and ".join(sorted(certainty))
    if not is_right:
        ending = "timed out" if code is None else f"exit {code}"
        text += f"  found {ending}, {'no report' if problems is None else describe(found)}"
        text += f"  (expected exit {expected_code}, {describe(run.expected)})"
        for line in log.read_text(errors="replace").splitlines()[-15:]:
            text += f"\n      | {line}"
    return is_right, text


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streamscope")
    parser.add_argument("binary", type=Path, help="the .cu files, built with -g")
    parser.add_argument("--only", default="", metavar="REGEX", help="as in 'cuda.refill racy'")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for reports and stderr")
    parser.add_argument("--jobs", type=int, default=4, metavar="N", help="runs at a time")
    args = parser.parse_args()
    skip_without_gpu()
    runs = [run for run in all_runs(args.binary) if re.search(args.only, f"{run.case} {run.mode}")]
    if not runs:
        sys.exit(f"no case matches {args.only}")
    wrong = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for is_right, text in pool.map(lambda run: judge(run, args.streamscope, folder), runs):
            print(text, flush=True)
            wrong += not is_right
    print(f"{wrong} of {len(runs)} wrong")
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
