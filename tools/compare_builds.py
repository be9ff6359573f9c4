#!/usr/bin/env python3
"""Checks that two builds of streamscope give results with the same meaning.

Both run every variant of every lesson, and explain and export every trace that is named. Data must
be equal. Sentences may differ in their words, but not in their numbers. A key that only one build
writes is listed, but is not a difference.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROSE_KEYS = {"message", "advice", "fix", "edit", "warnings", "losses", "producer", "title"}
NUMBER = re.compile(r"\d+(?:\.\d+)?")
COMMENT = re.compile(rb"^//.*\n", re.MULTILINE)
Command = list[str]


def result_of(program: Path, command: Command) -> tuple[int, bytes]:
    """The exit code, and the file that follows -o or else the output."""
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run([program, *command], cwd=folder, capture_output=True)
        if "-o" not in command or run.returncode != 0:
            return run.returncode, run.stdout
        saved = Path(folder, command[command.index("-o") + 1])
        if saved.suffix == ".sstrace":
            return result_of(program, ["export", str(saved), "-o", "out.json"])
        return 0, saved.read_bytes()


def differences(old: object, new: object, path: str) -> Iterator[tuple[str, str]]:
    """Each is a verdict, and the path of the value in the JSON."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() | new.keys():
            if key in old and key in new:
                yield from differences(old[key], new[key], f"{path}.{key}")
            else:
                yield "key added" if key in new else "key removed", f"{path}.{key}"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for pair in zip(old, new, strict=True):
            yield from differences(*pair, path)
    elif path.split(".")[-1] in PROSE_KEYS | {"text report"}:
        same = NUMBER.findall(str(old)) == NUMBER.findall(str(new))
        yield "wording" if same else "DIFFERENT", path
    else:
        yield "DIFFERENT", path


def compare(old: Path, new: Path, command: Command) -> set[tuple[str, str]]:
    (old_code, before), (new_code, after) = result_of(old, command), result_of(new, command)
    if old_code != new_code:
        return {("DIFFERENT", "exit code")}
    if before == after:
        return {("identical", "refusal" if old_code > 1 else "output")}
    if command[-1] == "out.cu" and COMMENT.sub(b"", before) == COMMENT.sub(b"", after):
        return {("wording", "out.cu")}
    if "--json" in command or command[-1] in ["out.json", "out.sstrace"]:
        return set(differences(json.loads(before), json.loads(after), command[0]))
    return set(differences(before, after, command[-1] if "-o" in command else "text report"))


def commands_for(program: Path, traces: list[Path]) -> Iterator[Command]:
    for lesson in json.loads(result_of(program, ["lessons", "--json"])[1]):
        for variant in lesson["variants"]:
            chosen = [lesson["name"], "--variant", variant]
            yield ["run", *chosen, "--backend", "sim", "--json", "--ops"]
            yield ["check", *chosen, "--json"]
            yield ["export", *chosen, "-o", "out.cu"]
    for trace, other in zip(map(str, traces), map(str, traces[1:] + traces[:1]), strict=True):
        yield ["explain", trace, "--json", "--ops", "--kernels"]
        yield ["explain", trace]
        yield ["explain", trace, other, "--json", "--ops"]
        yield ["compare", trace, other, "--json"]
        for ending in ["json", "sstrace", "csv", "yaml", "png"]:
            yield ["export", trace, "-o", f"out.{ending}"]
        yield ["export", trace, "--from", "200us", "--to", "3ms", "-o", "out.json"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, number in [("old", None), ("new", None), ("traces", "*")]:
        parser.add_argument(name, nargs=number, type=lambda text: Path(text).resolve())
    options = parser.parse_args()
    commands = list(commands_for(options.new, options.traces))
    totals: Counter[tuple[str, str]] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = pool.map(lambda each: compare(options.old, options.new, each), commands)
        for command, found in zip(commands, verdicts, strict=True):
            totals.update(found)
            if places := sorted(path for verdict, path in found if verdict == "DIFFERENT"):
                print(f"{' '.join(command)}: {', '.join(places)}", flush=True)
    print(f"{len(commands)} commands")
    for (verdict, path), count in sorted(totals.items()):
        print(f"{count:6}  {verdict}: {path}")
    return int(any(verdict == "DIFFERENT" for verdict, _ in totals))


if __name__ == "__main__":
    sys.exit(main())
