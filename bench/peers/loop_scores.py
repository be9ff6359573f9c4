"""Reads the truth about each loop from its source, and scores the traces that loops.py took."""

import ast
import csv
import json
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

Json = dict[str, Any]
SOURCES = Path(__file__).resolve().parents[1] / "loops"
WAYS = {  # Each way to take a trace, and its suffix.
    "record": "sstrace",
    "fixed": "sstrace",
    "no-stacks": "sstrace",
    "pytorch": "json.gz",
    "nsys": "sqlite",
    "nsys-plain": "sqlite",
}
NSYS_RULES = (
    "cuda_memcpy_async cuda_memcpy_sync cuda_memset_sync cuda_api_sync gpu_gaps gpu_time_util"
).split()
HTA_SCRIPT = """
import sys
from hta.trace_analysis import TraceAnalysis
analysis = TraceAnalysis(trace_files={0: sys.argv[1]}, trace_dir="/")
share = analysis.get_temporal_breakdown(visualize=False).idle_time_pctg[0]
idle = analysis.get_idle_time_breakdown(visualize=False)[0].groupby("idle_category").idle_time.sum()
print(f"{share:.0f}% idle, mostly `{idle.idxmax()}`")
"""


@dataclass(frozen=True)
class Loop:
    name: str
    source: Path
    finding: str | None  # None in a sound loop.
    lines: tuple[int, ...]

    def has(self, way: str) -> bool:
        if way == "pytorch":
            return self.source.name == "pytorch_loops.py"
        return way != "fixed" or self.finding is not None

    def functions(self) -> set[str]:
        """The innermost Python function around each line at fault."""
        nodes = [
            n for n in ast.walk(ast.parse(self.source.read_text())) if type(n) is ast.FunctionDef
        ]
        return {
            [n.name for n in nodes if n.lineno <= line <= (n.end_lineno or 0)][-1]
            for line in self.lines
        }


def all_loops() -> Iterator[Loop]:
    """A loop is a function with the parameter `fixed`. The marks up to the next one are its own."""
    for source in sorted(SOURCES.glob("*_loop*.*")):
        marks: dict[str, dict[int, str]] = {}
        for number, line in enumerate(source.read_text().splitlines(), 1):
            if start := re.match(r"(?:def|void) (\w+)\(.*fixed", line):
                current = marks[start[1]] = {}
            elif mark := re.search(r"(?:#|//) slow: (\w+)$", line):
                current[number] = mark[1]
        for name, found in marks.items():
            yield Loop(name, source, next(iter(found.values()), None), tuple(found))


@dataclass(frozen=True)
class Run:
    folder: Path
    loop: Loop
    way: str

    @property
    def trace(self) -> Path:
        return self.folder / f"{self.loop.name}.{self.way}.{WAYS[self.way]}"

    @property
    def times(self) -> Path:
        return self.folder / f"{self.loop.name}.{self.way}.times"

    def mean_ns(self) -> float:
        return float(json.loads(self.times.read_text())["mean_ns"])


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout


@cache
def report_of(run: Run) -> Json:
    """Empty if the trace cannot be read."""
    return dict(json.loads(output_of("streamscope", "explain", "--json", run.trace) or "{}"))


def top_finding(run: Run) -> Json:
    return next((each for each in report_of(run).get("findings", []) if each.get("matters")), {})


def judged(right: bool, text: str) -> str:
    return f"{'✓' if right else '✗'} {text}"


def finding_cell(run: Run) -> str:
    if not report_of(run):
        return judged(False, "unreadable")
    found = top_finding(run).get("id")
    return judged(found == run.loop.finding, f"`{found}`" if found else "nothing")


def site_cell(run: Run) -> str:
    if not run.loop.finding:
        return ""
    if not (sites := top_finding(run).get("sites")):
        return judged(False, "none")
    file, line, function = Path(sites[0]["file"]).name, sites[0]["line"], sites[0]["function"]
    if run.way == "nsys" and run.loop.source.suffix != ".py":  # Its native frames have no lines.
        return judged(run.loop.name in function, f"`{function}`")
    if file != run.loop.source.name:
        return judged(False, f"{file}:{line}")
    if run.way == "pytorch" and line not in run.loop.lines:  # Its stacks know only functions.
        return judged(function.rpartition(".")[2] in run.loop.functions(), f"`{function}`")
    return judged(line in run.loop.lines, f"line {line}")


