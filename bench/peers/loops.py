"""Judges `streamscope explain` on the loops of bench/loops. See docs/benchmarks.md."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from loop_scores import SOURCES, WAYS, Loop, Run, all_loops, score

Command = list[str]
TWINS = ("record", "fixed")


def nsys_options(run: Run) -> Command:
    """Backtraces slow a launch several times over, so `nsys-plain` does without them."""
    options = ["-t", "cuda", "--cuda-graph-trace=node"]
    if run.way == "nsys-plain":
        return [*options, "-s", "none", "--cpuctxsw=none"]
    python = ["--python-backtrace=cuda"] if run.loop.source.suffix == ".py" else []
    return [*options, "-s", "process-tree", "--cudabacktrace=all:0", *python]


def execute(command: Command) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class Collector:
    """Records loops. The programs start side by side, and take turns on the GPU."""

    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args = args
        self.scratch = scratch
        self.cuda_program = str(scratch / "cuda_loops")
        os.environ.update(
            LOOPS_LOCK=str(scratch / "lock"), OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1"
        )

    def compile(self) -> None:
        execute(["nvcc", "-O2", "-g", "-o", self.cuda_program, str(SOURCES / "cuda_loops.cu")])

    def program(self, loop: Loop) -> Command:
        built = {".cu": [self.cuda_program], ".c": [self.args.openacc]}
        return [*built.get(loop.source.suffix, [sys.executable, str(loop.source)]), loop.name]

    def under_nsys(self, program: Command, run: Run) -> str:
        nsys, stem = self.args.nsys, str(self.scratch / run.trace.stem)
        output = execute([nsys, "profile", *nsys_options(run), "-o", stem, *program])
        if self.args.importer and not Path(stem + ".nsys-rep").exists():
            # Its exit code can be an error's when it has written the report.
            subprocess.run([self.args.importer, "-i", stem + ".qdstrm"], capture_output=True)
        export = [nsys, "export", "-t", "sqlite", "--include-json=true"]  # For Python's frames.
        execute([*export, "-o", str(run.trace), stem + ".nsys-rep"])
        return output

    def output_of(self, run: Run) -> str:
        program = self.program(run.loop)
        record = ["streamscope", "record", "-o", str(run.trace)]
        if run.way.startswith("nsys"):
            return self.under_nsys(program, run)
        commands = {
            "record": [*record, "--", *program],
            "fixed": [*record, "--", *program, "--fixed"],
            "no-stacks": [*record, "--stacks", "none", "--", *program],
            "pytorch": [*program, "--profile", str(run.trace)],
        }
        return execute(commands[run.way])

    def take(self, run: Run) -> bool:
        """Saves a trace and the program's own times. A failure is reported, and stops nothing."""
        run.trace.unlink(missing_ok=True)
        run.times.unlink(missing_ok=True)
        try:
            output = self.output_of(run)
        except subprocess.CalledProcessError as error:
            output = f"exit code {error.returncode}\n{error.stderr}"
        start = output.find('{"iterations"')
        if start < 0 or not run.trace.exists():
            print(run.loop.name, run.way, "failed:", output[:1000], flush=True)
            return False
        run.times.write_text(output[start:].splitlines()[0] + "\n")
        print(run.loop.name, run.way, f"{run.mean_ns() / 1e6:.2f} ms", flush=True)
        return True


def collect(args: argparse.Namespace, loops: list[Loop]) -> bool:
    args.folder.mkdir(parents=True, exist_ok=True)
    runs = [
        Run(args.folder, loop, way)
        for loop in loops
        for way in args.ways
        if loop.has(way) and (args.openacc or loop.source.suffix != ".c")
    ]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        collector = Collector(args, Path(scratch))
        if any(run.loop.source.suffix == ".cu" for run in runs):
            collector.compile()
        # A loop is compared with its twin, so nothing else may slow the host while either runs.
        alone = [collector.take(run) for run in runs if run.way in TWINS]
        return all([*alone, *pool.map(collector.take, (r for r in runs if r.way not in TWINS))])


def main() -> None:
    loops = {loop.name: loop for loop in all_loops()}
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    collecting = commands.add_parser("collect", help="record the loops, on a GPU")
    scoring = commands.add_parser("score", help="print tables of what is found in the traces")
    for command in (collecting, scoring):
        command.add_argument("folder", type=Path)
        command.add_argument("--only", nargs="+", choices=loops, default=loops, metavar="NAME")
    option = collecting.add_argument
    option("--ways", nargs="+", choices=WAYS, default=WAYS, help="`fixed` records the twins")
    option("--jobs", type=int, default=6, help="how many programs start side by side")
    option("--openacc", help="openacc_loop.c, compiled; without it, that loop is left out")
    option("--nsys", default=shutil.which("nsys") or "nsys")
    option("--importer", help="QdstrmImporter, if nsys cannot run it by itself")
    scoring.add_argument("--nsys", help="add what `analyze` of this nsys says")
    scoring.add_argument("--hta", metavar="PYTHON", help="add what this Python's HTA says")
    args = parser.parse_args()
    chosen = [loops[name] for name in args.only]
    if args.command == "score":
        score(args.folder, chosen, args.nsys, args.hta)
    elif not collect(args, chosen):
        sys.exit(1)


if __name__ == "__main__":
    main()