def compared(ours: float, theirs: float, tolerance: float) -> str:
    error = ours / theirs - 1
    return judged(abs(error) <= tolerance, f"{ours / 1e6:.2f} / {theirs / 1e6:.2f} ({error:+.1%})")


def iteration_cell(run: Run) -> str:
    iterations = report_of(run).get("iterations")
    if not iterations:
        return judged(False, f"no loop / {run.mean_ns() / 1e6:.2f}")
    return compared(iterations["mean_ns"], run.mean_ns(), 0.03)


def prediction_cell(run: Run) -> str:
    twin = Run(run.folder, run.loop, "fixed")
    if not twin.times.exists():
        return ""
    iterations, top = report_of(run).get("iterations"), top_finding(run)
    if not iterations or not top:
        return judged(False, f"none / {twin.mean_ns() / 1e6:.2f}")
    return compared(iterations["mean_ns"] - top["gain_per_iteration_ns"], twin.mean_ns(), 0.15)


def nsys_cell(nsys: str, run: Run) -> str:
    """The rules that warn, each with its number of cases, which nsys limits to 50."""
    warnings = []
    for rule in NSYS_RULES:
        output = output_of(nsys, "analyze", "-q", "-f", "csv", "-r", rule, run.trace)
        rows = [row for row in csv.reader(output.splitlines()) if row and row[0].isdigit()]
        if rows:
            warnings.append(f"`{rule}` ({len(rows)})")
    return ", ".join(warnings) or "nothing"


def hta_cell(python: str, run: Run) -> str:
    output = output_of(python, "-c", HTA_SCRIPT, run.trace.resolve())
    return next((line for line in output.splitlines() if "% idle" in line), "failed")


def print_table(title: str, heads: Iterable[str], rows: dict[str, list[str]]) -> None:
    """Columns with verdicts get a total."""
    columns = [[cell[:1] for cell in column] for column in zip(*rows.values(), strict=True)]
    counts = [(marks.count("✓"), marks.count("✓") + marks.count("✗")) for marks in columns]
    totals = [f"{right} of {total}" if total else "" for right, total in counts]
    print(f"## {title}\n\n| Loop | {' | '.join(heads)} |\n|{'---|' * (len(columns) + 1)}")
    for name, cells in {**rows, "Right": totals}.items():
        print(f"| {name} | {' | '.join(cells)} |")
    print(flush=True)


def score(folder: Path, loops: list[Loop], nsys: str | None, hta: str | None) -> None:
    def table(title: str, columns: dict[str, tuple[str, Callable[[Run], str]]]) -> None:
        def cell(run: Run, text: Callable[[Run], str]) -> str:
            return text(run) if run.times.exists() and run.trace.exists() else ""

        rows = {
            loop.name: [cell(Run(folder, loop, way), text) for way, text in columns.values()]
            for loop in loops
        }
        print_table(title, columns, rows)

    ways = [way for way in WAYS if way != "fixed" and any(folder.glob(f"*.{way}.times"))]
    table("Top finding", {way: (way, finding_cell) for way in ways})
    with_stacks = [way for way in ways if way not in ("no-stacks", "nsys-plain")]
    table("Its first site", {way: (way, site_cell) for way in with_stacks})
    table("Iteration in ms: found / the program's", {way: (way, iteration_cell) for way in ways})
    table("After the fix, in ms: predicted / the twin's", {"record": ("record", prediction_cell)})
    peers: dict[str, tuple[str, Callable[[Run], str]]] = {}
    if nsys:
        peers["`nsys analyze`"] = ("nsys-plain", lambda run: nsys_cell(nsys, run))
    if hta:
        peers["HTA"] = ("pytorch", lambda run: hta_cell(hta, run))
    if peers:
        table("Beside other tools", {"Streamscope": ("record", finding_cell), **peers})
